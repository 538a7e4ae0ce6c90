import { runCompiled } from '../processes.ts';
import { figure, ratio, table } from '../report.ts';
import { inScope } from '../scope.ts';
import { CASES } from './cases.ts';

/** The operations that the HTTP part leaves out, each at a usual size and at ten times that. */
export function run(): Promise<string> {
  return inScope(async ({ newDatabase }) => {
    const times = await runCompiled<[number, number][]>('bench/operations/time-cases.ts', [await newDatabase()]);
    const rows = CASES.map(({ name, size }, position) => {
      const [usual = 0, large = 0] = times[position] ?? [];
      return [name, figure(size), figure(usual), figure(large), ratio(large / usual)];
    });
    return table(['Operation, and unit of size', 'Usual size', 'ms', 'ms at ten times', 'Growth'], rows);
  });
}
