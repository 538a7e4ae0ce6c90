import { mapLimited } from '@keyweave/core/client/batches/map-limited';
import type { Traffic } from '@keyweave/core/engine/capacity-operations';
import type { Engine } from '@keyweave/core/engine/engine';
import { tableNames } from '@keyweave/core/engine/listings';
import { Counter, Gauge, Registry } from 'prom-client';
import type { Reply } from './reply.ts';

const COUNTERS: Record<keyof Traffic, [name: string, help: string]> = {
  Requests: ['requests_total', 'Requests served. A batch or a transaction counts once for each of its items.'],
  ReadUnits: ['read_units_total', 'Read capacity units consumed.'],
  WriteUnits: ['write_units_total', 'Write capacity units consumed.'],
  ThrottledReads: ['throttled_reads_total', 'Reads refused for lack of capacity.'],
  ThrottledWrites: ['throttled_writes_total', 'Writes refused for lack of capacity.'],
};

const GAUGES = {
  items: ['table_items', 'Items in a table or a global index.'],
  bytes: ['table_bytes', 'The size of a table or a global index.'],
  read: ['provisioned_read_units', 'Provisioned read capacity. It is 0 on demand.'],
  write: ['provisioned_write_units', 'Provisioned write capacity. It is 0 on demand.'],
  lag: ['replica_lag_seconds', 'The age of the oldest change that a Region has not confirmed.'],
  pending: ['replica_pending_changes', 'Changes that a Region has not confirmed.'],
} as const;

const TABLES_AT_ONCE = 4;

type Gauges = Record<keyof typeof GAUGES, Gauge>;

/** What this process has served, and the state of every table, in Prometheus's text format. */
export async function metricsReply(engine: Engine): Promise<Reply> {
  const registry = new Registry();
  const metric = ([name, help]: readonly [string, string], labelNames: string[]) => ({
    name: `keyweave_${name}`,
    help,
    labelNames,
    registers: [registry],
  });
  const { Counters } = await engine.send('DescribeCounters', {});
  for (const member of Object.keys(COUNTERS) as (keyof Traffic)[]) {
    const counter = new Counter(metric(COUNTERS[member], ['table', 'index', 'operation']));
    for (const { TableName: table, IndexName: index = '', Operation: operation, ...traffic } of Counters)
      counter.inc({ table, index, operation }, traffic[member]);
  }
  const gauges = Object.fromEntries(
    Object.entries(GAUGES).map(([key, names]) => [key, new Gauge(metric(names, ['table', 'index', 'region']))]),
  ) as Gauges;
  // The counters matter most while the database is down, so a table that cannot be described only loses its gauges.
  const tables = await tableNames(engine).catch(() => []);
  await mapLimited(tables, TABLES_AT_ONCE, (table) => gaugeTable(engine, table, gauges).catch(() => undefined));
  return { status: 200, body: await registry.metrics(), contentType: registry.contentType };
}

async function gaugeTable(engine: Engine, table: string, gauges: Gauges): Promise<void> {
  const { Table } = await engine.send('DescribeTable', { TableName: table });
  const parts = [{ ...Table, IndexName: '', bytes: Table.TableSizeBytes }].concat(
    (Table.GlobalSecondaryIndexes ?? []).map((index) => ({ ...Table, ...index, bytes: index.IndexSizeBytes })),
  );
  for (const { IndexName: index, ItemCount, bytes, ProvisionedThroughput } of parts) {
    gauges.items.set({ table, index }, ItemCount ?? 0);
    gauges.bytes.set({ table, index }, bytes ?? 0);
    gauges.read.set({ table, index }, ProvisionedThroughput?.ReadCapacityUnits ?? 0);
    gauges.write.set({ table, index }, ProvisionedThroughput?.WriteCapacityUnits ?? 0);
  }
  if (!Table.Replicas?.length) return;
  for (const replica of (await engine.send('DescribeReplication', { TableName: table })).Replicas) {
    gauges.lag.set({ table, region: replica.RegionName }, replica.ReplicationLatency / 1000);
    gauges.pending.set({ table, region: replica.RegionName }, replica.PendingReplicationCount);
  }
}
