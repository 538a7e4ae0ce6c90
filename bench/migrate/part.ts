import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { build } from 'rolldown';
import { pathFromRoot } from '../processes.ts';
import { inScope } from '../scope.ts';
import { compileTimes } from './compiler.ts';

/** What a change to a model costs: generating its client, and backfilling its table on a PostgreSQL server. */
export async function run(): Promise<string> {
  const compiling = await compileTimes();
  return inScope(async ({ newDatabase, serve }) => {
    const url = await newDatabase();
    const served = await serve(url);
    // Compiled beforehand, so that it runs the built package.
    const input = pathFromRoot('bench/migrate/backfill.ts');
    const { output } = await build({ input, external: /^(node:|keyweave|zod)/, write: false });
    const args = ['--expose-gc', '--input-type=module', '--eval', output[0].code, url, served.url];
    const { stdout } = await promisify(execFile)(process.execPath, args, { cwd: pathFromRoot('') });
    return `${compiling}\n\n${stdout.trim()}`;
  });
}
