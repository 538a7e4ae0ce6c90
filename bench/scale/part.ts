import { postgres } from 'keyweave/postgres';
import { type Store, storeAt } from '../http/round.ts';
import { Turns } from '../http/turns.ts';
import { createTable, putItems, workloadsNamed } from '../http/workloads.ts';
import { againstTarget, figure, table } from '../report.ts';
import { inScope } from '../scope.ts';
import { firstRow } from '../sql.ts';

const [SMALL, LARGE] = [50_000, 5_000_000];
const TARGET = 2;

/** How much longer a read takes in a table a hundred times the size. */
export function run(): Promise<string> {
  return inScope(async (scope) => {
    const fill = async (items: number): Promise<{ store: Store; summary: string }> => {
      const url = await scope.newDatabase();
      const engine = scope.closing(postgres({ url }));
      await createTable(engine, false);
      const started = performance.now();
      await putItems(engine, items);
      const rate = (items * 1000) / (performance.now() - started);
      // Otherwise autovacuum and the checkpointer would be catching up with the load during the measurement.
      for (const upkeep of ['vacuum analyze', 'checkpoint']) await firstRow(url, upkeep);
      const { size, buffers } = await firstRow(
        url,
        `select pg_size_pretty(pg_database_size(current_database())) size, current_setting('shared_buffers') buffers`,
      );
      const summary = `was loaded at ${figure(rate)} items a second and takes ${size}; \`shared_buffers\` is ${buffers}`;
      return { store: storeAt(scope, await scope.serve(url), items), summary };
    };
    const [large, small] = [await fill(LARGE), await fill(SMALL)];
    const turns = new Turns(scope, [large.store, small.store]);
    const rows: string[][] = [];
    for (const workload of workloadsNamed('get', 'query of 50')) {
      const [inLarge, inSmall] = await turns.measure(workload, 1, 'medianMicroseconds');
      rows.push([
        workload.name,
        figure(inLarge),
        figure(inSmall),
        ...againstTarget(inLarge / inSmall, 'at most', TARGET),
      ]);
    }
    const header = ['Median latency in µs, by size of table', figure(LARGE), figure(SMALL), 'Ratio', 'Target'];
    return `${table(header, rows)}\n\nThe large table ${large.summary}.`;
  });
}
