import type { AttributeValue } from '@keyweave/core/engine/attribute-value';
import type { VNode } from 'preact';

const LONGEST_PREVIEW = 160;
const MOST_MEMBERS = 12;

function brief(value: AttributeValue, room: number): string {
  const { S, N, B, BOOL, L, M, SS, NS, BS } = value;
  const some = <Each,>(all: Each[], show: (each: Each) => string): string =>
    [...all.slice(0, room).map(show), ...(all.length > room ? ['…'] : [])].join(', ');
  if (S !== undefined) return JSON.stringify(S.slice(0, LONGEST_PREVIEW));
  if (L) return `[${some(L, (each) => brief(each, room >> 1))}]`;
  if (M) return `{${some(Object.entries(M), ([name, each]) => `${name}: ${brief(each, room >> 1)}`)}}`;
  const set = SS ?? NS ?? BS;
  return set ? `«${some(set, String)}»` : String(N ?? B ?? BOOL ?? null);
}

/** A value on one line, cut short where it is long. */
export function preview(value: AttributeValue | undefined): string {
  const text = value
    ? value.S?.slice(0, LONGEST_PREVIEW + 1).replace(/\r\n?|\n/g, '↵') || brief(value, MOST_MEMBERS)
    : '';
  return text.length > LONGEST_PREVIEW ? `${text.slice(0, LONGEST_PREVIEW)}…` : text;
}

export function Value({ value }: { value: AttributeValue | undefined }): VNode | null {
  if (!value) return null;
  const text = preview(value);
  return (
    <span class="value" data-type={Object.keys(value)[0]} title={text}>
      {text}
    </span>
  );
}
