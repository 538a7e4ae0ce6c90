import { clearTimeout, setTimeout } from 'node:timers';
import { KeyweaveError } from '@keyweave/core/errors';
import type { Context } from '../context.ts';
import type { LedgerLine } from '../storage/ledger-store.ts';
import type { Table } from '../tables/table.ts';
import type { Limit } from './account.ts';
import type { Accounts } from './accounts.ts';
import { MINUTE } from './tally.ts';

const LEDGER_DELAY = 2000;
const SHARING_DELAY = 250;
const TRIM_EVERY = 60 * MINUTE;

/** Runs one piece of work at a time, later, unless somebody needs it now. Its timer lets the process exit. */
class Chore {
  #timer: NodeJS.Timeout | undefined;
  #isUrgent = false;
  #last: Promise<void> = Promise.resolve();

  constructor(
    readonly delay: number,
    readonly work: () => Promise<void>,
  ) {}

  schedule(urgent = false): void {
    if (this.#timer !== undefined && (this.#isUrgent || !urgent)) return;
    clearTimeout(this.#timer);
    this.#isUrgent = urgent;
    // The work keeps what it could not store, and the next request brings it round again.
    this.#timer = setTimeout(() => this.run().catch(() => undefined), urgent ? 0 : this.delay).unref();
  }

  cancel(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  run(): Promise<void> {
    this.cancel();
    this.#last = this.#last.then(this.work, this.work);
    return this.#last;
  }
}

/** Stores what this process has counted, and settles its spending with other processes, off every request's path. */
export class Bookkeeper {
  readonly #ledger = new Chore(LEDGER_DELAY, () => this.#writeLedger());
  readonly #sharing = new Chore(SHARING_DELAY, () => this.#share());
  readonly #throttledTables = new Set<string>();
  #trimmedAt = 0;

  constructor(
    readonly context: Context,
    readonly accounts: Accounts,
  ) {}

  /** After a charge. Spending is shared at once the first time, and whenever it passes a second's worth. */
  notice(limit: Limit | undefined): void {
    this.#ledger.schedule();
    if (limit) this.#sharing.schedule(!limit.isShared || limit.unshared > limit.bucket.rate);
  }

  /** A throttled request never reaches the database, so it could not learn that the limit has been raised. */
  noticeThrottle({ name }: Table): void {
    this.#throttledTables.add(name);
    this.#ledger.schedule();
    this.#sharing.schedule();
  }

  flush(): Promise<void> {
    return this.#ledger.run();
  }

  /** Keeps its figures in memory until the next charge or `flush`. */
  rest(): void {
    this.#ledger.cancel();
  }

  /** Closing must succeed without the database too, at the price of the last two seconds' figures. */
  async stop(): Promise<void> {
    await Promise.allSettled([this.#ledger.run(), this.#sharing.run()]);
  }

  async #writeLedger(): Promise<void> {
    const { clock, ledgerStore } = this.context;
    const now = clock.now();
    const drained = this.accounts
      .all()
      .map((account) => ({ account, lines: account.drain(now) }))
      .filter(({ account, lines }) => lines.length > 0 || account.map.unsaved.length > 0);
    if (drained.length === 0) return;
    const splits = drained.flatMap(({ account }) =>
      account.map.unsaved.splice(0).map((start) => ({ keyspace: account.keyspace, start })),
    );
    const trim = Math.abs(now - this.#trimmedAt) > TRIM_EVERY;
    try {
      const keyed = await Promise.all(drained.map(({ account, lines }) => this.#withDataKey(account.table, lines)));
      const known = await ledgerStore.add(
        keyed.flat(),
        splits,
        drained.map(({ account }) => account.keyspace),
        trim ? Math.floor(now / MINUTE) : undefined,
      );
      if (trim) this.#trimmedAt = now;
      for (const { account } of drained)
        for (const start of known.get(account.keyspace) ?? []) account.map.adopt(start);
    } catch (error) {
      // Only when nothing was stored, or a minute could be counted twice.
      if (error instanceof KeyweaveError && error.code === 'Unavailable') {
        for (const { account, lines } of drained) {
          account.putBack(lines);
          account.map.unsaved.push(
            ...splits.filter(({ keyspace }) => keyspace === account.keyspace).map(({ start }) => start),
          );
        }
      }
      throw error;
    }
  }

  /** The table is looked up anew, since it may have been encrypted after its hot keys were counted. */
  async #withDataKey(table: Table, lines: readonly LedgerLine[]): Promise<readonly LedgerLine[]> {
    if (!lines.some(({ subject }) => subject === 'key')) return lines;
    const dataKey = ((await this.context.catalog.find(table.name))?.sealing ?? table.sealing)?.dataKey;
    return lines.map((line) => (line.subject === 'key' ? { ...line, dataKey } : line));
  }

  async #share(): Promise<void> {
    const { clock, ledgerStore, catalog } = this.context;
    const throttled = [...this.#throttledTables];
    this.#throttledTables.clear();
    const now = clock.now();
    const spending = this.accounts.all().flatMap(({ keyspace, limits }) =>
      (['read', 'write'] as const).flatMap((kind) => {
        const limit = limits[kind];
        return limit && limit.unshared > 0
          ? { keyspace, kind, limit, units: limit.unshared, rate: limit.bucket.rate, size: limit.bucket.size }
          : [];
      }),
    );
    for (const { limit } of spending) Object.assign(limit, { unshared: 0, isShared: true });
    const balances = spending.length > 0 ? await ledgerStore.spend(spending, now) : [];
    for (const [position, { limit }] of spending.entries()) {
      // While no other process spends, this one's own count is the exact one, and runs do not depend on timing.
      const balance = balances[position];
      if (balance !== undefined) limit.bucket.reset(balance - limit.unshared, now);
    }
    await Promise.all(throttled.map((name) => catalog.find(name)));
  }
}
