import type { Context } from '../context.ts';
import { StoredItem } from '../items/stored-item.ts';
import type { RowAddress, RowPosition } from '../storage/rows.ts';
import { type Table, tableFromRecord } from '../tables/table.ts';
import type { ShelfRecord } from './copy.ts';

const PAGE_ROWS = 4000;
const PAGE_BYTES = 2 * 1024 * 1024;
const FIRST_POSITION: RowPosition = { partition: '\x00'.repeat(16), sort: '' };

export interface ShelvedItem extends RowPosition {
  readonly stored: StoredItem;
}

export interface ShelfPage {
  readonly items: ShelvedItem[];
  /** Where the next page starts, if there may be one. */
  readonly next: RowPosition | undefined;
}

/** Reads the items of a table, a backup or a snapshot. Unlike `Reader`, it needs no live table, and gives their positions. */
export class Shelf {
  readonly table: Table;
  readonly #context: Context;

  constructor(context: Context, { id, name, definition }: ShelfRecord) {
    this.#context = context;
    this.table = tableFromRecord(name, { id, version: 0, definition: JSON.stringify(definition) });
  }

  async page(from: RowPosition = FIRST_POSITION): Promise<ShelfPage> {
    const rows = await this.#context.copyStore.page(this.table.id, from, PAGE_ROWS, PAGE_BYTES);
    const texts = await this.#context.vault.openAll(rows.map((row) => row.text));
    const items = rows.map(({ partition, sort, size }, position) => ({
      partition,
      sort,
      stored: StoredItem.fromRow({ size, text: texts[position] as string }) as StoredItem,
    }));
    const last = rows.at(-1);
    const full =
      rows.length === PAGE_ROWS || rows.reduce((sum, row) => sum + Buffer.byteLength(row.text), 0) >= PAGE_BYTES;
    return { items, next: last && full ? { partition: last.partition, sort: `${last.sort}\x00` } : undefined };
  }

  async itemsAt(positions: readonly RowPosition[]): Promise<(StoredItem | undefined)[]> {
    const { copyStore, vault } = this.#context;
    const rows = await copyStore.rows(positions.map((position) => this.address(position)));
    return vault.withKeys(() => rows.map((row) => StoredItem.fromRow(vault.openRow(row))));
  }

  address({ partition, sort }: RowPosition): RowAddress {
    return { keyspace: this.table.id, partition, sort };
  }
}
