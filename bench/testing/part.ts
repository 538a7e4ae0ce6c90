import { runCompiled } from '../processes.ts';
import { figure, median, table } from '../report.ts';
import type { Cost } from './fresh-databases.ts';

const DATABASES = 100;

export async function run(): Promise<string> {
  const costs = await runCompiled<Cost[]>('bench/testing/fresh-databases.ts', [`${DATABASES}`]);
  const groups = [costs.slice(0, 1), costs.slice(1, 11), costs.slice(11)];
  const row = (label: string, measure: keyof Cost): string[] => [
    label,
    ...groups.map((group) => figure(median(group.map((cost) => cost[measure])))),
  ];
  return table(
    ['`testDb`, ms', 'the first', 'the next 10', `the ${DATABASES - 10} after`],
    [row('Elapsed', 'elapsed'), row('CPU, on all threads', 'cpu')],
  );
}
