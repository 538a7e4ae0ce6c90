import fc from 'fast-check';
import { open, SECRET } from '../harness.ts';
import { audit } from './audit.ts';
import { diceFrom } from './dice.ts';
import { declareModel, randomModel } from './model.ts';
import { collectionStep, deleteAllStep, getStep, queryStep } from './read-steps.ts';
import { Reference, show } from './reference.ts';
import { batchStep, raceStep, writeStep } from './write-steps.ts';

const STEPS_IN_A_RUN = 60;
// Far enough ahead that no engine's own clock deletes an item.
const START = Date.parse('2100-01-01T00:00:00.998Z');

function tick({ reference, note }) {
  note('tick', ++reference.now);
}

const WEIGHTS = [
  [writeStep, 14],
  [queryStep, 10],
  [raceStep, 4],
  [batchStep, 3],
  [collectionStep, 2],
  [getStep, 2],
  [tick, 2],
  [deleteAllStep, 1],
];
const STEPS = WEIGHTS.flatMap(([step, weight]) => Array(weight).fill(step));

async function run(target, dice) {
  const model = randomModel(dice, target);
  const reference = new Reference(START);
  const options = { cursorSecret: SECRET, encryptionKeys: SECRET, now: () => reference.now };
  const log = [];
  try {
    const store = await open(target, (table) => declareModel(table, model), { table: { tenant: 't' }, ...options });
    // Without the item that failed a condition, a client cannot always tell a rival's write from its own fault.
    const racers = target.supports('itemOnConditionFailure') ? 3 : 1;
    const rivals = Array.from({ length: racers }, () => store.createDb(store.engine, options));
    for (let n = 0; n < STEPS_IN_A_RUN; n++) {
      const entity = dice.pick(model.entities);
      const note = (what, detail) => log.push(`${entity.name} ${what} ${show(detail)}`);
      await (n < 3 ? batchStep : dice.pick(STEPS))({
        dice,
        target,
        model,
        entity,
        reference,
        db: store.db,
        rivals,
        note,
      });
    }
    await audit(store, model, reference);
  } catch (error) {
    throw new Error(`${error.message}\n\nThe last steps:\n${log.slice(-3).join('\n')}\n\nThe model:\n${show(model)}`, {
      cause: error,
    });
  }
}

export function randomCases(target) {
  const numRuns = Number(process.env.KEYWEAVE_TEST_RUNS ?? (target.name === 'server' ? 30 : 5));
  const seed = Number(process.env.KEYWEAVE_TEST_SEED ?? target.name.length);
  const property = fc.asyncProperty(fc.noBias(fc.integer()), (seed) => run(target, diceFrom(seed)));
  test(
    'random operations on random models do what a plain reference does',
    () => fc.assert(property, { seed, numRuns, endOnFailure: true }),
    120_000 + numRuns * 10_000,
  );
}
