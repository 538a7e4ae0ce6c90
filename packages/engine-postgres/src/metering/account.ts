import { partitionCount } from '@keyweave/core/capacity/partitions';
import type { Item } from '@keyweave/core/engine/attribute-value';
import type { Traffic } from '@keyweave/core/engine/capacity-operations';
import { pickKey } from '../items/key-rules.ts';
import type { LedgerLine } from '../storage/ledger-store.ts';
import type { Index, Table } from '../tables/table.ts';
import type { Throughput } from '../tables/throughput.ts';
import { PartitionMap } from './partition-map.ts';
import { addTraffic, count, hottest, type Kind, MINUTE, tallyIn } from './tally.ts';
import { TokenBucket } from './token-bucket.ts';

const BURST_SECONDS = 300;
/** AWS's default quota for one on-demand table or index. */
export const ON_DEMAND_QUOTA = 40_000;
/** Keys are counted until there are twice this many, and then the cooler half is forgotten. */
const KEYS_TRACKED = 256;
const KEYS_RECORDED = 25;

export type Cause =
  | 'ProvisionedThroughputExceeded'
  | 'MaxOnDemandThroughputExceeded'
  | 'AccountLimitExceeded'
  | 'KeyRangeThroughputExceeded';

/** A declared rate, in one direction. */
export interface Limit {
  readonly bucket: TokenBucket;
  cause: Cause;
  /** Units that other processes have not been told of. */
  unshared: number;
  isShared: boolean;
}

export function throughputOf({ definition }: Table, index: Index | undefined): Throughput {
  return (index ? definition.indexes.find(({ keyspace }) => keyspace === index.keyspace) : definition) ?? {};
}

/** This process's view of the capacity of one table, or of one global index. */
export class Account {
  readonly limits: Record<Kind, Limit | undefined> = { read: undefined, write: undefined };
  readonly map = new PartitionMap();
  /** By operation, since the process started, less what is not yet drained. */
  readonly totals = new Map<string, Traffic>();
  tracksKeys = false;
  /** Until when one of its partitions takes no writes. */
  blockedUntil = 0;
  #minute = 0;
  #operations = new Map<string, Traffic>();
  #partitions = new Map<number, Traffic>();
  #keys = new Map<number, Traffic>();
  #keyTexts = new Map<number, string>();
  #lines: LedgerLine[] = [];

  constructor(
    public table: Table,
    public index: Index | undefined,
  ) {}

  get keyspace(): number {
    return this.index?.keyspace ?? this.table.id;
  }

  /** Takes in a new version of the table. */
  configure(table: Table, index: Index | undefined, hasQuota: boolean, now: number): void {
    this.table = table;
    this.index = index;
    this.tracksKeys = table.definition.insights?.includes(this.keyspace) === true;
    const {
      ProvisionedThroughput: provisioned,
      OnDemandThroughput: most,
      throughputHistory,
    } = throughputOf(table, index);
    // A higher rate pays off a debt from when it was set, which can be long before this process learns of it.
    const raisedAt = Math.min(now, (throughputHistory?.LastIncreaseDateTime ?? Infinity) * 1000);
    const onDemand = table.definition.BillingMode === 'PAY_PER_REQUEST';
    const rates = onDemand
      ? { read: most?.MaxReadRequestUnits, write: most?.MaxWriteRequestUnits }
      : { read: provisioned?.ReadCapacityUnits, write: provisioned?.WriteCapacityUnits };
    for (const kind of ['read', 'write'] as const) {
      const declared = (rates[kind] ?? 0) > 0 ? rates[kind] : undefined;
      const rate = declared ?? (hasQuota ? ON_DEMAND_QUOTA : undefined);
      const burst = onDemand ? 1 : BURST_SECONDS;
      const cause = !onDemand
        ? 'ProvisionedThroughputExceeded'
        : declared
          ? 'MaxOnDemandThroughputExceeded'
          : 'AccountLimitExceeded';
      const limit = this.limits[kind];
      if (rate === undefined) this.limits[kind] = undefined;
      else if (limit?.cause === cause) limit.bucket.resize(rate, burst, rate > limit.bucket.rate ? raisedAt : now);
      else this.limits[kind] = { bucket: new TokenBucket(rate, burst, now), cause, unshared: 0, isShared: false };
    }
    this.map.growTo(
      partitionCount(
        { read: onDemand ? 0 : (rates.read ?? 0), write: onDemand ? 0 : (rates.write ?? 0), bytes: 0 },
        onDemand,
      ),
    );
  }

  /** Without `units`, the request was throttled. */
  record(operation: string, kind: Kind, units: number | undefined, now: number): void {
    this.#advance(now);
    count(tallyIn(this.#operations, operation), kind, units);
    const limit = this.limits[kind];
    if (limit === undefined || units === undefined) return;
    limit.bucket.take(units, now);
    limit.unshared += units;
  }

  /** Says where in the hash space a recorded request fell. `item` holds its partition key. */
  locate(point: number, kind: Kind, units: number | undefined, item: Item | undefined): void {
    const partition = this.map.at(point);
    partition.note(point, kind, units ?? 1);
    count(tallyIn(this.#partitions, partition.start), kind, units);
    if (!this.tracksKeys || item === undefined) return;
    if (!this.#keys.has(point)) {
      if (this.#keys.size >= 2 * KEYS_TRACKED) this.#keepKeys(KEYS_TRACKED);
      this.#keyTexts.set(point, JSON.stringify(pickKey(item, (this.index ?? this.table).key.partition)));
    }
    count(tallyIn(this.#keys, point), kind, units);
  }

  /** What has been counted since the last call. */
  drain(now: number): LedgerLine[] {
    this.#advance(now);
    this.#closeLines();
    return this.#lines.splice(0);
  }

  /** For lines that could not be stored. */
  putBack(lines: readonly LedgerLine[]): void {
    this.#lines = [...lines, ...this.#lines];
  }

  #advance(now: number): void {
    const minute = Math.floor(now / MINUTE);
    if (minute <= this.#minute) return;
    this.#closeLines();
    this.map.endMinute();
    if (minute > this.#minute + 1) this.map.endMinute();
    this.#minute = minute;
  }

  #keepKeys(most: number): void {
    this.#keys = hottest(this.#keys, most);
    this.#keyTexts = new Map([...this.#keyTexts].filter(([point]) => this.#keys.has(point)));
  }

  #closeLines(): void {
    this.#keepKeys(KEYS_RECORDED);
    const add = (subject: LedgerLine['subject'], label: string, traffic: Traffic): void => {
      this.#lines.push({ keyspace: this.keyspace, minute: this.#minute, subject, label, ...traffic });
    };
    for (const [operation, traffic] of this.#operations) {
      add('operation', operation, traffic);
      addTraffic(tallyIn(this.totals, operation), traffic);
    }
    for (const [start, traffic] of this.#partitions) add('partition', `${start}`, traffic);
    for (const [point, traffic] of this.#keys) add('key', this.#keyTexts.get(point) as string, traffic);
    this.#operations = new Map();
    this.#partitions = new Map();
    this.#keepKeys(0);
  }
}
