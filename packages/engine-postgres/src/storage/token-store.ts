// A transaction's token is a row in keyspace 0, so it is locked, read and committed together with the items.
import { hash } from 'node:crypto';
import type { Database } from './database.ts';
import { statement } from './round-trip.ts';
import type { Row, RowAddress } from './rows.ts';

export const SWEEP = statement('select keyweave.sweep_tokens($1, $2, 2000)');
const FIRST_PARTITION = '00000000-0000-0000-0000-000000000000';
const LIFETIME_MILLISECONDS = 10 * 60_000;

/** What is kept of a committed transaction. */
export interface Receipt {
  readonly fingerprint: string;
  /** Each action's item size, by which a replay is charged. */
  readonly sizes: readonly number[];
}

export function tokenAddress(token: string): RowAddress {
  return { keyspace: 0, partition: hash('sha256', JSON.stringify(token), 'binary').slice(0, 16), sort: '' };
}

/** How the text starts of a token that expires at this time. Such texts order as their times do. */
function expiryPrefix(time: number): string {
  return `["${new Date(time).toISOString()}"`;
}

/** The expiry stays readable, for the sweep. */
export function receiptRow(receipt: Receipt, now: number, seal: (text: string) => string): Row {
  const text = `${expiryPrefix(now + LIFETIME_MILLISECONDS)},${JSON.stringify(seal(JSON.stringify(receipt)))}]`;
  return { size: text.length, text };
}

export function liveReceipt(row: Row | undefined, now: number, open: (text: string) => string): Receipt | undefined {
  return row === undefined || row.text < expiryPrefix(now) ? undefined : JSON.parse(open(JSON.parse(row.text)[1]));
}

/** Deletes expired tokens. Transactions set it going, so an engine that makes none does no work. */
export class TokenSweeper {
  readonly #database: Database;
  #dueAt = 0;
  #sweep: Promise<void> | undefined;
  #stopped = false;

  constructor(database: Database) {
    this.#database = database;
  }

  sweepIfDue(now: number): void {
    if (now < this.#dueAt || this.#sweep !== undefined || this.#stopped) return;
    this.#dueAt = now + LIFETIME_MILLISECONDS / 2;
    this.#sweep = this.#sweepAll(now)
      // Expired tokens are ignored anyway, and the next sweep takes those that this one missed.
      .catch(() => undefined)
      .finally(() => {
        this.#sweep = undefined;
      });
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    await this.#sweep;
  }

  async #sweepAll(now: number): Promise<void> {
    let start: string | null | undefined = FIRST_PARTITION;
    while (start && !this.#stopped) start = (await this.#database.rows(SWEEP, start, expiryPrefix(now)))[0]?.[0];
  }
}
