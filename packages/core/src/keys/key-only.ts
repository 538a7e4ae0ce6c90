import type { Members } from '../codecs/codec.ts';
import { type AttributeValue, getOwn, type Item } from '../engine/attribute-value.ts';

/** Where a field that has no attribute of its own is read from. */
export interface KeyOnlyField {
  /** The key attribute that holds it. */
  readonly key: string;
  /** Matches that whole key, and captures the field. */
  readonly form: RegExp;
  readonly type: 'S' | 'N' | 'BOOL';
  readonly padded?: true;
}

/** No key field can be null, so this makes its codec report the item as corrupt. */
const UNREADABLE: AttributeValue = { NULL: true };
/** A number spelt any other way would not lead back to the key that it came from. */
const PLAIN_NUMBER = /^(?!-0$)-?(0|[1-9]\d*)(\.\d*[1-9])?(e[-+]\d+)?$/;

/** The field as it would be stored, if the item has its key attribute. */
function readKeyOnly(item: Item, { key, form, type, padded }: KeyOnlyField): AttributeValue | undefined {
  const stored = getOwn(item, key);
  if (stored === undefined) return undefined;
  const text = stored.S === undefined ? undefined : form.exec(stored.S)?.[1];
  if (text === undefined) return UNREADABLE;
  if (type === 'S') return { S: text };
  if (type === 'BOOL') return { BOOL: text === 'true' };
  const number = padded ? text.replace(/^0+(?=\d)/, '') : text;
  return PLAIN_NUMBER.test(number) ? { N: number } : UNREADABLE;
}

/** The item as it would be if these fields had attributes of their own. */
export function withKeyOnly(stored: Item, fields: Readonly<Record<string, KeyOnlyField>>, members: Members): Item {
  const item = { ...stored };
  for (const field in fields) {
    const attribute = members[field]?.attribute as string;
    const value = readKeyOnly(stored, fields[field] as KeyOnlyField);
    if (value) item[attribute] = value;
    else if (Object.hasOwn(item, attribute)) delete item[attribute];
  }
  return item;
}
