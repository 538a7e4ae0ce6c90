// These are estimates, measured before the write so that a failure here cannot hide a commit.
import type { ItemCollectionMetrics } from '@keyweave/core/engine/item-operations';
import type { Context } from '../context.ts';
import { pickKey } from './key-rules.ts';
import type { PlannedWrite } from './planned-write.ts';

const GIGABYTE = 1024 ** 3;

/** Only a table with an LSI has any. */
export async function collectionMetrics(
  { reader }: Context,
  { table, key, address }: PlannedWrite,
): Promise<ItemCollectionMetrics | undefined> {
  const locals = table.indexes.filter((index) => index.local).map((index) => index.keyspace);
  if (locals.length === 0) return undefined;
  const gigabytes = Math.floor((await reader.partitionSize([table.id, ...locals], address.partition)) / GIGABYTE);
  return { ItemCollectionKey: pickKey(key, table.key.partition), SizeEstimateRangeGB: [gigabytes, gigabytes + 1] };
}

/** One for each collection that the writes touch. */
export async function collectionMetricsByTable(
  context: Context,
  writes: readonly PlannedWrite[],
): Promise<Record<string, ItemCollectionMetrics[]> | undefined> {
  const collections = new Map(writes.map((write) => [`${write.table.id}:${write.address.partition}`, write]));
  const byTable = new Map<string, ItemCollectionMetrics[]>();
  for (const write of collections.values()) {
    const metrics = await collectionMetrics(context, write);
    if (metrics) byTable.set(write.table.name, [...(byTable.get(write.table.name) ?? []), metrics]);
  }
  return byTable.size > 0 ? Object.fromEntries(byTable) : undefined;
}
