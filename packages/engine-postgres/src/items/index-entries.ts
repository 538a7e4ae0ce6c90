import { indexWriteUnits } from '@keyweave/core/capacity/units';
import { getOwn, type Item } from '@keyweave/core/engine/attribute-value';
import { itemsEqual, valuesEqual } from '@keyweave/core/values/compare';
import type { RowChange } from '../storage/write-batch.ts';
import type { Index, Table } from '../tables/table.ts';
import { entryAddress } from './key-encoding.ts';
import { keyFault, pickAttributes } from './key-rules.ts';
import { StoredItem } from './stored-item.ts';

/** The item's entry in the index. One that lacks the key has none; nor has an older item whose values do not fit it. */
export function indexEntry(index: Index, stored: StoredItem | undefined): StoredItem | undefined {
  if (stored === undefined) return undefined;
  const { item } = stored;
  for (const { name } of index.key.attributes) if (!Object.hasOwn(item, name)) return undefined;
  if (keyFault(index.key, item, index) !== undefined) return undefined;
  return index.projected === undefined ? stored : StoredItem.of(pickAttributes(item, index.projected));
}

export function haveSameIndexKey(index: Index, left: Item, right: Item): boolean {
  return index.key.attributes.every(({ name }) => valuesEqual(getOwn(left, name), getOwn(right, name)));
}

/** Adds to `changes` what a write does to one index, and returns the write units that this costs. */
export function updateIndex(
  table: Table,
  index: Index,
  before: StoredItem | undefined,
  after: StoredItem | undefined,
  changes: RowChange[],
): number {
  const oldEntry = indexEntry(index, before);
  const newEntry = indexEntry(index, after);
  const inPlace = oldEntry && newEntry && haveSameIndexKey(index, oldEntry.item, newEntry.item);
  if (inPlace && oldEntry.size === newEntry.size && itemsEqual(oldEntry.item, newEntry.item)) return 0;
  if (oldEntry && !inPlace) changes.push({ address: entryAddress(table, index, oldEntry.item), row: undefined });
  if (newEntry) changes.push({ address: entryAddress(table, index, newEntry.item), row: newEntry });
  return indexWriteUnits({
    oldBytes: oldEntry?.size,
    newBytes: newEntry?.size,
    changed: inPlace ? 'attributes' : 'key',
  });
}
