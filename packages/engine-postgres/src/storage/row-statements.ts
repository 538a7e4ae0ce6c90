// The statements that reads and writes share.
import { addressArrays, intArray } from './parameters.ts';
import { type Call, type Columns, statement } from './round-trip.ts';
import type { Row, RowAddress, TableVersion } from './rows.ts';

export const READ_ROWS = statement('select * from keyweave.read_rows($1, $2, $3)');
const LIVE_VERSIONS = statement('select * from keyweave.live_versions($1)');
export const LOCK_BATCH = statement('select keyweave.lock_batch($1, $2)');

/** Shares the tables' locks, and takes the items'. Both lists must be sorted. */
export function lockBatchCall(tableIds: readonly number[], itemLocks: readonly number[]): Call {
  return [LOCK_BATCH, intArray(tableIds), intArray(itemLocks)];
}

export function readRowsCall(addresses: readonly RowAddress[]): Call {
  return [READ_ROWS, ...addressArrays(addresses)];
}

/** The rows in the order asked for, with `undefined` for those that do not exist. */
export function parseRows(found: readonly Columns[], count: number): (Row | undefined)[] {
  const rows = new Array<Row | undefined>(count).fill(undefined);
  for (const [ordinal, size, text] of found) rows[Number(ordinal) - 1] = { size: Number(size), text: text as string };
  return rows;
}

export function liveVersionsCall(requests: readonly { request: { tables: readonly TableVersion[] } }[]): Call {
  const versions = new Set<number>();
  for (const { request } of requests) for (const table of request.tables) versions.add(table.version);
  return [LIVE_VERSIONS, intArray([...versions])];
}

/** Gives a test of whether all of a request's tables still have the definitions that it was planned on. */
export function parseLiveVersions(found: readonly Columns[]): (tables: readonly TableVersion[]) => boolean {
  const live = new Set(found.map(([version]) => Number(version)));
  return (tables) => tables.every((table) => live.has(table.version));
}
