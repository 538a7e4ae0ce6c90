import { randomBytes } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import type { Engine } from 'keyweave';
import { postgres } from 'keyweave/postgres';
import { requestRate } from '../changes/stream-cost.ts';
import { fillTable, ITEMS, TableName, workloadsNamed } from '../http/workloads.ts';
import { figure, median, table } from '../report.ts';
import { inScope } from '../scope.ts';

const ROUNDS = 5;

/** The same requests to an unencrypted table and to an encrypted one, in turns. */
export function run(): Promise<string> {
  return inScope(async ({ newDatabase, closing }) => {
    const open = async (): Promise<Engine> => {
      const engine = closing(postgres({ url: await newDatabase(), masterKeys: randomBytes(32).toString('base64') }));
      await fillTable(engine);
      return engine;
    };
    const [plain, sealed] = [await open(), await open()];
    const started = performance.now();
    await sealed.send('UpdateTable', { TableName, SSESpecification: { Enabled: true } });
    while ((await sealed.send('DescribeTable', { TableName })).Table.SSEDescription?.Status !== 'ENABLED')
      await setTimeout(20);
    const converted = (ITEMS * 1000) / (performance.now() - started);

    const workloads = workloadsNamed('get', 'query of 50', 'put with a GSI', 'update');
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
  });
}
