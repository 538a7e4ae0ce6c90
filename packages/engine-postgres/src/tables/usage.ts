import type { SecondaryIndexDescription, TableDescription } from '@keyweave/core/engine/table-operations';
import { KeyweaveError } from '@keyweave/core/errors';
import type { Context } from '../context.ts';
import type { Usage } from '../storage/usage-store.ts';
import type { Table } from './table.ts';

interface TableUsage {
  readonly table: Usage | undefined;
  readonly indexes: ReadonlyMap<string, Usage | undefined>;
}

/** Also has those keyspaces counted again whose figures are old. */
export async function usageOf(context: Context, table: Table): Promise<TableUsage> {
  const usage = await context.usageStore.of([table.id, ...table.indexes.map((index) => index.keyspace)]);
  const due = [...usage].filter(([, each]) => each.due).map(([keyspace]) => keyspace);
  if (due.length > 0) await requestCounts(context, due, table.name);
  return {
    table: usage.get(table.id),
    indexes: new Map(table.indexes.map(({ name, keyspace }) => [name, usage.get(keyspace)])),
  };
}

async function requestCounts({ usageStore, background }: Context, keyspaces: number[], name: string): Promise<void> {
  try {
    await usageStore.requestCounts(keyspaces, name);
    background.wake();
  } catch (error) {
    // A standby, or a role that may only read, still describes the table with its last count.
    if (!(error instanceof KeyweaveError && ['Unavailable', 'AccessDenied'].includes(error.code))) throw error;
  }
}

/** Without `usage`, the table is empty. */
export function withUsage(description: TableDescription, usage?: TableUsage): TableDescription {
  const ofIndex = (index: SecondaryIndexDescription): SecondaryIndexDescription => {
    const { items = 0, bytes = 0 } = usage?.indexes.get(index.IndexName) ?? {};
    return { ...index, ItemCount: items, IndexSizeBytes: bytes };
  };
  const { items = 0, bytes = 0 } = usage?.table ?? {};
  return {
    ...description,
    ItemCount: items,
    TableSizeBytes: bytes,
    GlobalSecondaryIndexes: description.GlobalSecondaryIndexes?.map(ofIndex),
    LocalSecondaryIndexes: description.LocalSecondaryIndexes?.map(ofIndex),
  };
}
