import type { Database } from './database.ts';
import { type Call, type Columns, rowsAt, statement } from './round-trip.ts';
import { StaleTable, type TableVersion } from './rows.ts';

const NEXT_IDS = statement("select nextval('keyweave.ids') from generate_series(1, $1::integer)");
const FIND = statement('select id, version, definition from keyweave.tables where name = $1');
const LIST = statement('select name from keyweave.tables where name > $1 order by name limit $2');
const LOCK = statement('select keyweave.lock_table($1)');
const LOCK_NAME = statement('select keyweave.lock_table(0)');
const IS_LIVE = statement('select from keyweave.tables where version = $1');
const INSERT = statement('insert into keyweave.tables (name, id, version, definition) values ($1, $2, $2, $3)');
const UPDATE = statement("update keyweave.tables set version = nextval('keyweave.ids'), definition = $2 where id = $1");
const DELETE = statement('delete from keyweave.tables where id = $1');

export interface TableRecord extends TableVersion {
  readonly definition: string;
}

export interface TableChange {
  readonly table: TableVersion;
  readonly definition: string;
}

/** The second call gives a row if the table is unchanged. */
function lockIfLive({ id, version }: TableVersion): Call[] {
  return [
    [LOCK, `${id}`],
    [IS_LIVE, `${version}`],
  ];
}

/** The tables' definitions. */
export class TableStore {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  async newKeyspaces(count: number): Promise<number[]> {
    return (await this.#database.rows(NEXT_IDS, `${count}`)).map(([id]) => Number(id));
  }

  async find(name: string): Promise<TableRecord | undefined> {
    const [found] = await this.#database.rows(FIND, name);
    return found && { id: Number(found[0]), version: Number(found[1]), definition: found[2] as string };
  }

  async names(after: string, limit: number): Promise<string[]> {
    return (await this.#database.rows(LIST, after, `${limit}`)).map(([name]: Columns) => name as string);
  }

  /** Returns false if the name is taken. `change`, to another table, is committed with it as by `replace`. */
  create(
    name: string,
    id: number,
    definition: string,
    jobs: readonly Call[] = [],
    change?: TableChange,
  ): Promise<boolean> {
    const reads: Call[] = [[LOCK_NAME], [FIND, name], ...(change ? lockIfLive(change.table) : [])];
    const changes: Call[] = change ? [[UPDATE, `${change.table.id}`, change.definition]] : [];
    return this.#database.transact(reads, (results) => {
      if (change && rowsAt(results, -1).length === 0) throw new StaleTable();
      const free = rowsAt(results, 1).length === 0;
      return { writes: free ? [[INSERT, name, `${id}`, definition], ...changes, ...jobs] : [], result: free };
    });
  }

  /** `jobs` are committed with the change. */
  replace(table: TableVersion, definition: string, jobs: readonly Call[]): Promise<void> {
    return this.#change(table, [[UPDATE, `${table.id}`, definition], ...jobs]);
  }

  remove(table: TableVersion, jobs: readonly Call[]): Promise<void> {
    return this.#change(table, [[DELETE, `${table.id}`], ...jobs]);
  }

  /** The exclusive lock waits for the batches in flight, so no write planned on the old definition commits afterwards. */
  #change(table: TableVersion, writes: readonly Call[]): Promise<void> {
    return this.#database.transact(lockIfLive(table), (results) => {
      if (rowsAt(results, 1).length === 0) throw new StaleTable();
      return { writes, result: undefined };
    });
  }
}
