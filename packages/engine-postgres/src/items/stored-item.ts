// The one place where an item becomes stored text, and stored text an item or a part of a reply.
import type { Item } from '@keyweave/core/engine/attribute-value';
import { itemSize } from '@keyweave/core/values/size';
import { type Path, project } from '../expressions/index.ts';
import { Json } from '../reply.ts';
import { type Page, ROW_SEPARATOR } from '../storage/reader.ts';
import type { Row } from '../storage/rows.ts';

/** An item and its text, each made from the other only when needed. Most reads never parse, and a hot key is printed once a batch. */
export class StoredItem implements Row {
  #item: Item | undefined;
  #text: string | undefined;
  #size: number | undefined;

  private constructor(item: Item | undefined, text: string | undefined, size: number | undefined) {
    this.#item = item;
    this.#text = text;
    this.#size = size;
  }

  /** `item` must be canonical, and is never changed afterwards. */
  static of(item: Item): StoredItem {
    return new StoredItem(item, undefined, undefined);
  }

  static fromRow(row: Row | undefined): StoredItem | undefined {
    return row === undefined || row instanceof StoredItem ? row : new StoredItem(undefined, row.text, row.size);
  }

  static allOf(page: Page): StoredItem[] {
    if (page.count === 0) return [];
    return page.text.split(ROW_SEPARATOR).map((text) => new StoredItem(undefined, text, undefined));
  }

  static lastOf({ text }: Page): StoredItem {
    const separator = text.lastIndexOf(ROW_SEPARATOR);
    return new StoredItem(undefined, separator < 0 ? text : text.slice(separator + ROW_SEPARATOR.length), undefined);
  }

  get isParsed(): boolean {
    return this.#item !== undefined;
  }

  get item(): Item {
    this.#item ??= JSON.parse(this.#text as string) as Item;
    return this.#item;
  }

  get text(): string {
    this.#text ??= JSON.stringify(this.#item);
    return this.#text;
  }

  get size(): number {
    this.#size ??= itemSize(this.item);
    return this.#size;
  }

  get json(): Json<Item> {
    return new Json(this.text);
  }
}

/** A page's items as a JSON array, without parsing or even splitting them. */
export function pageJson(page: Page): Json<Item[]> {
  return new Json(`[${page.text}]`);
}

export function projectedJson(stored: StoredItem, projection: readonly Path[] | undefined): Json<Item> {
  return projection === undefined ? stored.json : new Json(JSON.stringify(project(stored.item, projection)));
}
