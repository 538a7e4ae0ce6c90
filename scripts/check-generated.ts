// Fails when a committed client or lock file is not what its model generates today.
import { execFileSync } from 'node:child_process';
import { dirname, resolve } from 'node:path';

const tsx = resolve('node_modules/tsx/dist/cli.mjs');
const keyweave = [tsx, '--tsconfig', resolve('tsconfig.json'), resolve('packages/cli/src/bin.ts')];
const clients = execFileSync('git', ['ls-files', '*.gen.ts'], { encoding: 'utf8' }).split('\n').filter(Boolean);

if (clients.length === 0) throw new Error('No committed *.gen.ts was found to check.');

for (const cwd of new Set(clients.map(dirname))) {
  console.log(`${cwd}:`);
  execFileSync(process.execPath, [...keyweave, 'generate', '--check'], { cwd, stdio: 'inherit' });
}
