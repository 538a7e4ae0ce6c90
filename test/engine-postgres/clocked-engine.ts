import { Context } from '@keyweave/engine-postgres/context';
import { createEngine } from '@keyweave/engine-postgres/engine';
import { locate } from '@keyweave/engine-postgres/location';
import { readRegions } from '@keyweave/engine-postgres/regions';
import { Database } from '@keyweave/engine-postgres/storage/database';
import { createTestDatabase, type TestDatabase } from '../support/postgres-server.ts';

export const HOUR = 3600 * 1000;

/** An engine whose clock runs on from wherever `advance` puts it. */
export function clockedEngine(url, regionOptions = {}) {
  let offset = 0;
  const clock = { now: () => Date.now() + offset };
  const database = new Database(locate({ url }).connect);
  const context = new Context(database, { clock, ...readRegions(regionOptions) });
  return {
    url,
    context,
    engine: createEngine(database, url, context),
    now: clock.now,
    advance(milliseconds) {
      offset += milliseconds;
      context.background.wake();
    },
  };
}

/** One for the enclosing suite, on a database of its own. */
export function useClockedEngine() {
  const state = {};
  let database: TestDatabase;
  beforeAll(async () => {
    database = await createTestDatabase();
    Object.assign(state, clockedEngine(database.url));
  });
  afterAll(async () => {
    await state.engine.close();
    await database.drop();
  });
  return state;
}
