import type { DbOptions } from '@keyweave/core/client/types';
import type { Engine } from '@keyweave/core/engine/engine';
import { Context } from '../context.ts';
import { MasterKeys } from '../encryption/master-keys.ts';
import { createEngine, type PostgresEngine } from '../engine.ts';
import { type FidelityOptions, readFidelity } from '../fidelity/hardships.ts';
import { Database } from '../storage/database.ts';
import { openPushed, type Pushable } from './replayed-push.ts';
import { emptyDatabase } from './shared-database.ts';

export { type TestClock, testClock } from './test-clock.ts';

/** Most tests are over by then, and so never pay for background work. */
const SHORT_TEST_MILLISECONDS = 100;

const contexts: Context[] = [];

function rest({ accounts, background }: Context): Promise<void> {
  accounts.bookkeeper.rest();
  return background.rest();
}

/**
 * An engine on an empty database in memory, which no other engine can see. It never keeps a test runner from exiting.
 *
 * @example
 * const client = documentClient(testEngine());
 */
export function testEngine(options: FidelityOptions = {}): PostgresEngine {
  // Tests seldom close their engines, and a database must be swapped in for each query that one of them sends.
  const rested = Promise.all(contexts.map(rest));
  const database = new Database(() => rested.then(emptyDatabase));
  const context = new Context(database, {
    clock: options.clock,
    hardships: readFidelity(options),
    masterKeys: new MasterKeys({}, true),
  });
  context.background.postpone(SHORT_TEST_MILLISECONDS);
  contexts.push(context);
  return createEngine(database, 'a test database in memory', context);
}

/**
 * A client on a `testEngine`, with the model's tables created.
 *
 * @example
 * test('ships an order', async () => {
 *   const db = await testDb(createDb);
 * });
 */
export async function testDb<Db extends Pushable>(
  createDb: (engine: Engine, options?: DbOptions) => Db,
  { fidelity, seed, partitionBytes, clock, ...options }: DbOptions & FidelityOptions = {},
): Promise<Db> {
  const engine = testEngine({ fidelity, seed, partitionBytes, clock });
  const open = (under: Engine): Db => createDb(under, { ...(clock && { now: () => clock.now() }), ...options });
  if (fidelity === undefined) return openPushed(engine, open);
  // With AWS's hardships, the time and the capacity that a push takes are part of what a test sees.
  const db = open(engine);
  await db.push();
  return db;
}
