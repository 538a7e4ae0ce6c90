// A write is planned from its request and its table alone, and applied later to the item as it is under its lock.
import { writeUnits } from '@keyweave/core/capacity/units';
import type { Item } from '@keyweave/core/engine/attribute-value';
import { MAX_ITEM_BYTES } from '@keyweave/core/values/size';
import type { Charge, IndexCharge } from '../capacity.ts';
import { updateExpiry } from '../changes/expiry-index.ts';
import { logNote } from '../changes/logged-change.ts';
import { applyUpdate, type Condition, type Expressions, matches } from '../expressions/index.ts';
import type { Row, RowAddress } from '../storage/rows.ts';
import type { RowChange } from '../storage/write-batch.ts';
import type { Table } from '../tables/table.ts';
import { invalid, invalidParameter } from '../validation/invalid.ts';
import { haveSameIndexKey, indexEntry, updateIndex } from './index-entries.ts';
import { itemAddress } from './key-encoding.ts';
import { checkItemKeys, checkKey, checkKeyValues } from './key-rules.ts';
import { StoredItem } from './stored-item.ts';

export interface PlannedWrite {
  readonly table: Table;
  /** Holds at least the key's attributes. */
  readonly key: Item;
  readonly address: RowAddress;
  readonly condition: Condition | undefined;
  /** The size of the item that the request brings, if it brings one. */
  readonly bytes: number;
  /** Why the item is to go, if the write is a delete. */
  readonly deletes?: 'requested' | 'expired';
  /** The stamp of a write that was made in another Region. */
  readonly stamp?: string;
  /** The item afterwards. Throws if the write is invalid for this stored item. */
  next(before: StoredItem | undefined): StoredItem | undefined;
}

export interface WriteOutcome {
  /** False if the condition did not hold, and so nothing changes. */
  readonly applied: boolean;
  readonly before: StoredItem | undefined;
  readonly after: StoredItem | undefined;
  readonly changes: readonly RowChange[];
  readonly charge: Charge;
}

export function planPut(table: Table, item: Item, condition: Condition | undefined): PlannedWrite {
  checkItemKeys(table, item);
  const stored = StoredItem.of(item);
  if (isTooLarge(table, stored)) throw invalid('Item size has exceeded the maximum allowed size');
  return { table, key: item, address: itemAddress(table, item), condition, bytes: stored.size, next: () => stored };
}

export function planDelete(table: Table, key: Item, condition: Condition | undefined): PlannedWrite {
  checkKey(table, key);
  return {
    table,
    key,
    address: itemAddress(table, key),
    condition,
    bytes: 0,
    deletes: 'requested',
    next: () => undefined,
  };
}

export function planUpdate(
  table: Table,
  key: Item,
  { update, condition }: Pick<Expressions, 'update' | 'condition'>,
): PlannedWrite {
  checkKey(table, key);
  for (const { name } of table.key.attributes) {
    if (update?.some((action) => action.path[0] === name)) {
      throw invalidParameter(`Cannot update attribute ${name}. This attribute is part of the key`);
    }
  }
  const next = (before: StoredItem | undefined): StoredItem | undefined => {
    const item = applyUpdate(update, before?.item, key);
    if (item === undefined) return undefined;
    // An item from before an index was added may not fit its key, and can still have its other attributes updated.
    for (const index of table.indexes) {
      if (!before || !haveSameIndexKey(index, before.item, item)) checkKeyValues(index.key, item, index);
    }
    const stored = StoredItem.of(item);
    if (isTooLarge(table, stored)) throw invalid('Item size to update has exceeded the maximum allowed size');
    return stored;
  };
  return { table, key, address: itemAddress(table, key), condition, bytes: 0, next };
}

/** An item shares its limit with its entries in local indexes. */
function isTooLarge(table: Table, stored: StoredItem): boolean {
  let bytes = stored.size;
  for (const index of table.indexes) if (index.local) bytes += indexEntry(index, stored)?.size ?? 0;
  return bytes > MAX_ITEM_BYTES;
}

/** Works out, with no effects, everything that the write does to the item, its indexes, the change log and the bill. */
export function applyWrite(write: PlannedWrite, current: Row | undefined): WriteOutcome {
  const { table, condition } = write;
  const before = StoredItem.fromRow(current);
  if (condition !== undefined && !matches(condition, before?.item)) {
    const units = writeUnits(before ? Math.max(before.size, write.bytes) : 0);
    return { applied: false, before, after: before, changes: [], charge: { table, kind: 'write', units, indexes: [] } };
  }
  const after = write.next(before);
  const logged = logNote(write, before, after);
  const changes: RowChange[] = after === before && !logged ? [] : [{ address: write.address, row: after, logged }];
  const { timeToLive } = table.definition;
  if (timeToLive) updateExpiry(timeToLive, write.address, before, after, changes);
  const indexes: IndexCharge[] = [];
  for (const index of table.indexes) {
    const units = updateIndex(table, index, before, after, changes);
    if (units > 0) indexes.push({ index, units });
  }
  const units = writeUnits(Math.max(before?.size ?? 0, after?.size ?? 0));
  return { applied: true, before, after, changes, charge: { table, kind: 'write', units, indexes } };
}
