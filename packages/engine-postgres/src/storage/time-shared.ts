import type pg from 'pg';
import type { Connections } from './connections.ts';
import { migrate } from './migrate.ts';

// Creating a database, or even a schema, is too slow to do for each test. So databases take turns in one schema: the rows
// of the one that leaves are parked, and those of the next are put back. Items stay, as no keyspace is used twice.
const INSTALL = `
create schema turns;
create table turns.parked (owner integer not null, source name not null, content jsonb not null);
create index on turns.parked (owner);

-- The function is written out for the tables that exist, so that its statements are planned once.
do $install$ begin
  execute format($function$
    create function turns.change(turn_from integer, turn_to integer) returns void language plpgsql as $$
    begin
      %s
      delete from turns.parked where (owner = turn_to and turn_to > 0) or owner < 0;
    end $$ $function$, (
    select string_agg(format($swap$
      with gone as (delete from keyweave.%1$I returning *)
        insert into turns.parked select turn_from, %1$L, to_jsonb(gone) from gone;
      insert into keyweave.%1$I overriding system value
        select back.* from turns.parked p, jsonb_populate_record(null::keyweave.%1$I, p.content) back
        where p.owner = turn_to and p.source = %1$L;$swap$, relname), '')
    from pg_class
    where relnamespace = 'keyweave'::regnamespace and relkind = 'r' and relname not in ('items', 'migrations')));
end $install$;

alter function turns.change set plan_cache_mode = force_generic_plan`;

/** Owns the rows that a new database starts with, which stay parked. */
const PRISTINE = 0;
/** Owns rows that are to be thrown away. */
const NOBODY = -1;

/** Any number of separate databases on one connection. */
export class TimeShared {
  readonly #connections: Connections;
  readonly #open = new Set<number>();
  #closed: number[] = [];
  #lastId = PRISTINE;
  #resident = PRISTINE;

  private constructor(connections: Connections) {
    this.#connections = connections;
  }

  /** `connections` has a pool of one, on an empty database. */
  static async install(connections: Connections): Promise<TimeShared> {
    const client = await connections.pool.connect();
    try {
      await migrate(client);
      await client.query(INSTALL);
    } finally {
      client.release();
    }
    return new TimeShared(connections);
  }

  /** A new, empty database. Closing it discards its data. */
  database(): Connections {
    const id = ++this.#lastId;
    this.#open.add(id);
    let parkedAs = PRISTINE;
    const connect = async (): Promise<pg.PoolClient> => {
      const client = await this.#connections.pool.connect();
      try {
        if (this.#resident !== id) await this.#enter(client, id, parkedAs);
      } catch (error) {
        client.release(true);
        throw error;
      }
      parkedAs = id;
      return client;
    };
    const close = async (): Promise<void> => {
      this.#open.delete(id);
      this.#closed.push(id);
    };
    return { ...this.#connections, pool: { connect } as pg.Pool, close, isMigrated: true };
  }

  close(): Promise<void> {
    return this.#connections.close();
  }

  async #enter(client: pg.PoolClient, id: number, parkedAs: number): Promise<void> {
    const closed = this.#closed;
    this.#closed = [];
    const leaving = closed.includes(this.#resident) ? NOBODY : this.#resident;
    const isAlone = parkedAs === PRISTINE && this.#open.size === 1;
    await client.query(`
      delete from turns.parked where owner = any ('{${closed}}');
      ${isAlone ? 'delete from keyweave.items;' : ''}
      select turns.change(${leaving}, ${parkedAs})`);
    this.#resident = id;
  }
}
