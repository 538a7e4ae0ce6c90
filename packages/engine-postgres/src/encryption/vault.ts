// The one place where stored text is sealed and opened. Storage calls it, so everything above sees plain text.
import { randomBytes } from 'node:crypto';
import { KeyweaveError } from '@keyweave/core/errors';
import type { KeyRecord, KeyStore } from '../storage/key-store.ts';
import type { Row } from '../storage/rows.ts';
import { DataKey, dataKeyOf, isSealed, KEY_BYTES } from './data-key.ts';
import type { MasterKeys } from './master-keys.ts';

/** So that requests which keep coming do not each ask the database and KMS again. */
const FAILURE_LIFE = 1000;

/** Thrown where nothing can be awaited, as inside a write batch. `Vault.withKeys` loads the key and tries again. */
export class KeyNotLoaded extends Error {
  constructor(readonly id: number) {
    super(`The data key ${id} has not been loaded.`);
  }
}

/** The data keys that this engine has unwrapped. */
export class Vault {
  readonly #store: KeyStore;
  readonly #masters: MasterKeys;
  readonly #keys = new Map<number, DataKey>();
  readonly #loads = new Map<number, Promise<void>>();

  constructor(store: KeyStore, masters: MasterKeys) {
    this.#store = store;
    this.#masters = masters;
  }

  /** Runs `work`, again whenever it needs a key that has to be loaded. So it must have no effects before that. */
  async withKeys<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    for (;;) {
      try {
        return await work();
      } catch (error) {
        if (!(error instanceof KeyNotLoaded)) throw error;
        await this.load(error.id);
      }
    }
  }

  key(id: number): DataKey {
    const key = this.#keys.get(id);
    if (key === undefined) throw new KeyNotLoaded(id);
    return key;
  }

  /** Plain text is given back as it is. */
  open(text: string): string {
    const id = dataKeyOf(text);
    return id === undefined ? text : this.key(id).open(text);
  }

  openRow(row: Row | undefined): Row | undefined {
    return row !== undefined && isSealed(row.text) ? { size: row.size, text: this.open(row.text) } : row;
  }

  async openAll(texts: readonly string[]): Promise<string[]> {
    for (const id of new Set(texts.map(dataKeyOf))) if (id !== undefined) await this.load(id);
    return texts.map((text) => this.open(text));
  }

  /** The text under this data key, or without one plain. */
  reseal(text: string, id: number | undefined): string {
    if (dataKeyOf(text) === id) return text;
    return id === undefined ? this.open(text) : this.key(id).seal(this.open(text));
  }

  load(id: number): Promise<void> {
    let load = this.#loads.get(id);
    if (load === undefined) {
      load = this.#unwrap(id);
      this.#loads.set(id, load);
      load.catch(() => setTimeout(() => this.#loads.delete(id), FAILURE_LIFE).unref());
    }
    return load;
  }

  async record(id: number): Promise<KeyRecord> {
    const record = Number.isInteger(id) ? await this.#store.find(id) : undefined;
    if (record) return record;
    throw new KeyweaveError('DecryptionFailed', `An encrypted row names the data key ${id}, which the database lacks.`);
  }

  hasMaster(name: string): boolean {
    return this.#masters.has(name);
  }

  /** Makes a data key under the master key of this name, or under the default. */
  async create(requested: string | undefined): Promise<KeyRecord> {
    const record = await this.#wrap(await this.#store.newId(), randomBytes(KEY_BYTES), requested);
    await this.#store.save([record]);
    return record;
  }

  /** Wraps every data key anew, under the master key that is now first. If one cannot be opened, none changes. */
  async rewrapAll(): Promise<KeyRecord[]> {
    const records: KeyRecord[] = [];
    for (const record of await this.#store.all()) {
      const { id, requested } = record;
      const name = requested !== undefined && this.hasMaster(requested) ? requested : undefined;
      records.push(await this.#wrap(id, await this.#masters.unwrap(record), name));
    }
    await this.#store.save(records);
    return records;
  }

  /** KMS can allow wrapping and forbid unwrapping, which must come to light before any data depends on it. */
  async #wrap(id: number, secret: Buffer, requested: string | undefined): Promise<KeyRecord> {
    const record = await this.#masters.wrap(id, secret, requested);
    await this.#masters.unwrap(record);
    return record;
  }

  async #unwrap(id: number): Promise<void> {
    this.#keys.set(id, new DataKey(id, await this.#masters.unwrap(await this.record(id))));
  }
}
