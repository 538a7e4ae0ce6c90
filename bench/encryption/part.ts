import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import type { Engine } from 'keyweave';
import { postgres } from 'keyweave/postgres';
import { findServer, HOW_TO_PROVIDE_A_SERVER } from '../../test/support/find-server.ts';
import { createTestDatabase } from '../../test/support/postgres-server.ts';
import { requestRate } from '../changes/stream-cost.ts';
import { fillTable, ITEMS, WORKLOADS } from '../http/workloads.ts';
import { figure, median, table } from '../report.ts';

const ROUNDS = 5;
const TableName = 'bench';

/** The same requests to an unencrypted table and to an encrypted one, in turns. */
export async function run(): Promise<string> {
  const server = await findServer();
  assert.ok(server, `This part needs a PostgreSQL server. ${HOW_TO_PROVIDE_A_SERVER}`);
  const cleanUps: (() => unknown)[] = [server.stop];
  const open = async (): Promise<Engine> => {
    const { url, drop } = await createTestDatabase(server.url);
    const engine = postgres({ url, masterKeys: randomBytes(32).toString('base64') });
    cleanUps.push(drop, () => engine.close());
    await fillTable(engine);
    return engine;
  };
  try {
    const [plain, sealed] = [await open(), await open()];
    const started = performance.now();
    await sealed.send('UpdateTable', { TableName, SSESpecification: { Enabled: true } });
    while ((await sealed.send('DescribeTable', { TableName })).Table.SSEDescription?.Status !== 'ENABLED')
      await setTimeout(20);
    const converted = (ITEMS * 1000) / (performance.now() - started);

    const workloads = WORKLOADS.filter(({ name }) => name !== 'one hot key');
    const columns: [plain: number, sealed: number][] = [];
    for (const workload of workloads) {
      const rates: [number[], number[]] = [[], []];
      for (let round = 0; round < ROUNDS; round++) {
        rates[0].push(await requestRate(plain, workload, round));
        rates[1].push(await requestRate(sealed, workload, round));
      }
      // The first request of the first round is about item 0, and no later round returns to it.
      await workload.check(sealed, [0], 0);
      columns.push([median(rates[0]), median(rates[1])]);
    }
    const rates = table(
      ['Requests a second', ...workloads.map(({ name }) => name)],
      [
        ['Unencrypted', ...columns.map(([rate]) => figure(rate))],
        ['Encrypted', ...columns.map(([, rate]) => figure(rate))],
        ['Cost', ...columns.map(([without, encrypted]) => `**${Math.round(100 * (1 - encrypted / without))}%**`)],
      ],
    );
    return `${rates}\n\nSwitching encryption on converted ${figure(converted)} items a second, each with its index entry.`;
  } finally {
    for (const cleanUp of cleanUps.reverse()) await cleanUp();
  }
}
