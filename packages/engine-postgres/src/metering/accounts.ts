import type { Context } from '../context.ts';
import type { Index, Table } from '../tables/table.ts';
import { Account } from './account.ts';
import { Bookkeeper } from './bookkeeper.ts';

/** A table's account, and those of its global indexes. */
export interface TableAccounts {
  readonly version: number;
  readonly own: Account;
  readonly global: readonly Account[];
  /** Whether any request to it can be throttled. */
  readonly isLimited: boolean;
}

/** The accounts of the tables that this process has used. */
export class Accounts {
  readonly bookkeeper: Bookkeeper;
  readonly #tables = new Map<number, TableAccounts>();

  constructor(readonly context: Context) {
    this.bookkeeper = new Bookkeeper(context, this);
  }

  ofTable(table: Table): TableAccounts {
    const known = this.#tables.get(table.id);
    // A request that was planned on an older version may finish after one on a newer.
    return known !== undefined && known.version >= table.version ? known : this.#configure(table, known);
  }

  /** Nothing for an index that has just been dropped. A local index uses its table's capacity. */
  of(table: Table, index: Index | undefined): Account | undefined {
    const { own, global } = this.ofTable(table);
    return index === undefined || index.local ? own : global.find((account) => account.keyspace === index.keyspace);
  }

  all(): Account[] {
    return [...this.#tables.values()].flatMap(({ own, global }) => [own, ...global]);
  }

  forget(tableId: number): void {
    this.#tables.delete(tableId);
  }

  #configure(table: Table, known: TableAccounts | undefined): TableAccounts {
    const { clock, hardships } = this.context;
    const configured = (index: Index | undefined): Account => {
      const account =
        (index ? known?.global.find(({ keyspace }) => keyspace === index.keyspace) : known?.own) ??
        new Account(table, index);
      account.configure(table, index, hardships !== undefined, clock.now());
      return account;
    };
    const own = configured(undefined);
    const global = table.indexes.filter((index) => !index.local).map(configured);
    const isLimited = [own, ...global].some(({ limits }) => limits.read ?? limits.write);
    const accounts = { version: table.version, own, global, isLimited };
    this.#tables.set(table.id, accounts);
    return accounts;
  }
}
