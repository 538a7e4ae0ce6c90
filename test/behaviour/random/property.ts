import fc from 'fast-check';
import { withCache, withWriteBuffer } from 'keyweave';
import { open, SECRET } from '../harness.ts';
import { audit } from './audit.ts';
import { diceFrom } from './dice.ts';
import { declareModel, randomModel } from './model.ts';
import { collectionStep, deleteAllStep, getStep, lookupStep, queryStep, scanStep } from './read-steps.ts';
import { Reference, show } from './reference.ts';
import { batchStep, lostReplyStep, raceStep, writeStep } from './write-steps.ts';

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
  [lostReplyStep, 3],
  [collectionStep, 2],
  [getStep, 2],
  [tick, 2],
  [deleteAllStep, 1],
  [lookupStep, 1],
  [scanStep, 1],
];
const STEPS = WEIGHTS.flatMap(([step, weight]) => Array(weight).fill(step));

const SECRETS = [SECRET, `${SECRET}, after a rotation`];
const WRAPPERS = [
  (engine) => withWriteBuffer(engine, { unitsPerSecond: 1e6 }),
  (engine) => withCache(engine, { ttlMs: 3_600_000 }),
];

async function run(target, dice) {
  const model = randomModel(dice, target);
  const reference = new Reference(START);
  const options = { cursorSecret: SECRET, encryptionKeys: SECRETS, now: () => reference.now };
  const log = [];
  try {
    const engine = dice.some(WRAPPERS, 0, dice.below(3)).reduce((inner, wrap) => wrap(inner), target.engine);
    const declare = (table) => declareModel(table, model);
    const store = await open({ ...target, engine }, declare, { table: model.table, ...options });
    const connect = (handle) => {
      const send = (operation, input, sendOptions) =>
        handle(operation, sendOptions, (changed = input) => store.engine.send(operation, changed, sendOptions), input);
      return store.createDb({ send }, options);
    };
    // Without the item that failed a condition, a client cannot always tell a rival's write from its own fault.
    const racers = target.supports('itemOnConditionFailure') ? 3 : 1;
    const rotated = { ...options, encryptionKeys: SECRETS.toReversed() };
    const rivals = Array.from({ length: racers }, () => store.createDb(store.engine, rotated));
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
        connect,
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
