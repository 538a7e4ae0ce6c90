import { expiredRange, hasExpired, itemPosition } from '../changes/expiry-index.ts';
import type { Context } from '../context.ts';
import { applyWrite } from '../items/planned-write.ts';
import { StoredItem } from '../items/stored-item.ts';
import type { Job } from '../storage/job-store.ts';
import { ROW_SEPARATOR } from '../storage/reader.ts';
import type { RowPosition } from '../storage/rows.ts';
import type { TimeToLive } from '../tables/definition.ts';
import type { Table } from '../tables/table.ts';
import { AT_ONCE, allFinished, FINISHED } from './duty.ts';

/** An entry has its item's size, so this bounds the items that are read. */
const PAGE = { maxRows: 512, maxBytes: 4 * 1024 * 1024 };
const PAUSE = 1000;

/** Deletes the items that expired first. */
export async function expireSome(context: Context, job: Job): Promise<number> {
  const table = await context.catalog.find(job.tableName);
  const timeToLive = table?.definition.timeToLive;
  if (table === undefined || timeToLive?.keyspace !== job.keyspace) return FINISHED;
  const range = expiredRange(context.clock.now() - (context.hardships?.expiryDelay(table.name) ?? 0));
  const page = await context.reader.range({ tables: [table], keyspace: job.keyspace, range, ...PAGE });
  const entries = page.count === 0 ? [] : page.text.split(ROW_SEPARATOR);
  await allFinished(entries.map((entry) => expire(context, table, timeToLive, itemPosition(entry))));
  return page.full ? AT_ONCE : PAUSE;
}

/** The item is judged under its lock, so one that has been renewed since the index was read stays. */
function expire(
  { writer, clock }: Context,
  table: Table,
  timeToLive: TimeToLive,
  position: RowPosition,
): Promise<void> {
  const address = { keyspace: table.id, ...position };
  return writer.write({
    tables: [table],
    addresses: [address],
    bytes: 0,
    decide: ([row]) => {
      const stored = StoredItem.fromRow(row);
      if (!stored || !hasExpired(timeToLive, stored, clock.now())) return { changes: [], result: undefined };
      const { changes } = applyWrite(
        { table, key: stored.item, address, condition: undefined, bytes: 0, deletes: 'expired', next: () => undefined },
        stored,
      );
      return { changes, result: undefined };
    },
  });
}
