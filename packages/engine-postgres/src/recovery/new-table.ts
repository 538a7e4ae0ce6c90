// The table that a restore or an import makes. It is CREATING, and refuses requests, until its items and indexes are whole.
import { changeTable, dropTable } from '../changes/change-table.ts';
import { indexEntry } from '../items/index-entries.ts';
import { entryAddress } from '../items/key-encoding.ts';
import { StaleTable } from '../storage/rows.ts';
import type { RowChange } from '../storage/write-batch.ts';
import type { Table } from '../tables/table.ts';
import type { Step } from './step.ts';

/** A page whose items are in many indexes is written in parts of about this size. */
const MAX_ENTRY_BYTES = 8 * 1024 * 1024;

/** Gives nothing if the table has been deleted. */
export async function findTarget({ context, state: { target } }: Step): Promise<Table | undefined> {
  const table = await context.catalog.find(target.name);
  return table?.id === target.id ? table : undefined;
}

/** The items are final by now, so no entry has to be moved or removed. */
export async function buildIndexes(step: Step): Promise<void> {
  const { target } = step;
  const { table } = target;
  if (table.indexes.length === 0) return step.commit({});
  const { items, next } = await target.page(step.state.cursor?.row);
  const changes: RowChange[] = [];
  let bytes = 0;
  for (const { partition, sort, stored } of items) {
    if (bytes >= MAX_ENTRY_BYTES) return step.commit({ cursor: { row: { partition, sort } } }, changes);
    for (const index of table.indexes) {
      const entry = indexEntry(index, stored);
      if (entry) changes.push({ address: entryAddress(table, index, entry.item), row: entry });
      bytes += entry?.size ?? 0;
    }
  }
  await step.commit({ cursor: next && { row: next } }, changes);
}

export async function activate(step: Step): Promise<void> {
  const table = await findTarget(step);
  if (table === undefined) throw new StaleTable();
  await changeTable(step.context, table, { ...table.definition, loading: undefined }, step.record({}));
}

/** Deletes the table of an import that failed before it had loaded anything. */
export async function abandon(step: Step): Promise<void> {
  const table = await findTarget(step);
  if (table !== undefined) await dropTable(step.context, table);
  await step.commit({});
}
