import type { Database } from './database.ts';
import { binary } from './parameters.ts';
import { type Call, statement } from './round-trip.ts';
import type { RowPosition } from './rows.ts';

// A purge ends all other work on its keyspace.
const ADD = statement(`
  with ended as (delete from keyweave.jobs where keyspace = $1 and $2 = 'purge')
  insert into keyweave.jobs (keyspace, kind, table_name) values ($1, $2, $3)`);
const FINISH = statement('delete from keyweave.jobs where keyspace = $1 and kind = $2');
const LIST = statement(`
  select keyspace, kind, table_name, encode(uuid_send(partition), 'hex'), encode(sort, 'hex')
  from keyweave.jobs order by kind, keyspace limit 16`);
const ADVANCE = statement(`
  update keyweave.jobs set partition = $3, sort = $4
  where keyspace = $1 and kind = $2 and (partition, sort) < ($3, $4)`);
const PURGE = statement('select keyweave.purge_rows($1, 2000)');

/** Work that outlasts a request: filling a new index, or deleting the rows of a dropped table or index. */
export interface Job {
  readonly keyspace: number;
  readonly kind: 'backfill' | 'purge';
  readonly tableName: string;
  readonly position: RowPosition;
}

export function addJob(kind: Job['kind'], keyspace: number, tableName: string): Call {
  return [ADD, `${keyspace}`, kind, tableName];
}

export function finishJob(kind: Job['kind'], keyspace: number): Call {
  return [FINISH, `${keyspace}`, kind];
}

function fromHex(hex: string | null | undefined): string {
  return Buffer.from(hex as string, 'hex').toString('latin1');
}

export class JobStore {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  /** The next few jobs, backfills first. */
  async pending(): Promise<Job[]> {
    return (await this.#database.rows(LIST)).map(([keyspace, kind, tableName, partition, sort]) => ({
      keyspace: Number(keyspace),
      kind: kind as Job['kind'],
      tableName: tableName as string,
      position: { partition: fromHex(partition), sort: fromHex(sort) },
    }));
  }

  /** Never moves a job backwards, so processes that work on the same one do no harm. */
  async advance(job: Job, { partition, sort }: RowPosition): Promise<void> {
    await this.#database.rows(ADVANCE, `${job.keyspace}`, job.kind, binary(partition), binary(sort));
  }

  /** Deletes the keyspace's next rows, and with the last of them its job. */
  async purgeSome(keyspace: number): Promise<void> {
    await this.#database.rows(PURGE, `${keyspace}`);
  }
}
