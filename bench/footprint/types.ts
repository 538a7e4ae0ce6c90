import assert from 'node:assert/strict';
import { tool } from '../../test/support/project.ts';
import { againstTarget, table, versionOf } from '../report.ts';
import { electroDbApp, type Files, keyweaveApp } from './apps.ts';
import { inProject } from './in-project.ts';

const ENTITIES = 50;
const TSCONFIG = {
  compilerOptions: { strict: true, skipLibCheck: true, noEmit: true, module: 'nodenext', types: ['node'] },
  files: ['model.ts', 'calls.ts'],
};

function instantiations(files: Files): Promise<number> {
  return inProject({ ...files, 'tsconfig.json': JSON.stringify(TSCONFIG) }, async (project) => {
    // Each of several checkers would instantiate shared types again.
    const output = await project.run(tool('tsc', '--extendedDiagnostics', '--singleThreaded'));
    return Number(/^Instantiations: +(\d+)/m.exec(output)?.[1] ?? assert.fail(output));
  });
}

export async function run(): Promise<string> {
  const ours = await instantiations(keyweaveApp(ENTITIES));
  const theirs = await instantiations(electroDbApp(ENTITIES));
  const counts = [ours, theirs].map((count) => count.toLocaleString('en-US'));
  return table(
    [
      `Types of ${ENTITIES} entities`,
      'Keyweave',
      `ElectroDB ${versionOf('electrodb')}`,
      'ElectroDB over Keyweave',
      'Target',
    ],
    [
      [
        `Instantiations, TypeScript ${versionOf('typescript')}`,
        ...counts,
        ...againstTarget(theirs / ours, 'at least', 2.5),
      ],
    ],
  );
}
