import { mapLimited } from '../client/batches/map-limited.ts';
import type { StreamRecord } from '../engine/stream-operations.ts';
import { type ErrorCode, KeyweaveError } from '../errors.ts';
import { Delivery, type DeliveryContext } from './delivery.ts';
import { Lease, shardId } from './leases.ts';
import { latestStream, type ReadableShard, readableShards } from './lineage.ts';
import type { Settings } from './options.ts';
import { pause, retryDelay, stoppable } from './pause.ts';
import { ShardReader } from './shard-reader.ts';
import type { StateTable } from './state-table.ts';

/** On AWS, an open shard can give empty pages before one with records. */
const EMPTY_PAGES_TO_DRAIN = 5;
const SHARDS_DRAINED_AT_ONCE = 16;
const MAX_BATCH_BYTES = 6 * 1024 * 1024;
/** Failures that trying again cannot mend. */
const FATAL: readonly ErrorCode[] = ['InvalidConfig', 'IncompatibleDatabase', 'NotSupported', 'Closed'];

export interface Tally {
  /** Changes that a handler took. */
  handled: number;
  deadLetters: number;
}

/** Follows one table's stream for one trigger. Any number can run: each shard goes to whichever holds its lease. */
export class Consumer {
  readonly tally: Tally = { handled: 0, deadLetters: 0 };
  /** Epoch seconds. Earlier changes are passed over. */
  #since = 0;

  constructor(
    readonly state: StateTable,
    readonly context: DeliveryContext,
    readonly settings: Settings,
  ) {}

  /** Handles what there is now. Says how many shards it left to other consumers. */
  async drain(signal: AbortSignal): Promise<number> {
    await this.#begin();
    const seen = new Set<string>();
    let busy = 0;
    while (!signal.aborted) {
      const shards = (await readableShards(this.state, this.#reportLoss)).filter((shard) => !seen.has(shardId(shard)));
      if (shards.length === 0) break;
      await mapLimited(shards, SHARDS_DRAINED_AT_ONCE, async (shard) => {
        seen.add(shardId(shard));
        if (!(await this.#hold(shard, signal, true))) busy++;
      });
    }
    return busy;
  }

  /** Goes on until it is stopped, through any outage that comes after its start. */
  async run(stop: AbortController): Promise<void> {
    await this.#begin();
    const { leaseMs, pollMs, onError } = this.settings;
    const working = new Map<string, Promise<void>>();
    let fatal: KeyweaveError | undefined;
    let failures = 0;
    let lookNow = (): void => {};
    const fail = (cause: unknown): void => {
      const error = this.state.session.failure(cause);
      failures++;
      if (FATAL.includes(error.code) || this.state.session.options.signal?.aborted) {
        fatal ??= error;
        stop.abort();
      } else onError(error);
    };
    const start = (shard: ReadableShard): void => {
      const work = this.#hold(shard, stop.signal, false).then(
        (held) => {
          working.delete(shardId(shard));
          if (held) lookNow();
        },
        (error) => {
          working.delete(shardId(shard));
          fail(error);
        },
      );
      working.set(shardId(shard), work);
    };
    while (!stop.signal.aborted) {
      await stoppable(stop.signal, async (wake) => {
        // A finished shard's children are looked for at once.
        lookNow = (): void => wake.abort();
        try {
          for (const shard of await readableShards(this.state, this.#reportLoss))
            if (!working.has(shardId(shard)) && shard.heldUntil < Date.now()) start(shard);
          failures = 0;
        } catch (error) {
          fail(error);
        }
        await pause(
          failures > 0 ? retryDelay(pollMs, failures) : working.size > 0 ? leaseMs / 3 : Math.min(leaseMs / 3, 1000),
          wake.signal,
        );
      });
    }
    await Promise.all(working.values());
    if (fatal) throw fatal;
  }

  readonly #reportLoss = (): void => {
    const { trigger, source } = this.state;
    const message = `Trigger "${trigger}" may have missed changes to "${source.name}": its checkpoint is older than the stream's 24 hours`;
    this.settings.onError(new KeyweaveError('TriggerFailed', message));
  };

  /** The first consumer ever settles where the trigger starts, so that `'now'` does not move with each restart. */
  async #begin(): Promise<void> {
    const { from } = this.settings;
    await latestStream(this.state);
    await this.state.open();
    const wanted = from === 'oldest' ? 0 : Math.floor((from === 'now' ? Date.now() : from.getTime()) / 1000);
    const start = await this.state.update('trigger', 'start', {
      UpdateExpression: 'SET startsAt = if_not_exists(startsAt, :wanted)',
      ExpressionAttributeValues: { ':wanted': { N: `${wanted}` } },
    });
    this.#since = Number(start?.startsAt?.N);
  }

  /** Reads a shard under its lease. Says whether it got the lease. */
  async #hold(shard: ReadableShard, signal: AbortSignal, untilQuiet: boolean): Promise<boolean> {
    const lease = new Lease(this.state, shard, this.settings.leaseMs);
    if (signal.aborted || !(await lease.take())) return false;
    await stoppable(signal, async (stop) => {
      // A handler that is finishing after a stop still needs the lease.
      const finished = new AbortController();
      const kept = this.#keep(lease, finished.signal).then(() => stop.abort());
      try {
        await this.#follow(lease, stop.signal, untilQuiet && !shard.closed);
      } finally {
        finished.abort();
        await kept;
        // One that cannot be released runs out.
        await lease.release().catch(() => {});
      }
    });
    return true;
  }

  /** Resolves once the lease is lost, or may be. */
  async #keep(lease: Lease, signal: AbortSignal): Promise<void> {
    do await pause(lease.durationMs / 3, signal);
    while (!signal.aborted && (await lease.renew().catch(() => false)));
  }

  async #follow(lease: Lease, signal: AbortSignal, untilQuiet: boolean): Promise<void> {
    const reader = new ShardReader(this.state.session, lease.shard, lease.checkpoint, this.#reportLoss);
    for (let emptyPages = 0; !signal.aborted; ) {
      const records = await this.#gather(reader, signal, untilQuiet);
      if (records.length > 0 && !(await this.#deliver(lease, records, signal))) return;
      if (reader.ended) return void (await lease.finish());
      emptyPages = records.length > 0 ? 0 : emptyPages + 1;
      if (untilQuiet && emptyPages === EMPTY_PAGES_TO_DRAIN) return;
      if (!untilQuiet && emptyPages > 0) await pause(this.settings.pollMs, signal);
    }
  }

  async #gather(reader: ShardReader, signal: AbortSignal, atOnce: boolean): Promise<StreamRecord[]> {
    const { batchSize, batchWindowMs, pollMs } = this.settings;
    const records = await reader.read(batchSize);
    const deadline = Date.now() + (atOnce || records.length === 0 ? 0 : batchWindowMs);
    const isFull = (): boolean =>
      records.length >= batchSize || records.reduce((sum, each) => sum + each.dynamodb.SizeBytes, 0) >= MAX_BATCH_BYTES;
    while (Date.now() < deadline && !isFull() && !reader.ended && !signal.aborted) {
      await pause(Math.min(pollMs, deadline - Date.now()), signal);
      records.push(...(await reader.read(batchSize - records.length)));
    }
    return records;
  }

  /** Checkpoints as far as it got. Says whether that was all, with the lease still held. */
  async #deliver(lease: Lease, records: StreamRecord[], signal: AbortSignal): Promise<boolean> {
    const delivery = new Delivery(this.context, records, signal);
    const { entities } = this.state.source;
    let held = true;
    try {
      await delivery.run(({ dynamodb }) => (dynamodb.ApproximateCreationDateTime < this.#since ? [] : entities));
    } finally {
      this.tally.handled += delivery.handled;
      this.tally.deadLetters += delivery.givenUp;
      const last = records[delivery.settled - 1];
      if (last) held = await lease.advance(last.dynamodb.SequenceNumber);
    }
    return held && delivery.settled === records.length;
  }
}
