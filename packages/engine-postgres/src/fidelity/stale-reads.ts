import { MAX_ITEM_BYTES } from '@keyweave/core/values/size';
import { indexEntry } from '../items/index-entries.ts';
import { entryAddress, itemAddress } from '../items/key-encoding.ts';
import type { WriteOutcome } from '../items/planned-write.ts';
import { StoredItem } from '../items/stored-item.ts';
import { type Page, type Range, type RangeRead, type Reader, ROW_SEPARATOR } from '../storage/reader.ts';
import { type Row, type RowAddress, rowId } from '../storage/rows.ts';
import type { Index, Table } from '../tables/table.ts';
import type { Hardships } from './hardships.ts';

// AWS promises no bound, and says that a second is usual. These are a model.
const SHORTEST_LAG = 100;
const LONGEST_LAG = 1000;
/** On a clock that stands still, the oldest changes show anyway once there are this many. */
const MOST_HIDDEN = 100_000;

/** A row whose latest changes eventually consistent reads do not see yet. */
interface Lagging {
  readonly address: RowAddress;
  /** What it was before each change, oldest first. */
  readonly changes: { readonly before: StoredItem | undefined; readonly shownAt: number }[];
}

function addressIn(table: Table, index: Index | undefined, { item }: StoredItem): RowAddress {
  return index ? entryAddress(table, index, item) : itemAddress(table, item);
}

/** Makes eventually consistent reads, and so every global index, see each write only after a delay. */
export class StaleReads {
  readonly #rows = new Map<string, Lagging>();

  constructor(readonly hardships: Hardships) {}

  hide(table: Table, address: RowAddress, { before, after }: WriteOutcome, now: number): void {
    if (before === after) return;
    for (const index of [undefined, ...table.indexes]) {
      // It follows from the key and not from the order of requests, so that concurrent writers get the same run too.
      const chance = this.hardships.chance(
        `${index?.local === false ? index.name : ''} ${address.partition}${address.sort}`,
      );
      const shownAt = now + SHORTEST_LAG + chance * (LONGEST_LAG - SHORTEST_LAG);
      const [old, next] = index ? [indexEntry(index, before), indexEntry(index, after)] : [before, after];
      const [from, to] = [old, next].map((entry) => entry && addressIn(table, index, entry));
      if (from) this.#add(from, old, shownAt, now);
      if (to && (!from || rowId(to) !== rowId(from))) this.#add(to, undefined, shownAt, now);
    }
    for (const [id, row] of this.#rows) {
      if (this.#rows.size <= MOST_HIDDEN && this.#isLagging(row, now)) break;
      this.#rows.delete(id);
    }
  }

  /** What an eventually consistent read finds where the database has `current`. */
  row(address: RowAddress, current: Row | undefined, now: number): Row | undefined {
    const row = this.#rows.get(rowId(address));
    return row && this.#isLagging(row, now) ? row.changes[0]?.before : current;
  }

  async page(reader: Reader, table: Table, index: Index | undefined, read: RangeRead, now: number): Promise<Page> {
    const lagging = [...this.#rows.values()].filter(
      (row) => row.address.keyspace === read.keyspace && isWithin(row.address, read.range) && this.#isLagging(row, now),
    );
    if (lagging.length === 0) return reader.range(read);
    // Enough more is read that the page is still full when the hidden rows are taken out.
    const more = {
      maxRows: read.maxRows + lagging.length,
      maxBytes: Math.min(read.maxBytes + lagging.length * MAX_ITEM_BYTES, 2 ** 30),
    };
    const rows = new Map(
      StoredItem.allOf(await reader.range({ ...read, ...more })).map((stored): [string, StoredItem | undefined] => [
        rowId(addressIn(table, index, stored)),
        stored,
      ]),
    );
    for (const { address, changes } of lagging) rows.set(rowId(address), changes[0]?.before);
    const order = read.range.direction === 'descending' ? -1 : 1;
    const texts: string[] = [];
    let bytes = 0;
    const isFull = (): boolean => texts.length >= read.maxRows || bytes >= read.maxBytes;
    for (const [, stored] of [...rows].sort(([a], [b]) => (a < b ? -order : order))) {
      if (stored === undefined || isFull()) continue;
      texts.push(stored.text);
      bytes += stored.size;
    }
    return { count: texts.length, bytes, text: texts.join(ROW_SEPARATOR), full: isFull() };
  }

  #add(address: RowAddress, before: StoredItem | undefined, shownAt: number, now: number): void {
    const id = rowId(address);
    const row = this.#rows.get(id) ?? { address, changes: [] };
    // Changes that show together need only the first.
    if (!this.#isLagging(row, now) || row.changes.at(-1)?.shownAt !== shownAt) row.changes.push({ before, shownAt });
    this.#rows.delete(id);
    this.#rows.set(id, row);
  }

  #isLagging({ changes }: Lagging, now: number): boolean {
    while (changes[0] && changes[0].shownAt <= now) changes.shift();
    return changes.length > 0;
  }
}

function isWithin({ partition, sort }: RowAddress, range: Range): boolean {
  if (range.direction === 'across')
    return partition + sort >= range.from.partition + range.from.sort && partition <= range.lastPartition;
  return partition === range.partition && sort >= range.low && sort < range.high;
}
