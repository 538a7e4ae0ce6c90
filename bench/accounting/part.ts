import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import type { Profiler } from 'node:inspector';
import { join } from 'node:path';
import { postgres } from 'keyweave/postgres';
import { fillTable, ITEMS, WORKLOADS, type Workload } from '../http/workloads.ts';
import { runLoad } from '../http/wrk.ts';
import { startServer } from '../processes.ts';
import { table } from '../report.ts';
import { inScope } from '../scope.ts';

const SECONDS = 4;
/** The meter's and the bookkeeper's entry points. */
const ACCOUNTING = new Set(['record', 'admit', 'sift', '#writeLedger', '#share']);
const ProvisionedThroughput = { ReadCapacityUnits: 40_000, WriteCapacityUnits: 40_000 };

/** Accounting cannot be switched off, so its cost is read from a CPU profile of a server under full load. */
export function run(): Promise<string> {
  return inScope(async ({ folder, newDatabase, defer }) => {
    const url = await newDatabase();
    const engine = postgres({ url });
    defer(() => engine.close());
    await fillTable(engine);
    const workloads = WORKLOADS.filter(({ name }) => ['get', 'put with a GSI'].includes(name));
    const row = async (name: string, round: number): Promise<string[]> => {
      const cells = [name];
      for (const workload of workloads) cells.push(percent(await profile(url, workload, round, folder)));
      return cells;
    };
    const onDemand = await row('On demand', 0);
    await engine.send('UpdateTable', {
      TableName: 'bench',
      BillingMode: 'PROVISIONED',
      ProvisionedThroughput,
      GlobalSecondaryIndexUpdates: [{ Update: { IndexName: 'gsi1', ProvisionedThroughput } }],
    });
    const header = ["Share of the server's CPU", ...workloads.map(({ name }) => name)];
    return table(header, [onDemand, await row('Provisioned', 1)]);
  });
}

async function profile(url: string, workload: Workload, round: number, folder: string): Promise<Profiler.Profile> {
  const requests = join(folder, 'requests');
  const bodies = Array.from({ length: ITEMS }, (_, id) =>
    JSON.stringify(workload.request((id * 7_919) % ITEMS, round)),
  );
  writeFileSync(requests, bodies.join('\n'));
  const flags = ['--cpu-prof', `--cpu-prof-dir=${folder}`, '--cpu-prof-name=profile'];
  const server = await startServer([...flags, 'dist/bin.js', 'serve', '--port', '0'], { KEYWEAVE_DATABASE_URL: url });
  await runLoad(server.url, workload.operation, requests, SECONDS).finally(server.stop);
  return JSON.parse(readFileSync(join(folder, 'profile'), 'utf8'));
}

function percent({ nodes, samples = [] }: Profiler.Profile): string {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const withCallees = (id: number): number[] => [id, ...(byId.get(id)?.children ?? []).flatMap(withCallees)];
  const named = (test: (name: string) => boolean): Set<number> =>
    new Set(nodes.filter(({ callFrame }) => test(callFrame.functionName)).flatMap(({ id }) => withCallees(id)));
  const [accounting, idle] = [named((name) => ACCOUNTING.has(name)), named((name) => name === '(idle)')];
  // Start-up is left out: the load begins with the first request that is counted.
  const first = samples.findIndex((id) => accounting.has(id));
  assert.ok(first >= 0, 'The profile shows no accounting. Have its functions been renamed?');
  const busy = samples.slice(first).filter((id) => !idle.has(id));
  return `**${((100 * busy.filter((id) => accounting.has(id)).length) / busy.length).toFixed(1)}%**`;
}
