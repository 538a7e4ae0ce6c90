import type { DbOptions } from '@keyweave/core/client/types';
import type { Engine } from '@keyweave/core/engine/engine';
import { createEngine, type PostgresEngine } from '../engine.ts';
import { Database } from '../storage/database.ts';
import { emptyDatabase } from './shared-database.ts';

/**
 * An engine on an empty database in memory, which no other engine can see. It never keeps a test runner from exiting.
 *
 * @example
 * const client = documentClient(testEngine());
 */
export function testEngine(): PostgresEngine {
  return createEngine(new Database(emptyDatabase), 'a test database in memory');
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
  options?: DbOptions,
): Promise<Db> {
  const db = createDb(testEngine(), options);
  await db.push();
  return db;
}
