import { runCompiled, startServer } from '../processes.ts';
import { inScope } from '../scope.ts';
import { compileTimes } from './compiler.ts';

/** What a change to a model costs: generating its client, and backfilling its table on a PostgreSQL server. */
export async function run(): Promise<string> {
  const compiling = await compileTimes();
  const backfilling = await inScope(async (scope) => {
    const url = await scope.newDatabase();
    const served = await startServer(['dist/bin.js', 'serve', '--port', '0'], { KEYWEAVE_DATABASE_URL: url });
    scope.defer(served.stop);
    return runCompiled<string[]>('bench/migrate/backfill.ts', [url, served.url], { NODE_OPTIONS: '--expose-gc' });
  });
  return [compiling, ...backfilling].join('\n\n');
}
