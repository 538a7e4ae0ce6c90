import { LosslessNumber, parse } from 'lossless-json';
import { isPlainObject } from '../../codecs/containers.ts';
import { type AttributeValue, type Item, setOwn } from '../../engine/attribute-value.ts';
import { canonicalNumber } from '../../values/number.ts';
import { deeper, RowProblem } from './row.ts';

export function isObject(value: unknown): value is Record<string, unknown> {
  return isPlainObject(value) && !(value instanceof LosslessNumber);
}

/** Parses JSON, and keeps every digit of its numbers. */
export function parseJson(text: string): unknown {
  try {
    return parse(text);
  } catch (error) {
    // The parser's own message quotes the text.
    const { message } = error as Error;
    const position = /position (\d+)$/.exec(message)?.[1];
    const cause = message.startsWith('Duplicate key') ? 'a name is used twice' : 'this is not valid JSON';
    throw new RowProblem(position ? `${cause}, at character ${Number(position) + 1}` : cause);
  }
}

export function mapValues<From, To>(
  record: Readonly<Record<string, From>>,
  convert: (value: From, name: string) => To,
): Record<string, To> {
  const result: Record<string, To> = {};
  for (const name of Object.keys(record)) setOwn(result, name, convert(record[name] as From, name));
  return result;
}

/** The attribute value for what `parseJson` gave. */
export function fromPlain(value: unknown, depth = 0): AttributeValue {
  if (typeof value === 'string') return { S: value };
  if (typeof value === 'boolean') return { BOOL: value };
  if (value === null) return { NULL: true };
  if (value instanceof LosslessNumber) return { N: canonicalNumber(value.value) };
  const next = deeper(depth);
  if (Array.isArray(value)) return { L: value.map((each) => fromPlain(each, next)) };
  return { M: mapValues(value as Record<string, unknown>, (each) => fromPlain(each, next)) };
}

/** Plain JSON with every digit. It cannot mark a set or binary, which would come back as a list or text. */
export function toPlainJson({ S, N, BOOL, NULL, L, M }: AttributeValue): string {
  if (S !== undefined) return JSON.stringify(S);
  if (N !== undefined) return canonicalNumber(N);
  if (BOOL !== undefined) return String(BOOL);
  if (NULL) return 'null';
  if (L) return `[${L.map(toPlainJson).join(',')}]`;
  if (!M) throw new RowProblem('plain JSON cannot hold a set or binary. Use another format, or name an --entity');
  const members = Object.entries(M).map(([name, value]) => `${JSON.stringify(name)}:${toPlainJson(value)}`);
  return `{${members.join(',')}}`;
}

const isText = (value: unknown): boolean => typeof value === 'string';
const isTexts = (value: unknown): boolean => Array.isArray(value) && value.every(isText);
const isBoolean = (value: unknown): boolean => typeof value === 'boolean';

const CONTENTS = new Map<string, (content: unknown, depth: number) => boolean>([
  ['S', isText],
  ['N', isText],
  ['B', isText],
  ['SS', isTexts],
  ['NS', isTexts],
  ['BS', isTexts],
  ['BOOL', isBoolean],
  ['NULL', isBoolean],
  ['L', (list, depth) => Array.isArray(list) && list.every((each) => isAttributeValue(each, deeper(depth)))],
  ['M', (map, depth) => isObject(map) && Object.values(map).every((each) => isAttributeValue(each, deeper(depth)))],
]);

export function isAttributeValue(value: unknown, depth = 1): value is AttributeValue {
  if (!isObject(value)) return false;
  const tags = Object.keys(value);
  const tag = tags[0] as string;
  return tags.length === 1 && CONTENTS.get(tag)?.(value[tag], depth) === true;
}

export function checkedItem(value: unknown): Item {
  if (!isObject(value)) throw new RowProblem('expected an object of attributes');
  for (const name of Object.keys(value)) {
    if (!isAttributeValue(value[name]))
      throw new RowProblem(`${name}: expected DynamoDB JSON, such as {"S": "text"} or {"N": "1"}`);
  }
  return value as Item;
}
