import { readUnits, writeUnits } from '@keyweave/core/capacity/units';
import type { Item } from '@keyweave/core/engine/attribute-value';
import type { ServiceError } from '@keyweave/core/engine/service-error';
import type { Charge } from '../capacity.ts';
import type { Context } from '../context.ts';
import type { Bytes } from '../storage/rows.ts';
import type { Index, Table } from '../tables/table.ts';
import type { Account, Cause } from './account.ts';
import { pointOf } from './partition-map.ts';
import type { Kind } from './tally.ts';
import { throttling } from './throttling.ts';
import type { TokenBucket } from './token-bucket.ts';

/** Where a request falls. */
export interface Place {
  readonly table: Table;
  readonly index?: Index | undefined;
  readonly address: { readonly partition: Bytes };
  /** Holds the partition key, if the request has one. */
  readonly key?: Item | undefined;
  /** The size of the item that it brings. */
  readonly bytes?: number;
}

/** Gives back what was set aside for requests, which have been charged by now, or have failed. */
export type Release = () => void;

/** For each request, why it may not go ahead. */
export type Refusals = readonly (ServiceError | undefined)[];

const LEAST_READ = readUnits(0, 'eventual');
const NOTHING_HELD: Release = () => {};

/** Admits and counts the requests of one operation. It never waits, and sends nothing on a request's way. */
export class Meter {
  constructor(
    readonly context: Context,
    readonly operation: string,
  ) {}

  /**
   * Admits all of the places or none. Until it is released, their least cost is set aside, so that requests which are
   * under way together cannot all spend the same capacity.
   */
  admit(kind: Kind, places: readonly Place[], refuse: (refusals: Refusals) => Error = firstRefusal): Release {
    if (!this.#isLimited(places)) return NOTHING_HELD;
    const now = this.context.clock.now();
    const refusals = places.map((place) => this.#refusal(kind, place, now));
    if (refusals.some(Boolean)) throw refuse(refusals);
    return this.#hold(kind, places, now);
  }

  /** Which entries of a batch `admit` would now take. It throws if that is none. */
  sift(kind: Kind, places: readonly Place[]): boolean[] {
    if (!this.#isLimited(places)) return places.map(() => true);
    const now = this.context.clock.now();
    const releases: Release[] = [];
    const refusals: ServiceError[] = [];
    const taken = places.map((place) => {
      if (releases.length > 0 && this.context.hardships?.leavesUnprocessed()) return false;
      const refusal = this.#refusal(kind, place, now);
      if (refusal) refusals.push(refusal);
      else releases.push(this.#hold(kind, [place], now));
      return !refusal;
    });
    for (const release of releases) release();
    if (releases.length === 0) throw firstRefusal(refusals);
    return taken;
  }

  /** Every request's capacity passes through here. `places` say where it fell in the table, and in global indexes. */
  record({ table, kind, units, indexes }: Charge, places: readonly Place[] = []): void {
    const { accounts, clock } = this.context;
    const now = clock.now();
    let own = units;
    for (const charge of indexes) {
      if (charge.index.local) own += charge.units;
      else
        this.#charge(
          accounts.of(table, charge.index),
          kind,
          charge.units,
          places.find(({ index }) => index === charge.index),
          now,
        );
    }
    if (own > 0)
      this.#charge(
        accounts.ofTable(table).own,
        kind,
        own,
        places.find(({ index }) => index?.local !== false),
        now,
      );
  }

  #charge(account: Account | undefined, kind: Kind, units: number, place: Place | undefined, now: number): void {
    if (account === undefined) return;
    account.record(this.operation, kind, units, now);
    this.context.accounts.bookkeeper.notice(account.limits[kind]);
    if (place === undefined) return;
    account.locate(pointOf(place.address.partition), kind, units, place.key);
    const ceiling = this.#ceiling(account, kind, place, now);
    if (ceiling === undefined) return;
    ceiling.take(units, now);
    const debt = -ceiling.tokensAt(now);
    if (kind === 'write' && debt >= 0)
      account.blockedUntil = Math.max(account.blockedUntil, now + 1 + (1000 * debt) / ceiling.rate);
  }

  #isLimited(places: readonly Place[]): boolean {
    for (const { table } of places) if (this.context.accounts.ofTable(table).isLimited) return true;
    return false;
  }

  /** The ceiling of the partition that a request falls in, where those are enforced. */
  #ceiling(account: Account, kind: Kind, { address }: Place, now: number): TokenBucket | undefined {
    return this.context.hardships && account.map.at(pointOf(address.partition)).ceiling(kind, now);
  }

  #refusal(kind: Kind, place: Place, now: number): ServiceError | undefined {
    const { accounts } = this.context;
    const account = accounts.of(place.table, place.index) as Account;
    const limit = account.limits[kind];
    if (limit?.bucket.isEmpty(now)) return this.#refuse(kind, place, account, limit.cause, now);
    if (this.#ceiling(account, kind, place, now)?.isEmpty(now))
      return this.#refuse(kind, place, account, 'KeyRangeThroughputExceeded', now);
    if (kind === 'read') return undefined;
    // A global index that cannot keep up holds back every write to its table.
    for (const index of accounts.ofTable(place.table).global) {
      const { write } = index.limits;
      if (write?.bucket.isEmpty(now)) return this.#refuse(kind, place, index, write.cause, now);
      if (now < index.blockedUntil) return this.#refuse(kind, place, index, 'KeyRangeThroughputExceeded', now);
    }
    return undefined;
  }

  #refuse(kind: Kind, place: Place, short: Account, cause: Cause, now: number): ServiceError {
    const { accounts } = this.context;
    short.record(this.operation, kind, undefined, now);
    if (short === accounts.of(place.table, place.index))
      short.locate(pointOf(place.address.partition), kind, undefined, place.key);
    accounts.bookkeeper.noticeThrottle(place.table);
    return throttling(short, kind, cause);
  }

  #hold(kind: Kind, places: readonly Place[], now: number): Release {
    const held: { bucket: TokenBucket; units: number }[] = [];
    for (const place of places) {
      const account = this.context.accounts.of(place.table, place.index) as Account;
      const units = kind === 'read' ? LEAST_READ : writeUnits(place.bytes ?? 0);
      const bucket = account.limits[kind]?.bucket;
      const ceiling = this.#ceiling(account, kind, place, now);
      if (bucket) held.push({ bucket, units });
      if (ceiling) held.push({ bucket: ceiling, units });
    }
    for (const { bucket, units } of held) bucket.take(units, now);
    return () => {
      for (const { bucket, units } of held) bucket.take(-units, now);
    };
  }
}

export function firstRefusal(refusals: Refusals): Error {
  return refusals.find(Boolean) as ServiceError;
}
