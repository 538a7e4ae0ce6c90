import { type Consistency, readUnits } from '@keyweave/core/capacity/units';
import type { Item } from '@keyweave/core/engine/attribute-value';
import type { Charge } from '../capacity.ts';
import type { Context } from '../context.ts';
import type { RowAddress } from '../storage/rows.ts';
import type { Table } from '../tables/table.ts';
import { itemAddress } from './key-encoding.ts';
import { checkKey } from './key-rules.ts';
import { StoredItem } from './stored-item.ts';

export interface PlannedRead {
  readonly table: Table;
  readonly address: RowAddress;
  readonly consistency: Consistency;
}

export interface ReadOutcome {
  readonly stored: StoredItem | undefined;
  readonly charge: Charge;
}

/** `key` must be canonical. */
export function planRead(table: Table, key: Item, consistency: Consistency): PlannedRead {
  checkKey(table, key);
  return { table, address: itemAddress(table, key), consistency };
}

/**
 * Every read by key passes through here. The items are as they all were at one moment, and each is metered.
 * Call it inside `catalog.withTables`.
 */
export async function readItems({ reader, meter }: Context, reads: readonly PlannedRead[]): Promise<ReadOutcome[]> {
  const rows = await reader.rows(
    reads.map((read) => read.table),
    reads.map((read) => read.address),
  );
  return reads.map(({ table, consistency }, position) => {
    const stored = StoredItem.fromRow(rows[position]);
    const charge: Charge = { table, kind: 'read', units: readUnits(stored?.size ?? 0, consistency), indexes: [] };
    meter.record(charge, 'NONE');
    return { stored, charge };
  });
}
