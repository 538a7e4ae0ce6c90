import { isSealed, SEAL_MARK } from '../encryption/data-key.ts';
import type { Vault } from '../encryption/vault.ts';
import { Batcher, type Pending } from './batcher.ts';
import type { Database } from './database.ts';
import { binary, intArray } from './parameters.ts';
import { type Call, type Columns, rowsAt, statement } from './round-trip.ts';
import { liveVersionsCall, parseLiveVersions, parseRows, readRowsCall } from './row-statements.ts';
import { type Bytes, type Row, type RowAddress, type RowPosition, StaleTable, type TableVersion } from './rows.ts';

export const READ_RANGE = statement('select * from keyweave.read_range($1, $2, $3, $4, $5, $6, $7, $8)');
const PARTITION_SIZE = statement(
  'select coalesce(sum(size), 0) from keyweave.items where keyspace = any ($1) and partition = $2',
);

const ROWS_PER_BATCH = 128;
const RANGES_PER_BATCH = 16;

/** What stands between the rows of a page. Stored text never holds a line break. */
export const ROW_SEPARATOR = ',\n';

export type Range =
  /** Within one partition, from `low` up to but excluding `high`. */
  | { direction: 'ascending' | 'descending'; partition: Bytes; low: Bytes; high: Bytes }
  /** Across partitions, with both ends included. */
  | { direction: 'across'; from: RowPosition; lastPartition: Bytes };

export interface RangeRead {
  readonly tables: readonly TableVersion[];
  readonly keyspace: number;
  readonly range: Range;
  readonly maxRows: number;
  /** The row that reaches this total is the page's last. */
  readonly maxBytes: number;
}

export interface Page {
  readonly count: number;
  readonly bytes: number;
  /** The rows' texts, joined by `ROW_SEPARATOR`. */
  readonly text: string;
  /** Whether a limit ended the page, so that more rows may follow. */
  readonly full: boolean;
}

interface PointRead {
  readonly tables: readonly TableVersion[];
  readonly addresses: readonly RowAddress[];
}

/**
 * Reads that arrive together share a round trip. Its last statement checks the tables' versions: a definition
 * that is still current after the read was current during it. A read on an old one rejects with `StaleTable`.
 */
export class Reader {
  readonly #database: Database;
  readonly #vault: Vault;
  readonly #points = new Batcher<PointRead, (Row | undefined)[]>({
    lanes: 2,
    enough: 12,
    take: takePoints,
    run: (batch) => this.#readPoints(batch),
  });
  readonly #ranges = new Batcher<RangeRead, Page>({
    lanes: 4,
    enough: RANGES_PER_BATCH,
    take: (queue) => queue.splice(0, RANGES_PER_BATCH),
    run: (batch) => this.#readRanges(batch),
  });

  constructor(database: Database, vault: Vault) {
    this.#vault = vault;
    this.#database = database;
  }

  /** Whether `rows` reads all from one snapshot. On Citus only the rows of one partition share one. */
  get hasOneSnapshot(): boolean {
    return !this.#database.distributed;
  }

  rows(tables: readonly TableVersion[], addresses: readonly RowAddress[]): Promise<(Row | undefined)[]> {
    return this.#points.submit({ tables, addresses });
  }

  range(read: RangeRead): Promise<Page> {
    return this.#ranges.submit(read);
  }

  async partitionSize(keyspaces: readonly number[], partition: Bytes): Promise<number> {
    const rows = await this.#database.rows(PARTITION_SIZE, intArray(keyspaces), binary(partition));
    return Number(rows[0]?.[0]);
  }

  async #readPoints(batch: Pending<PointRead, (Row | undefined)[]>[]): Promise<void> {
    const addresses: RowAddress[] = [];
    for (const { request } of batch) addresses.push(...request.addresses);
    const results = await this.#database.run([readRowsCall(addresses), liveVersionsCall(batch)]);
    const rows = parseRows(rowsAt(results, 0), addresses.length);
    const areLive = parseLiveVersions(rowsAt(results, 1));
    let start = 0;
    for (const { request, resolve, reject } of batch) {
      const end = start + request.addresses.length;
      const found = rows.slice(start, end);
      if (!areLive(request.tables)) reject(new StaleTable());
      else if (found.some((row) => row !== undefined && isSealed(row.text)))
        this.#openRows(found).then(resolve, reject);
      else resolve(found);
      start = end;
    }
  }

  async #readRanges(batch: Pending<RangeRead, Page>[]): Promise<void> {
    const results = await this.#database.run([
      ...batch.map(({ request }) => rangeCall(request)),
      liveVersionsCall(batch),
    ]);
    const areLive = parseLiveVersions(rowsAt(results, -1));
    batch.forEach(({ request, resolve, reject }, position) => {
      const page = parsePage(rowsAt(results, position)[0] as Columns, request);
      if (!areLive(request.tables)) reject(new StaleTable());
      else if (isSealed(page.text) || page.text.includes(`\n${SEAL_MARK}`)) this.#openPage(page).then(resolve, reject);
      else resolve(page);
    });
  }

  #openRows(rows: readonly (Row | undefined)[]): Promise<(Row | undefined)[]> {
    return this.#vault.withKeys(() => rows.map((row) => this.#vault.openRow(row)));
  }

  async #openPage(page: Page): Promise<Page> {
    return { ...page, text: (await this.#vault.openAll(page.text.split(ROW_SEPARATOR))).join(ROW_SEPARATOR) };
  }
}

function takePoints<Entry extends { request: PointRead }>(queue: Entry[]): Entry[] {
  let taken = 0;
  let rows = 0;
  for (const { request } of queue) {
    rows += request.addresses.length;
    if (taken > 0 && rows > ROWS_PER_BATCH) break;
    taken++;
  }
  return queue.splice(0, taken);
}

function rangeCall({ keyspace, range, maxRows, maxBytes }: RangeRead): Call {
  const bounds =
    range.direction === 'across'
      ? [range.from.partition, range.lastPartition, range.from.sort, '']
      : [range.partition, range.partition, range.low, range.high];
  return [READ_RANGE, range.direction, `${keyspace}`, ...bounds.map(binary), `${maxRows}`, `${maxBytes}`];
}

function parsePage(columns: Columns, { maxRows, maxBytes }: RangeRead): Page {
  const count = Number(columns[0]);
  const bytes = Number(columns[1]);
  return { count, bytes, text: columns[2] as string, full: count >= maxRows || bytes >= maxBytes };
}
