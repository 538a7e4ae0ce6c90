import { KeyweaveError } from '@keyweave/core/errors';
import type { Clock } from '../clock.ts';
import type { Vault } from '../encryption/vault.ts';
import { Batcher } from './batcher.ts';
import type { Database } from './database.ts';
import { rowId } from './rows.ts';
import { commitBatch, type PendingWrite, type WriteEntry } from './write-batch.ts';

// PostgreSQL's lock table is shared by every process, and by default holds some thousands.
const LANES = 3;
const MAX_LOCKS = 256;
const MAX_ENTRIES = 1024;
const MAX_BYTES = 4 * 1024 * 1024;

/** The one way by which items are written. */
export class Writer {
  readonly #database: Database;
  readonly #clock: Clock;
  readonly #vault: Vault;
  /** Items in batches under way. Later writes to them wait here, in order, and not on a lock in PostgreSQL. */
  readonly #busy = new Set<string>();
  readonly #batcher = new Batcher<PendingWrite['request'], unknown>({
    lanes: LANES,
    enough: 12,
    take: (queue) => this.#take(queue),
    run: (batch) => this.#commit(batch).finally(() => this.#release(batch)),
  });

  constructor(database: Database, clock: Clock, vault: Vault) {
    this.#vault = vault;
    this.#clock = clock;
    this.#database = database;
  }

  /** Resolves once the entry is durably committed. Rejects with `StaleTable` if one of its tables has changed. */
  write<Result>({ tables, addresses, bytes, decide }: WriteEntry<Result>): Promise<Result> {
    const entry = { tables, addresses, bytes, decide, ids: addresses.map(rowId) };
    const written = tables.some((table) => table.sealing)
      ? this.#vault.withKeys(() => this.#batcher.submit(entry))
      : this.#batcher.submit(entry);
    return written as Promise<Result>;
  }

  #take(queue: PendingWrite[]): PendingWrite[] {
    const batch: PendingWrite[] = [];
    const waiting: PendingWrite[] = [];
    const locks = new Set<string>();
    const awaited = new Set<string>();
    let bytes = 0;
    for (const pending of queue) {
      const { ids } = pending.request;
      if (batch.length + waiting.length === MAX_ENTRIES || bytes >= MAX_BYTES) break;
      if (batch.length > 0 && locks.size + ids.length > MAX_LOCKS) break;
      const mustWait = ids.some((id) => this.#busy.has(id) || awaited.has(id));
      (mustWait ? waiting : batch).push(pending);
      for (const id of ids) (mustWait ? awaited : locks).add(id);
      if (!mustWait) bytes += pending.request.bytes;
    }
    queue.splice(0, batch.length + waiting.length, ...waiting);
    for (const id of locks) this.#busy.add(id);
    return batch;
  }

  #release(batch: readonly PendingWrite[]): void {
    for (const { request } of batch) for (const id of request.ids) this.#busy.delete(id);
  }

  async #commit(batch: readonly PendingWrite[]): Promise<void> {
    let left = batch;
    try {
      while (left.length > 0) left = await commitBatch(this.#database, this.#clock, this.#vault, left);
    } catch (error) {
      if (left.length > 1 && error instanceof KeyweaveError && error.code === 'EngineError') {
        // PostgreSQL refused something and rolled back. One at a time, only the entry at fault fails.
        for (const pending of left) await this.#commit([pending]);
      } else {
        for (const pending of left) pending.reject(error);
      }
    }
  }
}
