import { KeyweaveError } from '@keyweave/core/errors';
import type pg from 'pg';
import { citusRoundTrip } from './citus/round-trip.ts';
import type { Connections } from './connections.ts';
import { commitInDoubt, isOwnerLeft, isReadOnly, isRefusal, isUnprepared, storageFailure } from './failures.ts';
import { migrate } from './migrate.ts';
import {
  type Call,
  type CallResult,
  type Columns,
  type Preparing,
  roundTrip,
  rowsAt,
  statement,
} from './round-trip.ts';

// Under a stricter level, a read that follows a lock would miss what the lock's last holder committed.
const BEGIN: Call = [statement('begin isolation level read committed, read write')];
const GUARD: Call = [statement('select keyweave.guard_transaction()')];
const COMMIT: Call = [statement('commit')];

/** After a restart of the server, every idle connection of a pool may turn out to be dead. */
const MAX_LOST_CONNECTIONS = 12;
/** A dead connection fails at once. A request that has waited this long met a timeout, which it would meet again. */
const RECONNECT_MILLISECONDS = 5000;

export interface Decision<Result> {
  readonly writes: readonly Call[];
  readonly result: Result;
}

/** Sends calls. It rejects with the driver's error, and `work` must let that through. */
type Send = (calls: readonly Call[]) => Promise<CallResult[]>;

/** The database, opened and migrated on first use. Every driver error leaves here as a `KeyweaveError`. */
export class Database {
  readonly #connect: () => Promise<Connections>;
  #opening: Promise<Connections> | undefined;
  #preparing: Preparing = 'named';
  #distributed = false;

  constructor(connect: () => Promise<Connections>) {
    this.#connect = connect;
  }

  /** Whether Citus spreads the items over shards, which have no snapshot in common. It is known once any call has run. */
  get distributed(): boolean {
    return this.#distributed;
  }

  /** One round trip of calls that are safe to repeat. */
  run(calls: readonly Call[]): Promise<CallResult[]> {
    return this.#withConnection(
      (send) => send(calls),
      () => false,
    );
  }

  /** One round trip: a transaction that is safe to repeat, then reads that see it. Gives the results of both. */
  commitThenRun(writes: readonly Call[], reads: readonly Call[]): Promise<CallResult[]> {
    return this.#withConnection(
      async (send, shared) => {
        const opening = shared ? [BEGIN, GUARD] : [BEGIN];
        const results = (await send([...opening, ...writes, COMMIT, ...reads])).slice(opening.length);
        return results.toSpliced(writes.length, 1);
      },
      () => false,
    );
  }

  async rows(...call: Call): Promise<Columns[]> {
    return rowsAt(await this.run([call]), 0);
  }

  /**
   * A transaction in two round trips: `reads`, then the writes that `decide` chooses and the commit.
   * It starts again if the connection is lost before the writes are sent, and never when they may have committed.
   */
  transact<Result>(reads: readonly Call[], decide: (results: CallResult[]) => Decision<Result>): Promise<Result> {
    let committing = false;
    return this.#withConnection(
      async (send, shared) => {
        committing = false;
        const opening = shared ? [BEGIN, GUARD] : [BEGIN];
        const { writes, result } = decide((await send([...opening, ...reads])).slice(opening.length));
        committing = writes.length > 0;
        const results = await send([...writes, COMMIT]);
        if (results.at(-1)?.tag !== 'COMMIT') throw new KeyweaveError('EngineError', 'PostgreSQL did not commit.');
        return result;
      },
      () => committing,
    );
  }

  async close(): Promise<void> {
    const connections = await this.#opening?.catch(() => undefined);
    await connections?.close();
  }

  async #withConnection<Result>(
    work: (send: Send, shared: boolean) => Promise<Result>,
    committing: () => boolean,
  ): Promise<Result> {
    const giveUpAt = performance.now() + RECONNECT_MILLISECONDS;
    for (let lost = 0; ; lost++) {
      const { client, shared } = await this.#checkOut();
      const preparing = this.#preparing;
      const trip = this.#distributed ? citusRoundTrip : roundTrip;
      let fromDriver = false;
      let usable = true;
      try {
        return await work(
          (calls) =>
            trip(client, calls, preparing).catch((error: unknown) => {
              fromDriver = true;
              throw error;
            }),
          shared,
        );
      } catch (error) {
        // A session that answers after refusing a statement has rolled back. Any other may have committed.
        usable = (!fromDriver || isRefusal(error)) && (await rollBack(client));
        if (!fromDriver) throw error;
        if (!usable && committing()) throw commitInDoubt(error);
        if (isUnprepared(error) && preparing === 'named') {
          // A name is the hash of its text, so a session that is swapped can lack a statement, but never run another.
          this.#preparing = 'unnamed';
          continue;
        }
        if (isReadOnly(error)) {
          // After a failover the address may lead to the new primary, but this connection never will.
          usable = false;
          throw storageFailure(error);
        }
        const isLate = performance.now() > giveUpAt && !isOwnerLeft(error);
        if (usable || lost >= MAX_LOST_CONNECTIONS || isLate) throw storageFailure(error);
      } finally {
        checkIn(client, usable);
      }
    }
  }

  async #checkOut(): Promise<{ client: pg.PoolClient; shared: boolean }> {
    for (let lost = 0; ; lost++) {
      try {
        this.#opening ??= this.#open();
        const { pool, shared } = await this.#opening;
        return { client: await checkOut(pool), shared };
      } catch (error) {
        if (!isOwnerLeft(error) || lost === MAX_LOST_CONNECTIONS) throw error;
      }
    }
  }

  async #open(): Promise<Connections> {
    let connections: Connections | undefined;
    try {
      connections = await this.#connect();
      if (connections.isMigrated) return connections;
      const client = await checkOut(connections.pool);
      await migrate(client).then(
        ({ distributed }) => {
          this.#distributed = distributed;
          checkIn(client, true);
        },
        (error: unknown) => {
          checkIn(client, false);
          throw storageFailure(error);
        },
      );
      return connections;
    } catch (error) {
      await connections?.close();
      this.#opening = undefined;
      throw error;
    }
  }
}

// A connection that fails while checked out also fails its query; unheard, the event would end the process.
function ignoreError(): void {}

async function checkOut(pool: pg.Pool): Promise<pg.PoolClient> {
  try {
    return (await pool.connect()).on('error', ignoreError);
  } catch (error) {
    throw storageFailure(error);
  }
}

function checkIn(client: pg.PoolClient, usable: boolean): void {
  client.release(!usable);
  client.off('error', ignoreError);
}

function rollBack(client: pg.PoolClient): Promise<boolean> {
  return client.query('rollback').then(
    () => true,
    () => false,
  );
}
