// The long run: npm run faults -- [direct|pooled|standby|embedded…] [--faults 200] [--seed 1]
import { parseArgs } from 'node:util';
import { embeddedRig } from './embedded-rig.ts';
import { exercise, type Report, type Rig } from './exercise.ts';
import { directRig, pooledRig, standbyRig } from './server-rigs.ts';
import { Workspace } from './workspace.ts';

const RIGS = new Map<string, (workspace: Workspace) => Promise<Rig>>([
  ['direct', directRig],
  ['pooled', pooledRig],
  ['standby', standbyRig],
  ['embedded', embeddedRig],
]);

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    faults: { type: 'string', default: '200' },
    seed: { type: 'string', default: '1' },
    build: { type: 'string', default: 'dist' },
  },
});
const [faults, seed] = [values.faults, values.seed].map(Number) as [number, number];
if (!Number.isInteger(seed) || !Number.isInteger(faults) || faults < 1)
  throw new Error('--faults and --seed take whole numbers.');

for (const name of positionals.length > 0 ? positionals : RIGS.keys()) {
  const start = RIGS.get(name);
  if (start === undefined) throw new Error(`There is no rig ${name}. Choose from ${[...RIGS.keys()].join(', ')}.`);
  const workspace = new Workspace(values.build);
  const interrupt = (): Promise<never> => workspace.close().then(() => process.exit(1));
  process.on('SIGINT', interrupt).on('SIGTERM', interrupt);
  try {
    const rig = await start(workspace);
    if (rig.leftOut) console.log(rig.leftOut);
    const onFault = (kind: string, count: number): void => console.error(`${name} ${count}/${faults}: ${kind}`);
    print(name, await exercise(rig, { seed, faults, onFault }));
  } finally {
    await workspace.close();
    process.off('SIGINT', interrupt).off('SIGTERM', interrupt);
  }
}

function print(name: string, { violations, recoveries, counts }: Report): void {
  const summary = (times: number[]): object => {
    const sorted = times.map(Math.round).sort((left, right) => left - right);
    return { faults: sorted.length, 'median ms': sorted[sorted.length >> 1], 'longest ms': sorted.at(-1) };
  };
  const rows = [...Object.entries(recoveries).sort(), ['all', Object.values(recoveries).flat()] as const];
  console.log(`${name}, seed ${seed}:`, counts);
  console.table(Object.fromEntries(rows.map(([kind, times]) => [kind, summary(times)])));
  const broken = Object.entries(violations);
  for (const [promise, ways] of broken) console.log(`${promise}: ${ways.length} violations, such as`, ways.slice(0, 5));
  if (broken.length > 0) process.exitCode = 1;
  else console.log('No violation.');
}
