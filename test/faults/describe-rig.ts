import { findBinaries } from '../support/find-server.ts';
import { exercise } from './exercise.ts';
import { Workspace } from './workspace.ts';

/** Each wait within has its own deadline, which names what did not happen. */
export const LIMIT = 900_000;

/** The harness reads /proc. */
export const isLinux = process.platform === 'linux';
export const hasPostgres = isLinux && findBinaries() !== undefined;

/** `describe` with a rig that is started once. Where it cannot be, it is skipped, except in CI. */
export function describeRig(name, canRun, start, body) {
  (canRun || process.env.CI ? describe : describe.skip)(name, () => {
    const rig = {};
    let workspace: Workspace;
    beforeAll(async () => {
      workspace = new Workspace(process.env.KEYWEAVE_TEST_BUILD);
      Object.assign(rig, await start(workspace));
      if (rig.leftOut) console.warn(rig.leftOut);
    }, LIMIT);
    afterAll(() => workspace.close());
    body(rig);
  });
}

/** Inflicts one fault of each kind, or of each that matches. */
export async function expectSurvival(rig, kinds = /./) {
  const faults = Object.fromEntries(Object.entries(rig.faults).filter(([kind]) => kinds.test(kind)));
  const { violations, recoveries, counts } = await exercise(
    { ...rig, faults },
    { seed: Number(process.env.KEYWEAVE_TEST_SEED ?? 1) },
  );
  expect(violations).toEqual({});
  expect(Object.keys(recoveries)).not.toHaveLength(0);
  return counts;
}
