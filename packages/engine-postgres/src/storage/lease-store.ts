import { randomUUID } from 'node:crypto';
import type { Database } from './database.ts';
import { textArray } from './parameters.ts';
import { rowsAt, statement } from './round-trip.ts';

// A lease also lapses with the connection that last renewed it, so the work of a killed process moves on at once.
const TAKE = statement(`
  insert into keyweave.leases as held
  select name, $2, pg_backend_pid(), clock_timestamp() + interval '5 seconds' from unnest($1::text[]) name order by name
  on conflict (name) do update set owner = excluded.owner, backend = excluded.backend, expires_at = excluded.expires_at
  where held.owner = excluded.owner or held.expires_at < clock_timestamp()
    or not exists (select from pg_stat_get_activity(held.backend))
  returning name`);
const RELEASE = statement(`
  delete from keyweave.leases where name in (
    select name from keyweave.leases
    where (owner = $2 or expires_at < clock_timestamp()) and name <> all ($1::text[]) for update skip locked)`);

/** Shares background work out among processes. Leases only spare repeated work: no result depends on them. */
export class LeaseStore {
  readonly #database: Database;
  readonly #owner = randomUUID();

  constructor(database: Database) {
    this.#database = database;
  }

  /** Takes or renews these leases, gives up all others, and returns those now held. */
  async take(names: readonly string[]): Promise<Set<string>> {
    const wanted = textArray(names);
    const results = await this.#database.commitThenRun(
      [
        [TAKE, wanted, this.#owner],
        [RELEASE, wanted, this.#owner],
      ],
      [],
    );
    return new Set(rowsAt(results, 0).map(([name]) => name as string));
  }
}
