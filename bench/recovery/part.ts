import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { findServer, HOW_TO_PROVIDE_A_SERVER } from '../../test/support/find-server.ts';
import { createTestDatabase } from '../../test/support/postgres-server.ts';
import { pathFromRoot, startDynalite, startServer } from '../processes.ts';
import { figure, table } from '../report.ts';
import { COMPARED_ITEMS, importRate } from './import-rate.ts';
import { writeItems } from './items.ts';

const MANY_ITEMS = 1_000_000;

/** The rate of ImportTable, and the time and memory that a million items take to import, back up and restore. */
export async function run(): Promise<string> {
  const server = await findServer();
  assert.ok(server, `This part needs a PostgreSQL server. ${HOW_TO_PROVIDE_A_SERVER}`);
  const folder = mkdtempSync(join(tmpdir(), 'keyweave-bench-'));
  const cleanUps: (() => unknown)[] = [server.stop, () => rmSync(folder, { recursive: true })];
  const newDatabase = async (): Promise<Record<string, string>> => {
    const { url, drop } = await createTestDatabase(server.url);
    cleanUps.push(drop);
    return { KEYWEAVE_DATABASE_URL: url };
  };
  try {
    await writeItems(folder, COMPARED_ITEMS);
    const keyweave = await startServer(
      ['dist/bin.js', 'serve', '--port', '0', '--transfer-dir', folder],
      await newDatabase(),
    );
    cleanUps.push(keyweave.stop);
    const dynalite = await startDynalite(join(folder, 'dynalite'));
    cleanUps.push(dynalite.stop);
    const rates = await importRate(keyweave.url, dynalite.url);
    await writeItems(folder, MANY_ITEMS);
    return `${rates}\n\n${await roundTrip(folder, await newDatabase())}`;
  } finally {
    for (const cleanUp of cleanUps.reverse()) await cleanUp();
  }
}

async function roundTrip(folder: string, database: Record<string, string>): Promise<string> {
  const args = ['--import', 'tsx', 'bench/recovery/round-trip.ts', folder, `${MANY_ITEMS}`];
  const env = { ...process.env, ...database, TSX_TSCONFIG_PATH: pathFromRoot('bench/tsconfig.built.json') };
  const { stdout } = await promisify(execFile)(process.execPath, args, { cwd: pathFromRoot(''), env });
  const results: [seconds: number, megabytes: number][] = JSON.parse(stdout);
  return table(
    [`${figure(MANY_ITEMS)} items`, 'ImportTable', 'CreateBackup', 'RestoreTableFromBackup'],
    [
      ['Seconds', ...results.map(([seconds]) => figure(seconds))],
      ['Peak memory so far, MB', ...results.map(([, megabytes]) => figure(megabytes))],
    ],
  );
}
