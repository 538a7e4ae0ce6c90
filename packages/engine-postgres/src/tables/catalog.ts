import { isServiceError, ServiceError } from '@keyweave/core/engine/service-error';
import { KeyweaveError } from '@keyweave/core/errors';
import { Batcher, type Pending } from '../storage/batcher.ts';
import { StaleTable } from '../storage/rows.ts';
import type { TableStore } from '../storage/table-store.ts';
import { isFilling } from './definition.ts';
import { type Table, tableFromRecord } from './table.ts';

const MAX_ATTEMPTS = 20;

/**
 * The tables, as last seen. Requests are planned on this copy and storage checks its version in the same round trip,
 * so another process's change costs one retry and is never missed.
 */
export class Catalog {
  readonly #store: TableStore;
  readonly #onLoad: (table: Table) => void;
  readonly #tables = new Map<string, Table>();
  // A lookup never joins one that is under way, whose answer may be older than the request.
  readonly #lookups = new Batcher<string, Table | undefined>({
    lanes: 1,
    take: (queue) => queue.splice(0),
    run: (batch) => this.#load(batch),
  });

  constructor(store: TableStore, onLoad: (table: Table) => void) {
    this.#store = store;
    this.#onLoad = onLoad;
  }

  /** The table as it is now in the database. */
  find(name: string): Promise<Table | undefined> {
    return this.#lookups.submit(name);
  }

  /** Like `find`, for operations on the table itself, whose message names a missing one. */
  async require(name: string): Promise<Table> {
    return (await this.find(name)) ?? notFound(`: Table: ${name} not found`);
  }

  /** Spares the next request a retry, after this process has changed the table. */
  forget(name: string): void {
    this.#tables.delete(name);
  }

  /** Runs `work` on the current definitions, again if they change. So `work` may write at most once, as its last step. */
  withTables<Result>(names: readonly string[], work: (tables: Table[]) => Promise<Result>): Promise<Result> {
    return this.withTablesEvenIfFilling(names, (tables) => {
      for (const { name, definition } of tables) {
        if (isFilling(definition))
          notFound(`: The ${definition.loading ? 'table' : 'replica'} ${name} is still being created`);
      }
      return work(tables);
    });
  }

  /** Like `withTables`, which refuses a new replica, restore or import until its items have arrived. */
  async withTablesEvenIfFilling<Result>(
    names: readonly string[],
    work: (tables: Table[]) => Promise<Result>,
  ): Promise<Result> {
    const cached = names.map((name) => this.#tables.get(name));
    let tables = cached.includes(undefined) ? await this.#current(names) : (cached as Table[]);
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      try {
        return await work(tables);
      } catch (error) {
        // A request can also look invalid only because the definition is old, as when it names a new index.
        if (!(error instanceof StaleTable || isServiceError(error, 'ValidationException'))) throw error;
        const planned = tables;
        tables = await this.#current(names);
        if (tables.every((table, position) => table.version === planned[position]?.version)) throw error;
      }
    }
    throw new KeyweaveError('Unavailable', `The definition of ${names.join(', ')} keeps changing. Try again.`);
  }

  withTable<Result>(name: string, work: (table: Table) => Promise<Result>): Promise<Result> {
    return this.withTables([name], (tables) => work(tables[0] as Table));
  }

  #current(names: readonly string[]): Promise<Table[]> {
    return Promise.all(names.map(async (name) => (await this.find(name)) ?? notFound('')));
  }

  async #load(batch: Pending<string, Table | undefined>[]): Promise<void> {
    const found = new Map<string, Table>();
    for (const name of new Set(batch.map(({ request }) => request))) {
      const record = await this.#store.find(name);
      if (record !== undefined) found.set(name, tableFromRecord(name, record));
    }
    for (const { request, resolve } of batch) {
      const table = found.get(request);
      if (table === undefined || isFilling(table.definition)) this.#tables.delete(request);
      else this.#tables.set(request, table);
      resolve(table);
    }
    for (const table of found.values()) this.#onLoad(table);
  }
}

function notFound(detail: string): never {
  throw new ServiceError('ResourceNotFoundException', `Requested resource not found${detail}`);
}
