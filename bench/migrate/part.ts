import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { build } from 'rolldown';
import { findServer, HOW_TO_PROVIDE_A_SERVER } from '../../test/support/find-server.ts';
import { createTestDatabase } from '../../test/support/postgres-server.ts';
import { pathFromRoot, startServer } from '../processes.ts';
import { compileTimes } from './compiler.ts';

/** What a change to a model costs: generating its client, and backfilling its table on a PostgreSQL server. */
export async function run(): Promise<string> {
  const compiling = await compileTimes();
  const server = await findServer();
  assert.ok(server, `This part needs a PostgreSQL server. ${HOW_TO_PROVIDE_A_SERVER}`);
  const cleanUps: (() => unknown)[] = [server.stop];
  try {
    const { url, drop } = await createTestDatabase(server.url);
    cleanUps.push(drop);
    const served = await startServer(['dist/bin.js', 'serve', '--port', '0'], { KEYWEAVE_DATABASE_URL: url });
    cleanUps.push(served.stop);
    // Compiled beforehand, so that it runs the built package.
    const input = pathFromRoot('bench/migrate/backfill.ts');
    const { output } = await build({ input, external: /^(node:|keyweave|zod)/, write: false });
    const args = ['--expose-gc', '--input-type=module', '--eval', output[0].code, url, served.url];
    const { stdout } = await promisify(execFile)(process.execPath, args, { cwd: pathFromRoot('') });
    return `${compiling}\n\n${stdout.trim()}`;
  } finally {
    for (const cleanUp of cleanUps.reverse()) await cleanUp();
  }
}
