import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { pathFromRoot } from '../processes.ts';
import { figure, table } from '../report.ts';
import { inScope } from '../scope.ts';

const ITEMS = 1_000_000;
const ROWS_PER_CHUNK = 1000;
const REPORT_PEAK = "data:text/javascript,process.on('exit',()=>console.error('peak',process.resourceUsage().maxRSS))";

function* csv(): Generator<string> {
  yield 'sensor,number,takenAt,note\n';
  for (let start = 0; start < ITEMS; start += ROWS_PER_CHUNK) {
    const numbers = Array.from({ length: ROWS_PER_CHUNK }, (_, offset) => start + offset);
    yield numbers
      .map((n) => `${n % 5000},${n},${new Date(n * 1e6).toISOString()},${`note ${n} `.repeat(16)}\n`)
      .join('');
  }
}

/** A million items through the commands that read and write files, each in a process of its own with the engine. */
export function run(): Promise<string> {
  return inScope(async ({ folder, newDatabase }) => {
    const url = await newDatabase();
    const [rowsFile, backupFile, exportFile] = ['rows.csv', 'backup', 'export.csv'].map((name) =>
      join(folder, name),
    ) as [string, string, string];
    await writeFile(rowsFile, csv());

    const keyweave = (...args: string[]): Promise<{ stdout: string; stderr: string }> =>
      promisify(execFile)(process.execPath, ['--import', REPORT_PEAK, pathFromRoot('dist/bin.js'), ...args], {
        cwd: pathFromRoot('bench/memory'),
        env: { ...process.env, KEYWEAVE_DATABASE_URL: url },
      });
    const measure = async (counted: RegExp, ...args: string[]): Promise<string[]> => {
      const started = performance.now();
      const { stdout, stderr } = await keyweave(...args);
      assert.match(stdout, counted);
      const rate = (ITEMS * 1000) / (performance.now() - started);
      const row = [`\`${args[0]}\``, figure(rate), figure(Number(/peak (\d+)/.exec(stderr)?.[1]) / 1024)];
      console.log(row.join(' '));
      return row;
    };
    await keyweave('push');
    // A backup also holds the item that records the table's layout.
    return table(
      ['A million items', 'Items a second', 'Peak memory, MB'],
      [
        await measure(/1,000,000 rows/, 'import', rowsFile, '--entity', 'Reading'),
        await measure(/1,000,001 items/, 'backup', backupFile),
        await measure(/1,000,001 items/, 'restore', backupFile, '--table', 'restored'),
        await measure(/1,000,000 items/, 'export', exportFile, '--table', 'restored'),
      ],
    );
  });
}
