import type { Database } from './database.ts';
import { binary, parseBinary } from './parameters.ts';
import { type Call, type Columns, statement } from './round-trip.ts';
import type { RowPosition } from './rows.ts';

// A purge ends all other work on its keyspace.
const ADD = statement(`
  with ended as (delete from keyweave.jobs where keyspace = $1 and $2 = 'purge'),
    uncounted as (delete from keyweave.usage where keyspace = $1 and $2 = 'purge')
  insert into keyweave.jobs (keyspace, kind, table_name) values ($1, $2, $3)`);
const FINISH = statement('delete from keyweave.jobs where keyspace = $1 and kind = $2');
const JOBS =
  "select keyspace, kind, table_name, encode(uuid_send(partition), 'hex'), encode(sort, 'hex') from keyweave.jobs";
const LIST = statement(`${JOBS} order by kind, keyspace`);
const FIND = statement(`${JOBS} where keyspace = $1 and kind = $2`);
const ADVANCE = statement(`
  update keyweave.jobs set partition = $3, sort = $4
  where keyspace = $1 and kind = $2 and (partition, sort) < ($3, $4)`);
const PURGE = statement('select keyweave.purge_rows($1, 2000)');

/** Work that outlasts a request: filling a new index, counting rows, deleting expired items, or the rows of a dropped table or index. */
export interface Job {
  readonly keyspace: number;
  readonly kind: 'backfill' | 'convert' | 'convert-log' | 'count' | 'expire' | 'purge';
  readonly tableName: string;
  readonly position: RowPosition;
}

export function addJob(kind: Job['kind'], keyspace: number, tableName: string): Call {
  return [ADD, `${keyspace}`, kind, tableName];
}

export function finishJob(kind: Job['kind'], keyspace: number): Call {
  return [FINISH, `${keyspace}`, kind];
}

/** Never moves a job backwards, so processes that work on the same one do no harm. */
export function advanceJob({ keyspace, kind }: Job, { partition, sort }: RowPosition): Call {
  return [ADVANCE, `${keyspace}`, kind, binary(partition), binary(sort)];
}

function parseJob([keyspace, kind, tableName, partition, sort]: Columns): Job {
  return {
    keyspace: Number(keyspace),
    kind: kind as Job['kind'],
    tableName: tableName as string,
    position: { partition: parseBinary(partition), sort: parseBinary(sort) },
  };
}

export class JobStore {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  async pending(): Promise<Job[]> {
    return (await this.#database.rows(LIST)).map(parseJob);
  }

  async find(kind: Job['kind'], keyspace: number): Promise<Job | undefined> {
    return (await this.#database.rows(FIND, `${keyspace}`, kind)).map(parseJob)[0];
  }

  async finish(kind: Job['kind'], keyspace: number): Promise<void> {
    await this.#database.run([finishJob(kind, keyspace)]);
  }

  async advance(job: Job, position: RowPosition): Promise<void> {
    await this.#database.run([advanceJob(job, position)]);
  }

  /** Deletes the keyspace's next rows, and with the last of them its job. */
  async purgeSome(keyspace: number): Promise<void> {
    await this.#database.rows(PURGE, `${keyspace}`);
  }
}
