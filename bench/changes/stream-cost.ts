import assert from 'node:assert/strict';
import type { Engine } from 'keyweave';
import { CONNECTIONS, fillTable, ITEMS, TableName, WORKLOADS, type Workload } from '../http/workloads.ts';
import { inParallel } from '../in-parallel.ts';
import { figure, median, table } from '../report.ts';
import { follow } from './follow.ts';

const ROUNDS = 7;
const WRITES = 4_000;

/** The same writes to a table without a stream and to one with, in turns. */
export async function streamCost(plain: Engine, streamed: Engine): Promise<string> {
  await Promise.all([plain, streamed].map(fillTable));
  const StreamSpecification = { StreamEnabled: true, StreamViewType: 'NEW_AND_OLD_IMAGES' } as const;
  await streamed.send('UpdateTable', { TableName, StreamSpecification });
  const nextPage = await follow(streamed, TableName);
  const workloads = WORKLOADS.filter(({ operation }) => operation === 'PutItem' || operation === 'UpdateItem');
  const columns: [without: number, withStream: number][] = [];
  for (const workload of workloads) {
    const rates: [number[], number[]] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      rates[0].push(await requestRate(plain, workload, round));
      rates[1].push(await requestRate(streamed, workload, round));
    }
    columns.push([median(rates[0]), median(rates[1])]);
  }
  let records = 0;
  for (let page = await nextPage(); page.length > 0; page = await nextPage()) records += page.length;
  assert.equal(records, workloads.length * ROUNDS * WRITES, 'The stream must have one record for each write.');
  return table(
    ['Writes a second', ...workloads.map(({ name }) => name)],
    [
      ['No stream', ...columns.map(([without]) => figure(without))],
      ['Stream of old and new images', ...columns.map(([, withStream]) => figure(withStream))],
      ['Cost', ...columns.map(([without, withStream]) => `**${Math.round(100 * (1 - withStream / without))}%**`)],
    ],
  );
}

export async function requestRate(engine: Engine, { operation, request }: Workload, round: number): Promise<number> {
  const requests = Array.from({ length: WRITES }, (_, position) =>
    request(((position + round * WRITES) * 7_919) % ITEMS, round),
  );
  const started = performance.now();
  await inParallel(WRITES, CONNECTIONS, (n) => engine.send(operation as 'PutItem', requests[n] as never));
  return (WRITES * 1000) / (performance.now() - started);
}
