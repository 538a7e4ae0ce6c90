import assert from 'node:assert/strict';
import { join } from 'node:path';
import { runCompiled } from '../processes.ts';
import { figure, median, table } from '../report.ts';
import type { Scope } from '../scope.ts';

const ROUNDS = 3;
const ITEMS = 2_000;

/** The time from the start of a process to the embedded engine's first answer. */
export async function embeddedStarts({ folder }: Scope): Promise<string> {
  const open = (place: string, itemsToPut = 0) =>
    runCompiled<{ milliseconds: number; tables: number }>('bench/commands/open.ts', [place, `${itemsToPut}`]);
  const row = async (name: string, place: (round: number) => string, tables: number): Promise<string[]> => {
    const samples: number[] = [];
    while (samples.length < ROUNDS) {
      const opened = await open(place(samples.length));
      assert.equal(opened.tables, tables);
      samples.push(opened.milliseconds);
    }
    return [name, figure(median(samples))];
  };
  const rows = [
    await row('In memory', () => 'memory', 0),
    await row('A new directory', (round) => join(folder, `new${round}`), 0),
  ];
  for (const items of [ITEMS, 10 * ITEMS]) {
    const place = join(folder, `filled${items}`);
    await open(place, items);
    rows.push(await row(`A directory with ${figure(items)} items`, () => place, 1));
  }
  return table(["The embedded engine's first answer", 'Milliseconds'], rows);
}
