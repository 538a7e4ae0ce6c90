import type { Item } from '../../engine/attribute-value.ts';
import { checkedItem, fromPlain, isAttributeValue, isObject, parseJson } from './json-values.ts';
import { type Row, type RowContent, RowProblem, rowAt } from './row.ts';
import { linesOf, type Text } from './text.ts';

/** A plain row has its key among its members, so one that holds nothing but objects is in DynamoDB JSON. */
export function isTyped(row: Record<string, unknown>): boolean {
  return Object.values(row).every(isObject);
}

/** Reads a plain object, a typed item, `{ Item }` or `{ PutRequest }`. */
export function jsonContent(row: unknown, onlyTyped: boolean): RowContent {
  if (!isObject(row)) throw new RowProblem('expected a JSON object');
  if (!onlyTyped && !isTyped(row)) return { item: fromPlain(row).M as Item, typing: 'json' };
  const wrapped = (name: string): Record<string, unknown> | undefined =>
    isObject(row[name]) && !isAttributeValue(row[name]) ? row[name] : undefined;
  if (wrapped('DeleteRequest')) throw new RowProblem('this is a DeleteRequest, and an import deletes nothing');
  const isItem = Object.keys(row).length === 1 && isObject(row.Item) && isTyped(row.Item);
  const item = isItem ? row.Item : (wrapped('PutRequest')?.Item ?? row);
  return { item: checkedItem(item), typing: 'dynamodb' };
}

/** The built-in parser is several times faster, and DynamoDB JSON has no numbers for it to round. */
function parseLine(text: string): unknown {
  try {
    const value: unknown = text.startsWith('{"Item":') ? JSON.parse(text) : undefined;
    if (isObject(value) && isTyped(value)) return value;
  } catch {
    // The other parser says where the fault is.
  }
  return parseJson(text);
}

export async function* jsonLineRows(source: Text, onlyTyped: boolean): AsyncGenerator<Row> {
  for await (const { line, text } of linesOf(source)) yield rowAt(line, () => jsonContent(parseLine(text), onlyTyped));
}
