import type { AttributeValue, Item } from '../engine/attribute-value.ts';
import { canonicalNumber } from '../values/number.ts';
import type { Table } from './table.ts';

/** Equal for one item, however its numbers are spelt. */
export function itemId(table: Table, item: Item): string {
  let id = table.name;
  for (const attribute of table.keyAttributes) {
    const { S, N, B } = item[attribute] as AttributeValue;
    const text = S ?? B ?? canonicalNumber(N as string);
    id += ` ${text.length} ${text}`;
  }
  return id;
}
