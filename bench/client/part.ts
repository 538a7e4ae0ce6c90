import { type ChildProcess, fork } from 'node:child_process';
import { pathFromRoot, startDynalite, stopProcess } from '../processes.ts';
import { againstTarget, figure, median, table, versionOf } from '../report.ts';
import type { CallName, Mode, Trial } from './runner.ts';

const LIBRARIES = [
  { file: 'keyweave', label: 'Keyweave' },
  { file: 'electrodb', label: `ElectroDB ${versionOf('electrodb')}` },
  { file: 'onetable', label: `OneTable ${versionOf('dynamodb-onetable')}` },
  { file: 'toolbox', label: `DynamoDB-Toolbox ${versionOf('dynamodb-toolbox')}` },
  { file: 'dynamoose', label: `Dynamoose ${versionOf('dynamoose')}` },
];
const MODES: { mode: Mode; title: string; target: number }[] = [
  { mode: 'alone', title: 'The client alone', target: 10 },
  { mode: 'sdk', title: 'The client through the SDK', target: 2 },
];
const CALLS: Record<CallName, string> = { put: 'put', get: 'get', update: 'update', query: 'query of 100' };
const ROUND_MILLISECONDS = 100;
const ROUNDS = 7;

/** CPU time per call: the generated client against four other libraries. */
export async function run(): Promise<string> {
  const store = await startDynalite();
  // Without the path mappings, `keyweave` is the built package.
  const env = { ...process.env, TSX_TSCONFIG_PATH: pathFromRoot('bench/tsconfig.built.json') };
  const runners = LIBRARIES.map(({ file }) =>
    fork(pathFromRoot('bench/client/runner.ts'), [file, store.url], { env, execArgv: ['--import', 'tsx'] }),
  );
  try {
    await Promise.all(runners.map(nextMessage));
    const tables: string[] = [];
    for (const { mode, title, target } of MODES) {
      const rows: string[][] = [];
      for (const [call, label] of Object.entries(CALLS) as [CallName, string][]) {
        const costs = await measure(runners, mode, call);
        const [ours = 0, ...peers] = costs;
        rows.push([label, ...costs.map(figure), ...againstTarget(Math.min(...peers) / ours, 'at least', target)]);
      }
      const libraries = LIBRARIES.map(({ label }) => label);
      tables.push(table([`${title}, µs of CPU`, ...libraries, 'Best peer over Keyweave', 'Target'], rows));
    }
    return tables.join('\n\n');
  } finally {
    await Promise.all([...runners.map(stopProcess), store.stop()]);
  }
}

/** The median cost for each runner. They take turns, so that a slow spell of the machine falls on all. */
async function measure(runners: ChildProcess[], mode: Mode, call: CallName): Promise<number[]> {
  const trial = (runner: ChildProcess): Promise<number> => {
    runner.send({ mode, call, milliseconds: ROUND_MILLISECONDS } satisfies Trial);
    return nextMessage(runner);
  };
  const costs = runners.map((): number[] => []);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, runner] of runners.entries()) costs[index]?.push(await trial(runner));
  }
  return costs.map(median);
}

function nextMessage(runner: ChildProcess): Promise<number> {
  return new Promise((resolve, reject) => {
    const fail = (): void =>
      reject(new Error(`The runner for ${runner.spawnargs.at(-2)} failed; see its error above.`));
    runner.once('exit', fail).once('message', (message: number) => {
      runner.off('exit', fail);
      resolve(message);
    });
  });
}
