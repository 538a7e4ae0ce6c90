import { KeyweaveError } from '@keyweave/core/errors';
import type { Database } from './database.ts';
import { binary, parseBinary } from './parameters.ts';
import { type Call, type Columns, statement } from './round-trip.ts';
import { parseRows, readRowsCall } from './row-statements.ts';
import { type Row, type RowAddress, type RowPosition, StaleTable } from './rows.ts';

const COPIES = 'select id, kind, arn, table_name, created_at, revision, state, place from keyweave.copies';

const ADD = statement(`
  insert into keyweave.copies (id, kind, arn, table_name, created_at, revision, state, reads, due_at, token, place)
  values ($1, $2, $3, $4, $5, 0, $6, nullif($7, '')::integer, nullif($8, '')::bigint, nullif($9, ''), nullif($10, ''))`);
const ADVANCE = statement("select keyweave.advance_copy($1, $2, $3, nullif($4, '')::integer, nullif($5, '')::bigint)");
const REQUIRE_COPY = statement('select keyweave.require_copy($1)');
const REQUIRE_TABLE = statement('select keyweave.require_table($1)');
const REMOVE = statement('delete from keyweave.copies where id = $1');
export const COPY_BY_ID = statement(`${COPIES} where id = $1`);
const BY_ARN = statement(`${COPIES} where kind = $1 and arn = $2`);
const BY_TOKEN = statement(`${COPIES} where kind = $1 and token = $2`);
const FORGET_TOKEN = statement('update keyweave.copies set token = null where id = $1');
const LIST = statement(`
  ${COPIES} where kind = $1 and $2 in ('', table_name) and arn > $3 and created_at >= $4 and created_at < $5
  order by arn limit $6`);
const DUE = statement('select id, reads, place from keyweave.copies where due_at is not null');
const READERS = statement('select from keyweave.copies where reads = $1 limit 1');
export const READ_KEYSPACE = statement('select * from keyweave.read_keyspace($1, $2, $3, $4, $5)');

/** What the migration's functions raise when another process has got there first. */
const OVERTAKEN = 'another process has changed this';

export type CopyKind = 'backup' | 'restore' | 'import' | 'export';

/** A backup, restore, import or export. Its id is also a keyspace. */
export interface CopyRecord<State> {
  readonly id: number;
  readonly kind: CopyKind;
  readonly arn: string;
  readonly tableName: string;
  /** Epoch milliseconds. */
  readonly createdAt: number;
  /** Rises with each change. */
  readonly revision: number;
  readonly state: State;
  /** Names where the files of an import or export are. */
  readonly place?: string | undefined;
}

/** What background work needs to know of a copy without its state. */
export interface CopyNeeds {
  /** A keyspace that must not be purged yet. */
  readonly reads: number | undefined;
  /** When there is next something to do, in epoch milliseconds. */
  readonly dueAt: number | undefined;
}

export interface CopyQuery {
  readonly kind: CopyKind;
  readonly tableName: string | undefined;
  readonly afterArn: string | undefined;
  /** Bounds on `createdAt`, of which the second is excluded. */
  readonly from?: number | undefined;
  readonly to?: number | undefined;
  readonly limit: number;
}

export interface PlacedRow extends Row, RowPosition {}

/** `token` is the request's own. */
export function addCopy(copy: Omit<CopyRecord<object>, 'revision'>, { reads, dueAt }: CopyNeeds, token = ''): Call {
  const { id, kind, arn, tableName, createdAt, state, place = '' } = copy;
  const needs = [`${reads ?? ''}`, `${dueAt ?? ''}`];
  return [ADD, `${id}`, kind, arn, tableName, `${createdAt}`, JSON.stringify(state), ...needs, token, place];
}

/** Fails its transaction unless the copy is still as it was read. So each step is committed once, whoever else tries it. */
export function advanceCopy({ id, revision }: CopyRecord<object>, state: object, { reads, dueAt }: CopyNeeds): Call {
  return [ADVANCE, `${id}`, `${revision}`, JSON.stringify(state), `${reads ?? ''}`, `${dueAt ?? ''}`];
}

/** Fails its transaction if the copy is gone, and keeps it until the commit. */
export function requireCopy(id: number): Call {
  return [REQUIRE_COPY, `${id}`];
}

/** The same for a table. */
export function requireTable(id: number): Call {
  return [REQUIRE_TABLE, `${id}`];
}

export function removeCopy(id: number): Call {
  return [REMOVE, `${id}`];
}

export class CopyStore<State> {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  async byId(id: number): Promise<CopyRecord<State> | undefined> {
    return (await this.#select(COPY_BY_ID, `${id}`))[0];
  }

  async byArn(kind: CopyKind, arn: string): Promise<CopyRecord<State> | undefined> {
    return (await this.#select(BY_ARN, kind, arn))[0];
  }

  async byToken(kind: CopyKind, token: string): Promise<CopyRecord<State> | undefined> {
    return (await this.#select(BY_TOKEN, kind, token))[0];
  }

  async forgetToken(id: number): Promise<void> {
    await this.#database.rows(FORGET_TOKEN, `${id}`);
  }

  /** In the order of their ARNs: by table, then by time. */
  list({
    kind,
    tableName = '',
    afterArn = '',
    from = 0,
    to = Infinity,
    limit,
  }: CopyQuery): Promise<CopyRecord<State>[]> {
    const bounds = [from, to].map((time) => `${Math.round(Math.max(0, Math.min(time, Number.MAX_SAFE_INTEGER)))}`);
    return this.#select(LIST, kind, tableName, afterArn, ...bounds, `${limit}`);
  }

  /** The copies with work ahead. */
  async unfinished(): Promise<{ id: number; reading: boolean; place: string | undefined }[]> {
    const rows = await this.#database.rows(DUE);
    return rows.map(([id, reads, place]) => ({ id: Number(id), reading: reads !== null, place: place ?? undefined }));
  }

  async isBeingRead(keyspace: number): Promise<boolean> {
    return (await this.#database.rows(READERS, `${keyspace}`)).length > 0;
  }

  /** One transaction, which `advanceCopy` makes safe to repeat. Rejects with `StaleTable` if that or a `require` fails. */
  async commit(calls: readonly Call[]): Promise<void> {
    try {
      await this.#database.commitThenRun(calls, []);
    } catch (error) {
      throw error instanceof KeyweaveError && error.message.includes(OVERTAKEN) ? new StaleTable() : error;
    }
  }

  /** The next rows of a keyspace, whether or not a table has it. The row that reaches `maxBytes` is the last. */
  async page(keyspace: number, from: RowPosition, maxRows: number, maxBytes: number): Promise<PlacedRow[]> {
    const bounds = [binary(from.partition), binary(from.sort), `${maxRows}`, `${maxBytes}`];
    return (await this.#database.rows(READ_KEYSPACE, `${keyspace}`, ...bounds)).map(([position, size, text]) => {
      const bytes = parseBinary(position);
      return { partition: bytes.slice(0, 16), sort: bytes.slice(16), size: Number(size), text: text as string };
    });
  }

  async rows(addresses: readonly RowAddress[]): Promise<(Row | undefined)[]> {
    return parseRows(await this.#database.rows(...readRowsCall(addresses)), addresses.length);
  }

  async #select(...call: Call): Promise<CopyRecord<State>[]> {
    return (await this.#database.rows(...call)).map(
      ([id, kind, arn, tableName, createdAt, revision, state, place]: Columns) => ({
        id: Number(id),
        kind: kind as CopyKind,
        arn: arn as string,
        tableName: tableName as string,
        createdAt: Number(createdAt),
        revision: Number(revision),
        state: JSON.parse(state as string),
        place: place ?? undefined,
      }),
    );
  }
}
