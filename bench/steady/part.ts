import { execFileSync } from 'node:child_process';
import { runRound, storeAt } from '../http/round.ts';
import { fillTable, workloadsNamed } from '../http/workloads.ts';
import { figure, median, table } from '../report.ts';
import { inScope } from '../scope.ts';
import { firstRow } from '../sql.ts';

const MINUTES = 10;
const ROUND_SECONDS = 2;
const SIZES = `select pg_table_size('keyweave.items') heap, pg_indexes_size('keyweave.items') index`;

/** Ten minutes of updates at full speed. Moving index entries leave dead rows, which only vacuum can reclaim. */
export function run(): Promise<string> {
  return inScope(async (scope) => {
    const url = await scope.newDatabase();
    const store = storeAt(scope, await scope.serve(url));
    await fillTable(store.engine);
    const workloads = workloadsNamed('update', 'put with a GSI');
    const footprint = async (): Promise<string[]> => {
      const { heap, index } = await firstRow(url, SIZES);
      const resident = 1024 * Number(execFileSync('ps', ['-o', 'rss=', '-p', `${store.server.pid}`]));
      return [resident, heap, index].map((bytes) => figure(Number(bytes) / 2 ** 20));
    };
    const rows = [['0', '', '', ...(await footprint())]];
    const started = performance.now();
    for (let minute = 1, round = 0; minute <= MINUTES; minute++) {
      const rates = workloads.map((): number[] => []);
      for (; performance.now() - started < minute * 60_000; round++) {
        for (const [position, workload] of workloads.entries()) {
          rates[position]?.push((await runRound(scope, store, workload, { round, seconds: ROUND_SECONDS })).perSecond);
        }
      }
      rows.push([`${minute}`, ...rates.map((each) => figure(median(each))), ...(await footprint())]);
      console.log(rows.at(-1)?.join(' '));
    }
    return table(['Minute', 'Updates a second', 'Puts a second', 'Server memory, MB', 'Table, MB', 'B-tree, MB'], rows);
  });
}
