import { type DataKey, dataKeyOf, isSealed } from '../encryption/data-key.ts';
import type { Vault } from '../encryption/vault.ts';
import type { Row, TableVersion } from './rows.ts';

/** Opens the rows that a write batch has read, and seals those that it writes. */
export class BatchSeals {
  readonly #vault: Vault;
  readonly #keys = new Map<number, DataKey>();
  /** Why a row could not be opened. It fails only the entries that need it. */
  readonly #faults = new Map<string, unknown>();
  /** By plain text, so that an item, its index entries and its images in the log are sealed once. */
  readonly #sealed = new Map<string, string>();

  constructor(vault: Vault) {
    this.#vault = vault;
  }

  open(id: string, row: Row | undefined): Row | undefined {
    if (row === undefined || !isSealed(row.text)) return row;
    try {
      const text = this.#vault.open(row.text);
      this.#sealed.set(text, row.text);
      return { size: row.size, text };
    } catch (error) {
      this.#faults.set(id, error);
      return undefined;
    }
  }

  /** Throws unless all of an entry's rows were opened, and the keys of its tables are at hand. */
  admit(tables: readonly TableVersion[], ids: () => readonly string[]): void {
    if (this.#faults.size > 0) for (const id of ids()) if (this.#faults.has(id)) throw this.#faults.get(id);
    for (const { sealing } of tables) {
      if (sealing?.dataKey === undefined) continue;
      const key = this.#vault.key(sealing.dataKey);
      for (const keyspace of sealing.keyspaces) this.#keys.set(keyspace, key);
    }
  }

  /** The row as it is to be stored in this keyspace. */
  seal<Given extends Row | undefined>(keyspace: number, row: Given): Given | Row {
    const key = this.#keys.get(keyspace);
    if (key === undefined || row === undefined) return row;
    let text = this.#sealed.get(row.text);
    if (text === undefined || dataKeyOf(text) !== key.id) {
      text = key.seal(row.text);
      this.#sealed.set(row.text, text);
    }
    return { size: row.size, text };
  }
}
