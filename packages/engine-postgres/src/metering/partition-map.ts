import { PARTITION_LIMITS } from '@keyweave/core/capacity/partitions';
import type { Bytes } from '../storage/rows.ts';
import type { Kind } from './tally.ts';
import { TokenBucket } from './token-bucket.ts';

export const HASH_SPACE = 2 ** 32;
const MAX_PARTITIONS = 4096;
/** A partition is hot in a minute when it is asked for this share of its limit, and splits after so many in a row. */
const HOT_SHARE = 0.8;
const HOT_MINUTES = 2;

/** Where a partition key's hash lies in the hash space. */
export function pointOf(partition: Bytes): number {
  return (
    ((partition.charCodeAt(0) << 24) |
      (partition.charCodeAt(1) << 16) |
      (partition.charCodeAt(2) << 8) |
      partition.charCodeAt(3)) >>>
    0
  );
}

export class Partition {
  /** The share of a minute's limit that it has been asked for, and the span of the keys that asked. */
  demand = 0;
  lowest = HASH_SPACE;
  highest = -1;
  hotMinutes = 0;
  #ceilings: Record<Kind, TokenBucket> | undefined;

  constructor(readonly start: number) {}

  ceiling(kind: Kind, now: number): TokenBucket {
    this.#ceilings ??= {
      read: new TokenBucket(PARTITION_LIMITS.read, 1, now),
      write: new TokenBucket(PARTITION_LIMITS.write, 1, now),
    };
    return this.#ceilings[kind];
  }

  note(point: number, kind: Kind, units: number): void {
    this.demand += units / (60 * PARTITION_LIMITS[kind]);
    if (point < this.lowest) this.lowest = point;
    if (point > this.highest) this.highest = point;
  }
}

/** A model of how DynamoDB cuts a table or an index into ranges of the hash space. They split, and never merge. */
export class PartitionMap {
  readonly partitions: Partition[] = [new Partition(0)];
  /** Splits that other processes have yet to learn of. */
  unsaved: number[] = [];

  at(point: number): Partition {
    return this.partitions[this.#position(point)] as Partition;
  }

  endOf(position: number): number {
    return this.partitions[position + 1]?.start ?? HASH_SPACE;
  }

  /** Takes in a split that is already recorded. */
  adopt(start: number): boolean {
    const position = this.#position(start);
    if (this.partitions[position]?.start === start || this.partitions.length >= MAX_PARTITIONS) return false;
    this.partitions.splice(position + 1, 0, new Partition(start));
    return true;
  }

  split(start: number): void {
    if (this.adopt(start)) this.unsaved.push(start);
  }

  /** Halves the widest until there are enough, which every process does alike. */
  growTo(count: number): void {
    while (this.partitions.length < Math.min(count, MAX_PARTITIONS)) {
      const widths = this.partitions.map(({ start }, position) => this.endOf(position) - start);
      const widest = Math.max(...widths);
      this.split((this.partitions[widths.indexOf(widest)] as Partition).start + Math.floor(widest / 2));
    }
  }

  /** Lasting heat parts the keys that cause it. One key cannot be parted from itself. */
  endMinute(): void {
    for (const partition of [...this.partitions]) {
      partition.hotMinutes = partition.demand >= HOT_SHARE ? partition.hotMinutes + 1 : 0;
      if (partition.hotMinutes >= HOT_MINUTES && partition.lowest < partition.highest)
        this.split(Math.ceil((partition.lowest + partition.highest) / 2));
      Object.assign(partition, { demand: 0, lowest: HASH_SPACE, highest: -1 });
    }
  }

  #position(point: number): number {
    let [low, high] = [0, this.partitions.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if ((this.partitions[middle] as Partition).start <= point) low = middle;
      else high = middle - 1;
    }
    return low;
  }
}
