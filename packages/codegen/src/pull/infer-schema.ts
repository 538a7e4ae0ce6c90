import type { AttributeValue, Item } from '@keyweave/core/engine/attribute-value';
import { canonicalNumber } from '@keyweave/core/values/number';
import * as z from 'zod';
import { block, propertyName } from '../emit/source-text.ts';

// A schema here is source text. It is never narrower in type than the values seen, and has no enums, as a read of
// an item outside the sample would fail on them.

const DEEPEST = 8;
/** A map with more names than this is keyed by data. */
const MOST_MEMBERS = 40;
const BYTES = 'z.instanceof(Uint8Array)';
const UNKNOWN = 'z.unknown()';
const FORMATS: readonly [source: string, schema: z.ZodType][] = [
  ['z.iso.datetime()', z.iso.datetime()],
  ['z.iso.datetime({ local: true, offset: true })', z.iso.datetime({ local: true, offset: true })],
  ['z.iso.date()', z.iso.date()],
  ['z.uuid()', z.uuid()],
  ['z.email()', z.email()],
];

export function tagOf(value: AttributeValue): keyof AttributeValue {
  return Object.keys(value)[0] as keyof AttributeValue;
}

/** Whether a JavaScript number holds it with every digit. */
export function isExact(text: string): boolean {
  return `${Number(text)}` === text || canonicalNumber(`${Number(text)}`) === canonicalNumber(text);
}

/** Each name's values, in the order that the names were met. */
export function valuesByName(maps: readonly Item[]): Map<string, AttributeValue[]> {
  const found = new Map<string, AttributeValue[]>();
  for (const map of maps)
    for (const [name, value] of Object.entries(map)) if (!found.get(name)?.push(value)) found.set(name, [value]);
  return found;
}

export function objectSchema(members: readonly (readonly [name: string, schema: string])[]): string {
  const entries = members.map(([name, schema]) => `${propertyName(name)}: ${schema}`);
  const line = entries.join(', ');
  if (line.length <= 80 && !line.includes('\n')) return `z.object({ ${line} })`;
  const lines = entries.map((entry) => `${entry},`);
  return `z.object(${block('', lines)})`;
}

function mapSchema(maps: readonly Item[], depth: number): string {
  const members = [...valuesByName(maps)];
  const isData = (name: string): boolean => name in Object.prototype || /^\d|\d{3}|[^\w -]|^$/.test(name);
  if (members.length === 0 || members.length > MOST_MEMBERS || members.some(([name]) => isData(name))) {
    const values = members.flatMap(([, each]) => each);
    return `z.record(z.string(), ${schemaOf(values, depth + 1)})`;
  }
  return objectSchema(
    members.map(([name, values]) => [
      name,
      schemaOf(values, depth + 1) + (values.length < maps.length ? '.optional()' : ''),
    ]),
  );
}

function optionSchema(tag: keyof AttributeValue, values: readonly AttributeValue[], depth: number): string {
  switch (tag) {
    case 'S':
      return FORMATS.find(([, format]) => values.every(({ S }) => format.safeParse(S).success))?.[0] ?? 'z.string()';
    case 'N':
    case 'NS': {
      const number = values.every(({ N, NS }) => (NS ?? [N as string]).every(isExact)) ? 'z.number()' : 'decimal()';
      return tag === 'N' ? number : `z.set(${number})`;
    }
    case 'B':
      return BYTES;
    case 'SS':
      return 'z.set(z.string())';
    case 'BS':
      return `z.set(${BYTES})`;
    case 'L': {
      const elements = values.flatMap(({ L }) => L ?? []);
      return `z.array(${schemaOf(elements, depth + 1)})`;
    }
    case 'M':
      return mapSchema(
        values.map(({ M }) => M as Item),
        depth,
      );
    default:
      return 'z.boolean()';
  }
}

/** A schema that reads all of these values. */
export function schemaOf(values: readonly AttributeValue[], depth = 0): string {
  const tags = new Set(values.map(tagOf));
  const isNullable = tags.delete('NULL');
  // An empty set is stored as a list, so a union can have only one of these.
  const collections = [...tags].filter((tag) => tag === 'L' || /^.S$/.test(tag));
  if (tags.size === 0 || collections.length > 1 || depth > DEEPEST) return UNKNOWN;
  const options = [...tags].map((tag) =>
    optionSchema(
      tag,
      values.filter((value) => tag in value),
      depth,
    ),
  );
  // A decimal is text in code, so a write could not tell it from a string.
  if (options.includes('decimal()') && tags.has('S')) return UNKNOWN;
  return (options.length === 1 ? options[0] : `z.union([${options.join(', ')}])`) + (isNullable ? '.nullable()' : '');
}
