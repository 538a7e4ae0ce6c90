import { updateExpiry } from '../changes/expiry-index.ts';
import type { Context } from '../context.ts';
import { updateIndex } from '../items/index-entries.ts';
import { itemAddress, justAfter } from '../items/key-encoding.ts';
import { StoredItem } from '../items/stored-item.ts';
import { finishJob, type Job } from '../storage/job-store.ts';
import type { RowChange } from '../storage/write-batch.ts';
import type { TimeToLive } from '../tables/definition.ts';
import type { Index, Table } from '../tables/table.ts';
import { allFinished } from './duty.ts';

const PAGE = { maxRows: 1024, maxBytes: 1024 * 1024 };
const LAST_PARTITION = '\xff'.repeat(16);

/** A keyspace that is derived from a table's items. */
interface Target {
  /** The item's entry, if it has one, and the index's write units for it. */
  entryOf(stored: StoredItem | undefined): { changes: RowChange[]; result: number };
  charge?(units: number): void;
  finish(): Promise<void>;
}

/**
 * Gives the next page of items their entries in a new index, or in that of expiry times. Every write since it was added
 * maintains it, so an item that the page shows without an entry needs nothing from here.
 */
export async function backfillSome(context: Context, job: Job): Promise<void> {
  const table = await context.catalog.find(job.tableName);
  const target = table && findTarget(context, table, job.keyspace);
  // The job has been finished by another process, or ended by dropping the index.
  if (table === undefined || target === undefined) return;
  const range = { direction: 'across', from: job.position, lastPartition: LAST_PARTITION } as const;
  const page = await context.reader.range({ tables: [table], keyspace: table.id, range, ...PAGE });
  await allFinished(StoredItem.allOf(page).map((stored) => addEntry(context, table, target, stored)));
  if (!page.full) return target.finish();
  const { partition, sort } = itemAddress(table, StoredItem.lastOf(page).item);
  return context.jobStore.advance(job, { partition, sort: justAfter(sort) });
}

/** The entry is made from the item as it is under its lock, which the page may no longer show. */
async function addEntry(context: Context, table: Table, target: Target, seen: StoredItem): Promise<void> {
  const entry = target.entryOf(seen);
  if (entry.changes.length === 0) return;
  const units = await context.writer.write({
    tables: [table],
    addresses: [itemAddress(table, seen.item)],
    bytes: seen.text.length,
    decide: ([row]) => (row?.text === seen.text ? entry : target.entryOf(StoredItem.fromRow(row))),
  });
  if (units > 0) target.charge?.(units);
}

function findTarget(context: Context, table: Table, keyspace: number): Target | undefined {
  const { timeToLive } = table.definition;
  if (timeToLive?.keyspace === keyspace) return expiryTarget(context, table, timeToLive);
  const index = table.indexes.find((each) => each.keyspace === keyspace);
  return index?.backfilling ? indexTarget(context, table, index) : undefined;
}

function indexTarget({ meter, tableStore }: Context, table: Table, index: Index): Target {
  return {
    entryOf(stored) {
      const changes: RowChange[] = [];
      return { changes, result: updateIndex(table, index, undefined, stored, changes) };
    },
    charge: (units) => meter.record({ table, kind: 'write', units: 0, indexes: [{ index, units }] }),
    finish() {
      const indexes = table.definition.indexes.map((each) =>
        each.keyspace === index.keyspace ? { ...each, backfilling: undefined } : each,
      );
      const definition = JSON.stringify({ ...table.definition, indexes });
      return tableStore.replace(table, definition, [finishJob('backfill', index.keyspace)]);
    },
  };
}

function expiryTarget({ jobStore }: Context, table: Table, timeToLive: TimeToLive): Target {
  return {
    entryOf(stored) {
      const changes: RowChange[] = [];
      if (stored) updateExpiry(timeToLive, itemAddress(table, stored.item), undefined, stored, changes);
      return { changes, result: 0 };
    },
    finish: () => jobStore.finish('backfill', timeToLive.keyspace),
  };
}
