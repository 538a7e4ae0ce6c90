import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Engine } from 'keyweave';
import { figure, table } from '../report.ts';
import { follow } from './follow.ts';

const PER_SECOND = 1_000;
const WRITES = 10 * PER_SECOND;
const TableName = 'global';

/** From the moment a write is sent to one Region until it can be read from the other's stream. */
export async function replicaLag(eu: Engine, us: Engine): Promise<string> {
  await eu.send('CreateTable', {
    TableName,
    BillingMode: 'PAY_PER_REQUEST',
    AttributeDefinitions: [{ AttributeName: 'id', AttributeType: 'N' }],
    KeySchema: [{ AttributeName: 'id', KeyType: 'HASH' }],
  });
  await eu.send('UpdateTable', { TableName, ReplicaUpdates: [{ Create: { RegionName: 'us' } }] });
  while ((await us.send('DescribeTable', { TableName })).Table.TableStatus !== 'ACTIVE') await sleep(10);
  const nextPage = await follow(us, TableName);

  // Lag counts from when a write was due, so a writer that falls behind cannot hide it.
  const started = performance.now();
  const dueAt = (id: number): number => started + (id * 1000) / PER_SECOND;
  const writes: Promise<unknown>[] = [];
  const write = async (): Promise<void> => {
    for (let id = 0; id < WRITES; id++) {
      if (dueAt(id) > performance.now()) await sleep(dueAt(id) - performance.now());
      writes.push(
        eu.send('PutItem', { TableName, Item: { id: { N: `${id}` }, note: { S: `order ${id} `.padEnd(390, 'x') } } }),
      );
    }
    await Promise.all(writes);
  };
  const lags = new Map<number, number>();
  const read = async (): Promise<void> => {
    while (lags.size < WRITES) {
      assert.ok(
        performance.now() < dueAt(WRITES) + 60_000,
        `Only ${lags.size} of ${WRITES} writes reached the replica.`,
      );
      for (const { id } of await nextPage()) lags.set(Number(id?.N), performance.now() - dueAt(Number(id?.N)));
      await sleep(10);
    }
  };
  await Promise.all([write(), read()]);
  const sorted = [...lags.values()].sort((left, right) => left - right);
  const percentiles = [0.5, 0.99, 1].map(
    (share) => `${figure(sorted[Math.ceil(share * WRITES) - 1] ?? Number.NaN)} ms`,
  );
  return table(['Replica lag', 'median', 'p99', 'worst'], [[`${figure(PER_SECOND)} writes a second`, ...percentiles]]);
}
