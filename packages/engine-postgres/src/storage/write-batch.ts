import type { Clock } from '../clock.ts';
import type { Vault } from '../encryption/vault.ts';
import { BatchSeals } from './batch-seals.ts';
import type { Pending } from './batcher.ts';
import type { Database, Decision } from './database.ts';
import { LogBatch, type LogNote, stampAddresses } from './log-batch.ts';
import { addressArrays, intArray, textArray } from './parameters.ts';
import { type Call, type CallResult, rowsAt, statement } from './round-trip.ts';
import { liveVersionsCall, lockBatchCall, parseLiveVersions, parseRows, readRowsCall } from './row-statements.ts';
import { type Row, type RowAddress, rowId, StaleTable, type TableVersion } from './rows.ts';

export const DELETE_ROWS = statement('select keyweave.delete_rows($1, $2, $3)');
export const PUT_ROWS = statement(`
  insert into keyweave.items (keyspace, partition, sort, size, item)
  select * from unnest($1::integer[], $2::uuid[], $3::bytea[], $4::integer[], $5::text[])
  on conflict (keyspace, partition, sort) do update set size = excluded.size, item = excluded.item`);

/** Small updates of large, much-indexed items write far more than they bring. Past this, the rest wait for a new transaction. */
const MAX_WRITTEN_BYTES = 16 * 1024 * 1024;

/** Puts `row` at `address`, or without one deletes what is there. */
export interface RowChange {
  readonly address: RowAddress;
  readonly row: Row | undefined;
  /** Set on the change to an item that its table's change log is to record. */
  readonly logged?: LogNote | undefined;
}

/** A write to one item or several. It is applied whole or not at all. */
export interface WriteEntry<Result = unknown> {
  readonly tables: readonly TableVersion[];
  /** The items to lock and read. An item's lock also covers its index entries. */
  readonly addresses: readonly RowAddress[];
  /** About how much data the request brings. */
  readonly bytes: number;
  /**
   * Chooses the changes, given the locked items as earlier entries left them. Throwing fails this entry alone.
   * It may be called again after a rollback, so it must have no effects.
   */
  decide(current: (Row | undefined)[]): { changes: readonly RowChange[]; result: Result };
}

export type PendingWrite = Pending<WriteEntry & { readonly ids: readonly string[] }, unknown>;

/** Runs one transaction, and settles its entries only once it has committed. Returns those that did not fit. */
export async function commitBatch(
  database: Database,
  clock: Clock,
  vault: Vault,
  batch: readonly PendingWrite[],
): Promise<PendingWrite[]> {
  const addresses = new Map<string, RowAddress>();
  const tableIds = new Set<number>();
  for (const { request } of batch) {
    for (const [position, id] of request.ids.entries()) addresses.set(id, request.addresses[position] as RowAddress);
    for (const table of request.tables) tableIds.add(table.id);
  }
  const locks = [...addresses.keys()].map(lockId).sort(ascending);
  for (const { request } of batch) for (const stamp of stampAddresses(request)) addresses.set(rowId(stamp), stamp);
  const ids = [...addresses.keys()];
  // Locking is a statement of its own, so that the snapshots of the reads are taken after it.
  const lock = lockBatchCall([...tableIds].sort(ascending), locks);
  const settlements = await database.transact(
    [lock, liveVersionsCall(batch), readRowsCall([...addresses.values()])],
    (results) => evaluate(batch, ids, results, clock.now(), new BatchSeals(vault)),
  );
  for (const settle of settlements) settle();
  return batch.slice(settlements.length);
}

function evaluate(
  batch: readonly PendingWrite[],
  ids: string[],
  results: CallResult[],
  now: number,
  seals: BatchSeals,
): Decision<(() => void)[]> {
  const log = new LogBatch(now, seals);
  const areLive = parseLiveVersions(rowsAt(results, 1));
  const stored = parseRows(rowsAt(results, 2), ids.length);
  const current = new Map(ids.map((id, position) => [id, seals.open(id, stored[position])]));
  const latest = new Map<string, RowChange>();
  const settlements: (() => void)[] = [];
  let writtenBytes = 0;
  const apply = (change: RowChange): void => {
    const id = rowId(change.address);
    current.set(id, change.row);
    latest.set(id, change);
    writtenBytes += change.row?.size ?? 0;
  };
  for (const { request, resolve, reject } of batch) {
    if (writtenBytes + log.bytes > MAX_WRITTEN_BYTES) break;
    try {
      if (!areLive(request.tables)) throw new StaleTable();
      seals.admit(request.tables, () => [...request.ids, ...stampAddresses(request).map(rowId)]);
      const { changes, result } = request.decide(request.ids.map((id) => current.get(id)));
      for (const change of changes) {
        apply(change);
        const restamp = change.logged && log.add(change, change.logged, current);
        if (restamp) apply(restamp);
      }
      settlements.push(() => resolve(result));
    } catch (error) {
      settlements.push(() => reject(error));
    }
  }
  return { writes: [...writeCalls(latest.values(), seals), ...log.calls()], result: settlements };
}

export function writeCalls(changes: Iterable<RowChange>, seals: BatchSeals): Call[] {
  const deleted: RowAddress[] = [];
  const put: RowAddress[] = [];
  const sizes: number[] = [];
  const texts: string[] = [];
  for (const { address, row } of changes) {
    if (row === undefined) {
      deleted.push(address);
    } else {
      put.push(address);
      sizes.push(row.size);
      texts.push(seals.seal(address.keyspace, row).text);
    }
  }
  const calls: Call[] = [];
  if (deleted.length > 0) calls.push([DELETE_ROWS, ...addressArrays(deleted)]);
  if (put.length > 0) calls.push([PUT_ROWS, ...addressArrays(put), intArray(sizes), textArray(texts)]);
  return calls;
}

/** 32-bit FNV-1a. Items that share a lock merely take turns. Every process must compute the same, so this is part of the format. */
function lockId(id: string): number {
  let hash = 0x811c9dc5;
  for (let position = 0; position < id.length; position++) hash = Math.imul(hash ^ id.charCodeAt(position), 0x01000193);
  return hash;
}

function ascending(left: number, right: number): number {
  return left - right;
}
