import type { Database } from './database.ts';
import { intArray } from './parameters.ts';
import { statement } from './round-trip.ts';

const USAGE = statement(`
  select space, items, bytes, due
  from unnest($1::integer[]) as space, keyweave.usage_of(space, 10000, interval '10 minutes')`);
const REQUEST_COUNTS = statement(`
  insert into keyweave.jobs (keyspace, kind, table_name) select unnest($1::integer[]), 'count', $2 on conflict do nothing`);
const COUNT = statement('select keyweave.count_rows($1, 10000)');

export interface Usage {
  readonly items: number;
  readonly bytes: number;
  /** Whether the keyspace is too large to count on the spot, and its last count is old. */
  readonly due: boolean;
}

/** How much each keyspace holds. It is counted when somebody asks, so that writes pay nothing for it. */
export class UsageStore {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  async of(keyspaces: readonly number[]): Promise<Map<number, Usage>> {
    const rows = await this.#database.rows(USAGE, intArray(keyspaces));
    return new Map(
      rows.map(([space, items, bytes, due]) => [
        Number(space),
        { items: Number(items), bytes: Number(bytes), due: due === 't' },
      ]),
    );
  }

  async requestCounts(keyspaces: readonly number[], tableName: string): Promise<void> {
    await this.#database.rows(REQUEST_COUNTS, intArray(keyspaces), tableName);
  }

  /** Counts the keyspace's next rows, and with the last of them ends its job. */
  async countSome(keyspace: number): Promise<void> {
    await this.#database.rows(COUNT, `${keyspace}`);
  }
}
