import type { Context } from '../context.ts';
import { indexEntry, updateIndex } from '../items/index-entries.ts';
import { itemAddress, justAfter } from '../items/key-encoding.ts';
import { StoredItem } from '../items/stored-item.ts';
import { finishJob, type Job } from '../storage/job-store.ts';
import type { RowChange } from '../storage/write-batch.ts';
import type { Index, Table } from '../tables/table.ts';

const PAGE = { maxRows: 1024, maxBytes: 1024 * 1024 };
const LAST_PARTITION = '\xff'.repeat(16);

/**
 * Gives the next page of items their entries in a new index. Every write since the index was added maintains it,
 * so an item that the page shows without the index's key needs nothing from here.
 */
export async function backfillSome(context: Context, job: Job): Promise<void> {
  const table = await context.catalog.find(job.tableName);
  const index = table?.indexes.find(({ keyspace }) => keyspace === job.keyspace);
  // The job has been finished by another process, or ended by dropping the index.
  if (table === undefined || !index?.backfilling) return;
  const range = { direction: 'across', from: job.position, lastPartition: LAST_PARTITION } as const;
  const page = await context.reader.range({ tables: [table], keyspace: table.id, range, ...PAGE });
  const indexed = StoredItem.allOf(page).filter((stored) => indexEntry(index, stored) !== undefined);
  const outcomes = await Promise.allSettled(indexed.map((stored) => addEntry(context, table, index, stored)));
  for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
  if (page.full) {
    const { partition, sort } = itemAddress(table, StoredItem.lastOf(page).item);
    return context.jobStore.advance(job, { partition, sort: justAfter(sort) });
  }
  const indexes = table.definition.indexes.map((each) =>
    each.keyspace === index.keyspace ? { ...each, backfilling: undefined } : each,
  );
  const definition = JSON.stringify({ ...table.definition, indexes });
  await context.tableStore.replace(table, definition, [finishJob('backfill', index.keyspace)]);
}

/** The entry is made from the item as it is under its lock, which the page may no longer show. */
async function addEntry(context: Context, table: Table, index: Index, seen: StoredItem): Promise<void> {
  const units = await context.writer.write({
    tables: [table],
    addresses: [itemAddress(table, seen.item)],
    bytes: seen.text.length,
    decide: ([row]) => {
      const changes: RowChange[] = [];
      const current = row?.text === seen.text ? seen : StoredItem.fromRow(row);
      return { changes, result: updateIndex(table, index, undefined, current, changes) };
    },
  });
  if (units > 0) context.meter.record({ table, kind: 'write', units: 0, indexes: [{ index, units }] }, 'NONE');
}
