// The receiving side: last writer wins.
import { allFinished } from '../background/duty.ts';
import type { Context } from '../context.ts';
import { applyWrite, type WriteOutcome } from '../items/planned-write.ts';
import { StoredItem } from '../items/stored-item.ts';
import type { Applied } from '../storage/link-store.ts';
import type { RowPosition, Stamping } from '../storage/rows.ts';
import { stampAddress, stampRow } from '../storage/stamps.ts';
import type { Table } from '../tables/table.ts';

/** The state of one key after a write. Keys have the same position in every Region. */
export interface Version {
  readonly position: RowPosition;
  readonly stamp: string;
  readonly item: StoredItem | undefined;
}

/** Writes the versions that are later than those the Region has. Sending one twice, or out of order, does no harm. */
export async function applyVersions(context: Context, table: Table, versions: readonly Version[]): Promise<Applied> {
  let writes = 0;
  let units = 0;
  for (const outcome of await allFinished(versions.map((version) => applyVersion(context, table, version)))) {
    if (outcome === undefined) continue;
    context.forOperation('Replication').meter.record(outcome.charge);
    writes++;
    units += outcome.charge.units;
  }
  return { writes, units };
}

function applyVersion(
  { writer }: Context,
  table: Table,
  { position, stamp, item }: Version,
): Promise<WriteOutcome | undefined> {
  const address = { keyspace: table.id, partition: position.partition, sort: position.sort };
  const stampAt = stampAddress(table.stamping as Stamping, position);
  // The text is the other database's, and is made anew for this one.
  const after = item && StoredItem.of(item.item);
  return writer.write({
    tables: [table],
    addresses: [address, stampAt],
    bytes: item?.size ?? 0,
    decide: ([row, stamped]) => {
      if (stamped !== undefined && stamped.text >= stamp) return { changes: [], result: undefined };
      const key = after?.item ?? {};
      const outcome = applyWrite(
        { table, key, address, condition: undefined, bytes: 0, stamp, next: () => after },
        row,
      );
      return { changes: [...outcome.changes, { address: stampAt, row: stampRow(stamp) }], result: outcome };
    },
  });
}
