// Rewrites stored text under another data key. It takes no item's lock: a row is replaced only if it is still as it was read.
import type { Database } from './database.ts';
import { advanceJob, type Job } from './job-store.ts';
import { addressArrays, binary, intArray, parseBinary, textArray } from './parameters.ts';
import { type Call, rowsAt, statement } from './round-trip.ts';
import { liveVersionsCall, lockBatchCall, parseLiveVersions } from './row-statements.ts';
import { type RowAddress, StaleTable, type TableVersion } from './rows.ts';

export const MAX_BYTES = 1024 * 1024;

export const NEXT_ROWS = statement(`
  select encode(uuid_send(partition), 'hex'), encode(sort, 'hex'), item from (
    select *, sum(size) over (order by partition, sort) - size as bytes_before from (
      select * from keyweave.items where keyspace = $1 and (partition, sort) >= ($2, $3) order by partition, sort limit 1024
    ) next_rows
  ) counted where bytes_before < ${MAX_BYTES} order by partition, sort`);
// Skipping locked rows means never waiting for a write batch, which may be waiting for this.
export const SWAP_ROWS = statement(`
  update keyweave.items set item = swap.new_text from (
    select found.ctid, wanted.new_text
    from unnest($1::integer[], $2::uuid[], $3::bytea[], $4::text[], $5::text[])
      as wanted (keyspace, partition, sort, old_text, new_text),
    lateral (
      select i.ctid from keyweave.items i
      where (i.keyspace, i.partition, i.sort) = (wanted.keyspace, wanted.partition, wanted.sort) and i.item = wanted.old_text
      for update skip locked
    ) found
  ) swap where items.ctid = swap.ctid returning 1`);
const NEXT_PARTS = statement('select * from keyweave.read_log($1, $2, 2000, $3)');
const SWAP_PART = statement(`
  update keyweave.log_parts set changes = $3 from (
    select batch, $2::bigint - (stop - count) as skipped from keyweave.log_batches
    where table_id = $1 and stop > $2 order by stop limit 1
  ) part where (log_parts.batch, log_parts.skipped) = (part.batch, part.skipped)`);
const LOCK_LOG = statement('select pg_advisory_xact_lock(1263992840, $1)');
const FORGET_HOT_KEYS = statement(`
  delete from keyweave.ledger where keyspace = any ($1) and subject = 'key' and not starts_with(label, '!')`);
const BY_KEY: Call = [statement("select set_config('enable_seqscan', 'off', true), set_config('jit', 'off', true)")];

export interface StoredText {
  readonly address: RowAddress;
  readonly text: string;
}

/** Some lines of a log, from the position `start`. */
export interface LogPart {
  readonly start: number;
  readonly lines: readonly string[];
}

/** Drops the hot keys that were counted before their table was encrypted. */
export function forgetPlainHotKeys(keyspaces: readonly number[]): Call {
  return [FORGET_HOT_KEYS, intArray(keyspaces)];
}

export class ConversionStore {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  /** The rows from the job's position, as they are stored. */
  async nextRows({ keyspace, position }: Job): Promise<StoredText[]> {
    const rows = await this.#database.rows(NEXT_ROWS, `${keyspace}`, binary(position.partition), binary(position.sort));
    return rows.map(([partition, sort, text]) => ({
      address: { keyspace, partition: parseBinary(partition), sort: parseBinary(sort) },
      text: text as string,
    }));
  }

  /** Returns whether all were replaced. One that is being written is left as it is. */
  async swapRows(table: TableVersion, rows: readonly StoredText[], texts: readonly string[]): Promise<boolean> {
    const swap: Call = [
      SWAP_ROWS,
      ...addressArrays(rows.map((row) => row.address)),
      textArray(rows.map((row) => row.text)),
      textArray(texts),
    ];
    return (await this.commit(table, [BY_KEY, swap])) === rows.length;
  }

  async nextParts(tableId: number, from: number): Promise<LogPart[]> {
    const parts = await this.#database.rows(NEXT_PARTS, `${tableId}`, `${from}`, `${MAX_BYTES}`);
    return parts.map(([start, , lines]) => ({ start: Number(start), lines: (lines as string).split('\n') }));
  }

  /** The log's lock keeps trimming, which also changes many parts, from meeting this half-way. */
  async swapParts(table: TableVersion, parts: readonly LogPart[], job: Job, reached: Job['position']): Promise<void> {
    const id = `${table.id}`;
    const swaps = parts.map(({ start, lines }): Call => [SWAP_PART, id, `${start}`, lines.join('\n')]);
    await this.commit(table, [[LOCK_LOG, id], ...swaps, advanceJob(job, reached)]);
  }

  /** Commits the calls only if the table is unchanged, since a change of key starts its jobs anew. Counts the last one's rows. */
  commit(table: TableVersion, calls: readonly Call[]): Promise<number> {
    const reads = [lockBatchCall([table.id], []), liveVersionsCall([{ request: { tables: [table] } }]), ...calls];
    return this.#database.transact(reads, (results) => {
      if (!parseLiveVersions(rowsAt(results, 1))([table])) throw new StaleTable();
      return { writes: [], result: rowsAt(results, -1).length };
    });
  }
}
