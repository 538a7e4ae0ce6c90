import { readFileSync } from 'node:fs';
import { build } from 'rolldown';
import type { Project } from '../../test/support/project.ts';
import { againstTarget, figure, median, ratio, table, versionOf } from '../report.ts';
import { keyweaveApp, oneTableApp } from './apps.ts';
import { inProject } from './in-project.ts';

const ENTITIES = 20;
const ROUNDS = 11;
const QUIET = { AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: 'true' };

type Steps = Record<'start' | 'schemas' | 'firstGet', number>;

/** Bundles the application, and gives the kilobytes that it loads at the start and those that it loads on demand. */
async function bundle(project: Project): Promise<[number, number]> {
  const { output } = await build({
    cwd: project.folder,
    input: 'client.ts',
    platform: 'node',
    external: /^(zod|@aws-sdk)(\/|$)/,
    preserveEntrySignatures: 'allow-extension',
    output: { dir: 'out', minify: true },
  });
  const chunks = output.filter((file) => file.type === 'chunk');
  const loaded = new Set(chunks.filter(({ isEntry }) => isEntry));
  for (const { imports } of loaded) for (const chunk of chunks) if (imports.includes(chunk.fileName)) loaded.add(chunk);
  const kilobytes = (atStart: boolean): number =>
    Buffer.byteLength(chunks.map((chunk) => (loaded.has(chunk) === atStart ? chunk.code : '')).join('')) / 1000;
  return [kilobytes(true), kilobytes(false)];
}

async function compare(projects: Project[]): Promise<string> {
  const sizes: [number, number][] = [];
  for (const project of projects) sizes.push(await bundle(project));
  const starts = projects.map((): Steps[] => []);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, project] of projects.entries())
      starts[index]?.push(JSON.parse(await project.run([process.execPath, '--expose-gc', 'start.js'], QUIET)));
  }
  const row = (label: string, [ours = 0, theirs = 0]: number[], target?: number): string[] => [
    label,
    figure(ours),
    figure(theirs),
    ...(target ? againstTarget(theirs / ours, 'at least', target) : [ratio(theirs / ours), '']),
  ];
  const time = (...steps: (keyof Steps)[]): number[] =>
    starts.map((all) => median(all.map((each) => steps.reduce((sum, step) => sum + each[step], 0))));
  const [atStart, inAll] = [sizes.map(([first]) => first), sizes.map(([first, later]) => first + later)];
  return table(
    [
      `Bundle of ${ENTITIES} entities`,
      'Keyweave',
      `OneTable ${versionOf('dynamodb-onetable')}`,
      'OneTable over Keyweave',
      'Target',
    ],
    [
      row('Loaded at the start, kB', atStart, 1),
      row('With the chunks loaded on demand, kB', inAll),
      row('Start-up, ms of CPU', time('start'), 3),
      row('With the first `get`', time('start', 'firstGet')),
      row('With zod building the schemas too', time('start', 'firstGet', 'schemas')),
    ],
  );
}

export function run(): Promise<string> {
  const start = { 'start.js': readFileSync(new URL('start.js', import.meta.url), 'utf8') };
  return inProject({ ...keyweaveApp(ENTITIES), ...start }, (ours) =>
    inProject({ ...oneTableApp(ENTITIES), ...start }, (theirs) => compare([ours, theirs])),
  );
}
