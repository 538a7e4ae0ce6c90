import { type Consistency, readUnits } from '@keyweave/core/capacity/units';
import type { Item } from '@keyweave/core/engine/attribute-value';
import type { Charge } from '../capacity.ts';
import type { Context } from '../context.ts';
import type { Refusals } from '../metering/meter.ts';
import { readLocked } from '../storage/citus/locked-read.ts';
import type { Row, RowAddress } from '../storage/rows.ts';
import type { Table } from '../tables/table.ts';
import { itemAddress } from './key-encoding.ts';
import { checkKey } from './key-rules.ts';
import { StoredItem } from './stored-item.ts';

export interface PlannedRead {
  readonly table: Table;
  readonly key: Item;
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
  return { table, key, address: itemAddress(table, key), consistency };
}

/**
 * Every read by key passes through here. Each item is metered, and those of a transaction are as they all were at one moment.
 * Call it inside `catalog.withTables`.
 */
export async function readItems(
  { reader, writer, meter, hardships, clock }: Context,
  reads: readonly PlannedRead[],
  refuse?: (refusals: Refusals) => Error,
): Promise<ReadOutcome[]> {
  const release = meter.admit('read', reads, refuse);
  let rows: (Row | undefined)[];
  try {
    const tables = reads.map((read) => read.table);
    const addresses = reads.map((read) => read.address);
    rows = await (reads[0]?.consistency === 'transactional' && !reader.hasOneSnapshot
      ? readLocked(writer, tables, addresses)
      : reader.rows(tables, addresses));
  } finally {
    release();
  }
  return reads.map((read, position) => {
    const { table, address, consistency } = read;
    const lags = hardships !== undefined && consistency === 'eventual';
    const stored = StoredItem.fromRow(
      lags ? hardships.staleReads.row(address, rows[position], clock.now()) : rows[position],
    );
    const charge: Charge = { table, kind: 'read', units: readUnits(stored?.size ?? 0, consistency), indexes: [] };
    meter.record(charge, [read]);
    return { stored, charge };
  });
}
