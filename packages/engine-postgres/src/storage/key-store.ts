import type { Database } from './database.ts';
import { type Columns, statement } from './round-trip.ts';

const KEYS = 'select id, requested, master, wrapped from keyweave.data_keys';
const FIND = statement(`${KEYS} where id = $1`);
const LIST = statement(`${KEYS} order by id`);
const NEXT_ID = statement("select nextval('keyweave.ids')");
const SAVE = statement(`
  insert into keyweave.data_keys values ($1, nullif($2, ''), $3, $4)
  on conflict (id) do update set requested = excluded.requested, master = excluded.master, wrapped = excluded.wrapped`);

/** A data key, wrapped by a master key. */
export interface KeyRecord {
  readonly id: number;
  /** The name by which its table asked for the master key, if it did. */
  readonly requested: string | undefined;
  readonly master: string;
  readonly wrapped: Buffer;
}

function parseKey([id, requested, master, wrapped]: Columns): KeyRecord {
  return {
    id: Number(id),
    requested: requested ?? undefined,
    master: master as string,
    wrapped: Buffer.from(wrapped as string, 'base64'),
  };
}

export class KeyStore {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  async newId(): Promise<number> {
    return Number((await this.#database.rows(NEXT_ID))[0]?.[0]);
  }

  async find(id: number): Promise<KeyRecord | undefined> {
    return (await this.#database.rows(FIND, `${id}`)).map(parseKey)[0];
  }

  async all(): Promise<KeyRecord[]> {
    return (await this.#database.rows(LIST)).map(parseKey);
  }

  /** Durable before it resolves, and all or none. */
  async save(records: readonly KeyRecord[]): Promise<void> {
    await this.#database.commitThenRun(
      records.map(({ id, requested = '', master, wrapped }) => [
        SAVE,
        `${id}`,
        requested,
        master,
        wrapped.toString('base64'),
      ]),
      [],
    );
  }
}
