import type { BatchSeals } from './batch-seals.ts';
import { type ChangeKind, printLine } from './log-lines.ts';
import { intArray, textArray } from './parameters.ts';
import { type Call, statement } from './round-trip.ts';
import { type Row, type RowAddress, rowId, type TableVersion } from './rows.ts';
import { expiryStamp, FIRST_STAMP, stampAddress, stampRow, writeStamp } from './stamps.ts';
import type { RowChange, WriteEntry } from './write-batch.ts';

const APPEND = statement('select keyweave.append_log($1, $2, $3, $4, $5, $6, $7)');

/** A reader that wants one change fetches the part that holds it. */
const PART_LENGTH = 128 * 1024;

/** What the log needs beside the item's new row. */
export interface LogNote {
  readonly table: TableVersion;
  readonly kind: ChangeKind;
  readonly before: Row | undefined;
  /** The stamp of a change from another Region. */
  readonly stamp: string | undefined;
}

/** The stamps of the entry's items, which their locks cover and which are read with them. */
export function stampAddresses({ tables, addresses }: WriteEntry): RowAddress[] {
  const found: RowAddress[] = [];
  for (const { id, stamping } of tables) {
    if (stamping === undefined) continue;
    for (const address of addresses) if (address.keyspace === id) found.push(stampAddress(stamping, address));
  }
  return found;
}

/** Gathers the changes of one write batch, in order, for the logs of their tables. */
export class LogBatch {
  readonly #now: number;
  readonly #seals: BatchSeals;
  readonly #logs = new Map<number, { lines: string[]; own: number }>();
  /** About how much the log adds to the batch. */
  bytes = 0;

  constructor(now: number, seals: BatchSeals) {
    this.#seals = seals;
    this.#now = Math.floor(now);
  }

  /** Returns the change to the item's stamp, if it needs a new one. */
  add(
    { address, row }: RowChange,
    note: LogNote,
    current: ReadonlyMap<string, Row | undefined>,
  ): RowChange | undefined {
    const { table, kind } = note;
    const before = this.#seals.seal(table.id, note.before);
    const after = this.#seals.seal(table.id, row);
    const foreign = note.stamp !== undefined;
    const restamp = foreign ? undefined : this.#restamp(address, note, current);
    const line = printLine({ kind, foreign, stamp: note.stamp ?? restamp?.row?.text ?? '', before, after });
    const log = this.#logs.get(table.id) ?? { lines: [], own: 0 };
    this.#logs.set(table.id, log);
    log.lines.push(line);
    if (!foreign) log.own++;
    this.bytes += line.length;
    return restamp;
  }

  calls(): Call[] {
    return [...this.#logs].map(([id, { lines, own }]) => [
      APPEND,
      ...[id, lines.length, own, this.#now].map(String),
      ...parts(lines),
    ]);
  }

  #restamp(
    item: RowAddress,
    { table, kind }: LogNote,
    current: ReadonlyMap<string, Row | undefined>,
  ): RowChange | undefined {
    if (table.stamping === undefined) return undefined;
    const address = stampAddress(table.stamping, item);
    const previous = current.get(rowId(address))?.text ?? FIRST_STAMP;
    const stamp = kind === 'expiry' ? expiryStamp(previous) : writeStamp(previous, this.#now, table.stamping.region);
    return { address, row: stampRow(stamp) };
  }
}

/** Three parameters: for each part, the number of lines before it, the number in it, and its text. */
function parts(lines: readonly string[]): Buffer[] {
  const skips: number[] = [];
  const counts: number[] = [];
  const texts: string[] = [];
  for (let start = 0, end = 0; start < lines.length; start = end) {
    for (let length = 0; end < lines.length && length < PART_LENGTH; end++) length += (lines[end] as string).length;
    skips.push(start);
    counts.push(end - start);
    texts.push(lines.slice(start, end).join('\n'));
  }
  return [intArray(skips), intArray(counts), textArray(texts)];
}
