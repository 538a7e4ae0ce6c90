// A table with TTL has a hidden index of its items by the time at which they expire. It costs no capacity.
import { getOwn } from '@keyweave/core/engine/attribute-value';
import type { StoredItem } from '../items/stored-item.ts';
import type { Range } from '../storage/reader.ts';
import type { Bytes, RowAddress, RowPosition } from '../storage/rows.ts';
import type { RowChange } from '../storage/write-batch.ts';
import type { TimeToLive } from '../tables/definition.ts';

const PARTITION_BYTES = 16;
const ONLY_PARTITION = '\x00'.repeat(PARTITION_BYTES);
/** DynamoDB takes an older time for a mistake, and keeps the item. */
const FIVE_YEARS = 5 * 365.25 * 24 * 3600;

/** Epoch seconds. */
function expiryOf({ attribute }: TimeToLive, stored: StoredItem | undefined): number | undefined {
  const seconds = stored && Number(getOwn(stored.item, attribute)?.N);
  return seconds !== undefined && seconds > 0 ? seconds : undefined;
}

/** Positive doubles order as their bytes do. */
function timeBytes(seconds: number): Bytes {
  const bytes = Buffer.allocUnsafe(8);
  bytes.writeDoubleBE(Math.max(seconds, 0));
  return bytes.toString('latin1');
}

function entryAddress({ keyspace }: TimeToLive, seconds: number, item: RowPosition): RowAddress {
  return { keyspace, partition: ONLY_PARTITION, sort: timeBytes(seconds) + item.partition + item.sort };
}

/** Adds to `changes` what a write to the item at `position` does to the index. */
export function updateExpiry(
  timeToLive: TimeToLive,
  position: RowPosition,
  before: StoredItem | undefined,
  after: StoredItem | undefined,
  changes: RowChange[],
): void {
  const oldTime = expiryOf(timeToLive, before);
  const newTime = expiryOf(timeToLive, after);
  if (oldTime === newTime) return;
  if (oldTime !== undefined) changes.push({ address: entryAddress(timeToLive, oldTime, position), row: undefined });
  if (newTime === undefined) return;
  const text = Buffer.from(position.partition + position.sort, 'latin1').toString('base64');
  changes.push({ address: entryAddress(timeToLive, newTime, position), row: { size: after?.size ?? 0, text } });
}

/** Where the item is that an entry stands for. */
export function itemPosition(entryText: string): RowPosition {
  const bytes = Buffer.from(entryText, 'base64').toString('latin1');
  return { partition: bytes.slice(0, PARTITION_BYTES), sort: bytes.slice(PARTITION_BYTES) };
}

/** The entries of the items that have expired by `now`, in epoch milliseconds. */
export function expiredRange(now: number): Range {
  const [low, high] = [now / 1000 - FIVE_YEARS, now / 1000].map(timeBytes) as [Bytes, Bytes];
  return { direction: 'ascending', partition: ONLY_PARTITION, low, high };
}

export function hasExpired(timeToLive: TimeToLive, stored: StoredItem | undefined, now: number): boolean {
  const seconds = expiryOf(timeToLive, stored);
  return seconds !== undefined && seconds < now / 1000 && seconds >= now / 1000 - FIVE_YEARS;
}
