import { mapLimited } from '../client/batches/map-limited.ts';
import type { Entity } from '../client/entity.ts';
import type { StreamRecord } from '../engine/stream-operations.ts';
import { type Change, decodeChange, entityOf } from './change.ts';
import type { BatchOutcome, Route, Settings } from './options.ts';
import { pause, retryDelay } from './pause.ts';

export interface Failure {
  readonly entity: Entity;
  readonly record: StreamRecord;
  readonly error: unknown;
  readonly attempts: number;
}

export interface DeliveryContext {
  readonly routes: ReadonlyMap<string, Route>;
  readonly settings: Pick<Settings, 'retries' | 'retryDelayMs' | 'concurrency'>;
  /** Keeps a change that cannot be handled. Only once it has resolved is the change passed over. */
  giveUp(failure: Failure): Promise<void>;
  /** Says to give up on a change although it has retries left. */
  isOverdue?(change: Change): boolean;
}

/** One call of a handler. */
interface Call {
  readonly entity: Entity;
  readonly route: Route;
  readonly changes: Change[];
}

interface Refusal {
  /** The changes before this one are done. */
  readonly from: number;
  readonly error: unknown;
  /** The handler said that this one failed. Otherwise it could be any from here on. */
  readonly named: boolean;
}

async function call(route: Route, changes: Change[]): Promise<Refusal | undefined> {
  try {
    const failed = ((await route.handle([...changes])) as Partial<BatchOutcome<Change>> | undefined)?.failed ?? [];
    if (failed.length === 0) return undefined;
    const positions = failed.map((each) => changes.findIndex(({ id }) => id === each?.id));
    const from = Math.min(...positions);
    if (from < 0) throw new Error('The handler listed a failed change that was not in its batch');
    return { from, error: new Error('The handler listed this change as failed'), named: true };
  } catch (error) {
    return { from: 0, error, named: false };
  }
}

/** Takes one batch of records to their handlers: in order, with retries, until each is handled or given up. */
export class Delivery {
  handled = 0;
  givenUp = 0;
  readonly #open: Set<StreamRecord>;

  constructor(
    readonly context: DeliveryContext,
    readonly records: readonly StreamRecord[],
    /** Stops it between calls. */
    readonly signal: AbortSignal,
  ) {
    this.#open = new Set(records);
  }

  /** How many records from the start are finished with. */
  get settled(): number {
    const firstOpen = this.records.findIndex((record) => this.#open.has(record));
    return firstOpen < 0 ? this.records.length : firstOpen;
  }

  async run(candidates: (record: StreamRecord) => readonly Entity[]): Promise<void> {
    const lanes = await this.#plan(candidates);
    await mapLimited(lanes, lanes.length, async (calls) => {
      for (const each of calls) await this.#settle(each, each.changes);
    });
  }

  /** Deals the partition keys among lanes that can run side by side. An entity's batch in a lane is one call. */
  async #plan(candidates: (record: StreamRecord) => readonly Entity[]): Promise<Call[][]> {
    const { routes, settings } = this.context;
    const lanes: Call[][] = [];
    const laneOf = new Map<string, Call[]>();
    for (const record of this.records) {
      const entity = entityOf(candidates(record), record);
      const route = entity && routes.get(entity.name);
      const change = route && (await this.#wanted(entity, route, record));
      if (!entity || !route || !change) {
        this.#open.delete(record);
        continue;
      }
      const partition = JSON.stringify(record.dynamodb.Keys[entity.table.partitionKey]);
      if (lanes.length < settings.concurrency && !laneOf.has(partition)) lanes.push([]);
      const lane = laneOf.get(partition) ?? (lanes[laneOf.size % settings.concurrency] as Call[]);
      laneOf.set(partition, lane);
      const batch = route.batched ? lane.find((each) => each.route === route) : undefined;
      if (batch) batch.changes.push(change);
      else lane.push({ entity, route, changes: [change] });
    }
    return lanes;
  }

  /** An item that cannot be decoded, or that breaks a filter, would do the same again. */
  async #wanted(entity: Entity, route: Route, record: StreamRecord): Promise<Change | undefined> {
    try {
      const change = decodeChange(entity, record);
      return route.wants(change) ? change : undefined;
    } catch (error) {
      await this.#giveUp({ entity, record, error, attempts: 1 });
      return undefined;
    }
  }

  async #settle(target: Call, changes: Change[]): Promise<void> {
    const { settings, isOverdue } = this.context;
    for (let left = changes, attempts = 0; left.length > 0 && !this.signal.aborted; ) {
      const refusal = await call(target.route, left);
      const done = refusal?.from ?? left.length;
      for (const { record } of left.slice(0, done)) this.#open.delete(record);
      this.handled += done;
      if (!refusal) return;
      left = left.slice(done);
      if (left.length > 1 && !refusal.named) {
        // Halving finds the change at fault, and uses none of its retries.
        const middle = Math.ceil(left.length / 2);
        await this.#settle(target, left.slice(0, middle));
        [left, attempts] = [left.slice(middle), 0];
        continue;
      }
      const change = left[0] as Change;
      attempts = done > 0 ? 1 : attempts + 1;
      if (attempts <= settings.retries) await pause(retryDelay(settings.retryDelayMs, attempts), this.signal);
      if (attempts > settings.retries || isOverdue?.(change)) {
        await this.#giveUp({ entity: target.entity, record: change.record, error: refusal.error, attempts });
        [left, attempts] = [left.slice(1), 0];
      }
    }
  }

  async #giveUp(failure: Failure): Promise<void> {
    await this.context.giveUp(failure);
    this.#open.delete(failure.record);
    this.givenUp++;
  }
}
