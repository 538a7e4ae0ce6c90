// In a global table each key has a stamp, which outlives its item. Of two writes, the one whose stamp sorts later wins.
import type { Row, RowAddress, RowPosition, Stamping } from './rows.ts';

const TIME_DIGITS = 17;

/** Stands for the stamp of an item that has not been written since its table became global. */
export const FIRST_STAMP = '0'.repeat(TIME_DIGITS);

export function stampAddress({ keyspace }: Stamping, { partition, sort }: RowPosition): RowAddress {
  return { keyspace, partition, sort };
}

export function stampRow(stamp: string): Row {
  return { size: 0, text: stamp };
}

/** Microseconds, then the Region. A write always beats the one that it replaces, even if that came from a faster clock. */
export function writeStamp(previous: string, now: number, region: string): string {
  const micros = Math.max(now * 1000, Number(previous.slice(0, TIME_DIGITS)) + 1);
  return `${micros}`.padStart(TIME_DIGITS, '0') + region;
}

/** Beats the write that expired and no other, so that an item renewed in another Region comes back. */
export function expiryStamp(previous: string): string {
  return `${previous}!`;
}
