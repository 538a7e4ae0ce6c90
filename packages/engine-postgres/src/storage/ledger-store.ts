import { hash, randomUUID } from 'node:crypto';
import type { Traffic } from '@keyweave/core/engine/capacity-operations';
import type { Vault } from '../encryption/vault.ts';
import type { Database } from './database.ts';
import { intArray } from './parameters.ts';
import { type Call, type Columns, rowsAt, statement } from './round-trip.ts';

/** How many minutes each kind of line is kept. */
export const RETENTION = { operation: 35 * 24 * 60, partition: 24 * 60, key: 24 * 60 };

// Rows are written in key order, so that two processes cannot deadlock.
const ADD_LINES = statement(`
  insert into keyweave.ledger as old
  select keyspace, subject, minute, decode(label_hash, 'hex'), min(label),
    sum("Requests"), sum("ReadUnits"), sum("WriteUnits"), sum("ThrottledReads"), sum("ThrottledWrites")
  from json_to_recordset($1::json) as line(keyspace integer, subject text, minute integer, label_hash text, label text,
    "Requests" bigint, "ReadUnits" float8, "WriteUnits" float8, "ThrottledReads" bigint, "ThrottledWrites" bigint)
  group by keyspace, subject, minute, label_hash order by 1, 2, 3, 4
  on conflict (keyspace, subject, minute, label_hash) do update set
    requests = old.requests + excluded.requests,
    read_units = old.read_units + excluded.read_units,
    write_units = old.write_units + excluded.write_units,
    throttled_reads = old.throttled_reads + excluded.throttled_reads,
    throttled_writes = old.throttled_writes + excluded.throttled_writes`);
const ADD_SPLITS = statement(`
  insert into keyweave.splits select * from json_to_recordset($1::json) as split(keyspace integer, start bigint) order by 1, 2
  on conflict do nothing`);
const SPLITS = statement('select keyspace, start from keyweave.splits where keyspace = any ($1)');
const TRIM = statement(`
  delete from keyweave.ledger where ctid = any (array(select ctid from keyweave.ledger
    where minute < $1::integer - case subject when 'operation' then ${RETENTION.operation} when 'partition' then ${RETENTION.partition}
      else ${RETENTION.key} end
    for update skip locked))`);
const FORGET = statement(`
  with lines as (delete from keyweave.ledger where keyspace = any ($1)),
    splits as (delete from keyweave.splits where keyspace = any ($1)),
    buckets as (delete from keyweave.buckets where keyspace = any ($1)),
    policies as (delete from keyweave.scaling_policies where keyspace = any ($1))
  delete from keyweave.scaling_activities where table_id = any ($1)`);
const SUMS = 'sum(requests), sum(read_units), sum(write_units), sum(throttled_reads), sum(throttled_writes)';
const LINES = 'from keyweave.ledger where keyspace = any ($1) and subject = $2 and minute between $3 and $4';
const BY_MINUTE = statement(
  `select keyspace, minute, label, ${SUMS} ${LINES} group by 1, 2, 3 order by 2, array_position($1, keyspace), 3`,
);
const BY_LABEL = statement(`select keyspace, min(minute), min(label), ${SUMS} ${LINES} group by 1, label_hash`);
const SPEND = statement(`
  insert into keyweave.buckets as old values ($1, $2, $3::float8 - $4::float8, $6, $7, false)
  on conflict (keyspace, kind) do update set
    tokens = least($3, old.tokens + greatest(0, $6 - old.at) / 1000 * $5::float8) - $4,
    at = greatest(old.at, $6), spender = $7, contested = old.spender <> $7
  returning tokens, contested`);
const SIZES = statement(`
  select width_bucket(('x' || left(partition::text, 8))::bit(32)::bigint, $2::bigint[]), count(*) filter (where keyspace = $3), sum(size)
  from keyweave.items where keyspace = any ($1) group by 1`);

export interface LedgerLine extends Traffic {
  readonly keyspace: number;
  readonly minute: number;
  readonly subject: keyof typeof RETENTION;
  readonly label: string;
  /** Seals the label, if that is a hot key of an encrypted table. */
  readonly dataKey?: number | undefined;
}

export interface Spending {
  readonly keyspace: number;
  readonly kind: string;
  readonly units: number;
  readonly rate: number;
  readonly size: number;
}

/** Commit this with the removal of a table or an index. */
export function forgetCapacity(keyspaces: readonly number[]): Call {
  return [FORGET, intArray(keyspaces)];
}

/** The usage ledger, the partitions' bounds and the shared token buckets. */
export class LedgerStore {
  readonly #database: Database;
  readonly #vault: Vault;
  readonly #spender = randomUUID();

  constructor(database: Database, vault: Vault) {
    this.#vault = vault;
    this.#database = database;
  }

  /** Adds lines and splits, and returns all the splits of these keyspaces. With `minute`, it also drops what is too old by then. */
  async add(
    lines: readonly LedgerLine[],
    splits: readonly { keyspace: number; start: number }[],
    keyspaces: readonly number[],
    minute: number | undefined,
  ): Promise<Map<number, number[]>> {
    const writes: Call[] = [
      [ADD_LINES, JSON.stringify(await this.#asStored(lines))],
      [ADD_SPLITS, JSON.stringify(splits)],
    ];
    if (minute !== undefined) writes.push([TRIM, `${minute}`]);
    return this.#database.transact([[SPLITS, intArray(keyspaces)]], (results) => ({
      writes,
      result: splitsIn(rowsAt(results, 0)),
    }));
  }

  /** An engine that lacks a table's key can still count its requests, but cannot record their keys. */
  async #asStored(lines: readonly LedgerLine[]): Promise<object[]> {
    const stored: object[] = [];
    for (const line of lines) {
      const { label: plain, dataKey } = line;
      const label =
        dataKey === undefined
          ? plain
          : await this.#vault.withKeys(() => this.#vault.reseal(plain, dataKey)).catch(() => undefined);
      if (label !== undefined) stored.push({ ...line, label, label_hash: hash('sha256', plain) });
    }
    return stored;
  }

  async splits(keyspace: number): Promise<number[]> {
    return splitsIn(await this.#database.rows(SPLITS, intArray([keyspace]))).get(keyspace) ?? [];
  }

  /** Both minutes are included. Unless `byMinute`, each label has one line for the whole period. */
  async lines(
    keyspaces: readonly number[],
    subject: LedgerLine['subject'],
    [first, last]: readonly [number, number],
    byMinute: boolean,
  ): Promise<LedgerLine[]> {
    const rows = await this.#database.rows(
      byMinute ? BY_MINUTE : BY_LABEL,
      intArray(keyspaces),
      subject,
      `${first}`,
      `${last}`,
    );
    const labels = await this.#vault.openAll(rows.map(([, , label]) => label as string));
    return rows.map(([keyspace, minute, , ...sums], position) => {
      const [Requests = 0, ReadUnits = 0, WriteUnits = 0, ThrottledReads = 0, ThrottledWrites = 0] = sums.map(Number);
      return {
        keyspace: Number(keyspace),
        minute: Number(minute),
        subject,
        label: labels[position] as string,
        Requests,
        ReadUnits,
        WriteUnits,
        ThrottledReads,
        ThrottledWrites,
      };
    });
  }

  /** Takes units from the shared buckets. Gives the balance of each that another process has used since this one last did. */
  async spend(spending: readonly Spending[], now: number): Promise<(number | undefined)[]> {
    const ordered = spending.toSorted((a, b) => a.keyspace - b.keyspace || a.kind.localeCompare(b.kind));
    const calls = ordered.map(
      ({ keyspace, kind, size, units, rate }): Call => [
        SPEND,
        ...[keyspace, kind, size, units, rate, now].map(String),
        this.#spender,
      ],
    );
    const results = await this.#database.commitThenRun(calls, []);
    return spending.map((each) => {
      const [tokens, contested] = rowsAt(results, ordered.indexOf(each))[0] as Columns;
      return contested === 't' ? Number(tokens) : undefined;
    });
  }

  /** What each range holds. It reads the size of every row. The first keyspace's rows are the items. */
  async sizes(keyspaces: readonly number[], starts: readonly number[]): Promise<{ items: number; bytes: number }[]> {
    const rows = await this.#database.rows(SIZES, intArray(keyspaces), `{${starts.join()}}`, `${keyspaces[0]}`);
    const sizes = starts.map(() => ({ items: 0, bytes: 0 }));
    for (const [position, items, bytes] of rows)
      sizes[Number(position) - 1] = { items: Number(items), bytes: Number(bytes) };
    return sizes;
  }
}

function splitsIn(rows: readonly Columns[]): Map<number, number[]> {
  const splits = new Map<number, number[]>(rows.map(([keyspace]) => [Number(keyspace), []]));
  for (const [keyspace, start] of rows) splits.get(Number(keyspace))?.push(Number(start));
  return splits;
}
