import type { DbOptions } from '@keyweave/core/client/types';
import type { Engine } from '@keyweave/core/engine/engine';
import { Context } from '../context.ts';
import { MasterKeys } from '../encryption/master-keys.ts';
import { createEngine, type PostgresEngine } from '../engine.ts';
import { type FidelityOptions, readFidelity } from '../fidelity/hardships.ts';
import { Database } from '../storage/database.ts';
import { emptyDatabase } from './shared-database.ts';

export { type TestClock, testClock } from './test-clock.ts';

const contexts: Context[] = [];

/**
 * An engine on an empty database in memory, which no other engine can see. It never keeps a test runner from exiting.
 *
 * @example
 * const client = documentClient(testEngine());
 */
export function testEngine(options: FidelityOptions = {}): PostgresEngine {
  const database = new Database(emptyDatabase);
  const context = new Context(database, {
    clock: options.clock,
    hardships: readFidelity(options),
    masterKeys: new MasterKeys({}, true),
  });
  // Tests seldom close their engines, whose polling would slow each test more than the last.
  for (const earlier of contexts) earlier.background.rest();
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
export async function testDb<Db extends { push(): Promise<unknown> }>(
  createDb: (engine: Engine, options?: DbOptions) => Db,
  { fidelity, seed, partitionBytes, clock, ...options }: DbOptions & FidelityOptions = {},
): Promise<Db> {
  const engine = testEngine({ fidelity, seed, partitionBytes, clock });
  const db = createDb(engine, { ...(clock && { now: () => clock.now() }), ...options });
  await db.push();
  return db;
}
