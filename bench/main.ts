// npm run bench -- [--write] [part...]
import { readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus, totalmem, type } from 'node:os';
import { parseArgs } from 'node:util';
import { DUMMY_AWS_ACCOUNT } from '../test/support/dummy-aws.ts';
import { chartOf } from './chart.ts';

/** A part measures, checks the answers and returns Markdown. Each has a pair of markers in the page. */
const PARTS = new Map<string, () => Promise<{ run(): Promise<string> }>>([
  ['client', () => import('./client/part.ts')],
  ['types', () => import('./footprint/types.ts')],
  ['bundle', () => import('./footprint/bundle.ts')],
  ['testing', () => import('./testing/part.ts')],
  ['http', () => import('./http/part.ts')],
  ['shop', () => import('./shop/part.ts')],
  ['scale', () => import('./scale/part.ts')],
  ['steady', () => import('./steady/part.ts')],
  ['operations', () => import('./operations/part.ts')],
  ['commands', () => import('./commands/part.ts')],
  ['recovery', () => import('./recovery/part.ts')],
  ['accounting', () => import('./accounting/part.ts')],
  ['changes', () => import('./changes/part.ts')],
  ['encryption', () => import('./encryption/part.ts')],
  ['files', () => import('./files/part.ts')],
  ['migrate', () => import('./migrate/part.ts')],
  ['memory', () => import('./memory/part.ts')],
  ['console', () => import('./console/part.ts')],
]);
/** These take many minutes, and run only when named. */
const LONG_PARTS = ['scale', 'steady'];
const PAGE = new URL('../docs/benchmarks.md', import.meta.url);
const CHART = new URL('../docs/benchmarks.svg', import.meta.url);

const { values, positionals } = parseArgs({ options: { write: { type: 'boolean' } }, allowPositionals: true });
const usual = [...PARTS.keys()].filter((name) => !LONG_PARTS.includes(name));
const chosen = (positionals.length > 0 ? positionals : usual).map((name) => {
  const load = PARTS.get(name);
  if (load === undefined) throw new Error(`There is no part "${name}". Choose from: ${[...PARTS.keys()].join(', ')}.`);
  return { name, load };
});
Object.assign(process.env, DUMMY_AWS_ACCOUNT, { AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: 'true' });

for (const { name, load } of chosen) {
  console.log(`Measuring ${name}...`);
  const report = `${await (await load()).run()}\n\n${machine()}`;
  console.log(`\n${report}\n`);
  if (values.write) writeSection(name, report);
}

function machine(): string {
  const memory = Math.round(totalmem() / 2 ** 30);
  return `Measured on ${availableParallelism()} cores of ${cpus()[0]?.model}, ${memory} GB, ${type()}, Node ${process.versions.node}.`;
}

function writeSection(name: string, report: string): void {
  const page = readFileSync(PAGE, 'utf8');
  const section = new RegExp(`(?<=<!-- ${name} -->\\n).*?(?=<!-- /${name} -->)`, 's');
  if (!section.test(page)) throw new Error(`docs/benchmarks.md lacks <!-- ${name} --> and <!-- /${name} -->.`);
  const written = page.replace(section, () => `${report}\n`);
  writeFileSync(PAGE, written);
  writeFileSync(CHART, chartOf(written));
}
