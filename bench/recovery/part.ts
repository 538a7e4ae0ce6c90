import { join } from 'node:path';
import { runCompiled, startDynalite, startServer } from '../processes.ts';
import { figure, table } from '../report.ts';
import { inScope, type Scope } from '../scope.ts';
import { COMPARED_ITEMS, importRate } from './import-rate.ts';
import { writeItems } from './items.ts';

const MANY_ITEMS = 1_000_000;

/** The rate of ImportTable, and the time and memory that a million items take to import, back up and restore. */
export async function run(): Promise<string> {
  return `${await inScope(againstDynalite)}\n\n${await inScope(roundTrip)}`;
}

export async function againstDynalite({ folder, newDatabase, defer }: Scope): Promise<string> {
  await writeItems(folder, COMPARED_ITEMS);
  const args = ['dist/bin.js', 'serve', '--port', '0', '--transfer-dir', folder];
  const keyweave = await startServer(args, { KEYWEAVE_DATABASE_URL: await newDatabase() });
  defer(keyweave.stop);
  const dynalite = await startDynalite(join(folder, 'dynalite'));
  defer(dynalite.stop);
  return importRate(keyweave.url, dynalite.url);
}

export async function roundTrip({ folder, newDatabase }: Scope): Promise<string> {
  await writeItems(folder, MANY_ITEMS);
  const results = await runCompiled<[seconds: number, megabytes: number][]>(
    'bench/recovery/round-trip.ts',
    [folder, `${MANY_ITEMS}`],
    { KEYWEAVE_DATABASE_URL: await newDatabase() },
  );
  return table(
    [`${figure(MANY_ITEMS)} items`, 'ImportTable', 'CreateBackup', 'RestoreTableFromBackup'],
    [
      ['Seconds', ...results.map(([seconds]) => figure(seconds))],
      ['Peak memory so far, MB', ...results.map(([, megabytes]) => figure(megabytes))],
    ],
  );
}
