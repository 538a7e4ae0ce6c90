import { randomUUID } from 'node:crypto';
import { open, unlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { stringify } from 'csv-stringify/sync';
import type { Item } from '../../engine/attribute-value.ts';
import { invalidInput } from '../../errors.ts';
import { type Column, cellOf, headingOf, type Tag } from './csv-cells.ts';
import { linesOf, textOf } from './text.ts';

/** As many as a spreadsheet has. */
const MAX_COLUMNS = 16_384;

/** Another program's delimiter is quoted too, so that what follows it does not start a cell there. */
const QUOTING = { record_delimiter: 'windows', quoted_match: /[;\t|\r\n]|^\s|\s$/ } as const;

export interface CsvLayout {
  /** The columns that come first. */
  readonly columns?: readonly Column[];
  /** Leaves types out of the headings, for a reader that knows them. */
  readonly untyped?: boolean;
}

/**
 * CSV for pages of items. The header must name every attribute, which is
 * known only after the last item, so the rows wait in a temporary file that has no name.
 */
export async function* csvLines(
  pages: AsyncIterable<readonly Item[]>,
  { columns = [], untyped }: CsvLayout,
): AsyncGenerator<string> {
  const positions = new Map(columns.map((column, position) => [headingOf(column), position]));
  function cellsOf(item: Item): string[] {
    const cells: string[] = [];
    for (const [name, value] of Object.entries(item)) {
      const tag = Object.keys(value)[0] as Tag;
      const heading = headingOf({ name, tag: untyped && tag !== 'NULL' ? 'S' : tag });
      if (!positions.has(heading)) positions.set(heading, positions.size);
      cells[positions.get(heading) as number] = cellOf(value, tag);
    }
    if (positions.size > MAX_COLUMNS)
      throw invalidInput(`The items need over ${MAX_COLUMNS} columns. Use another format`);
    return cells;
  }

  const path = join(tmpdir(), `keyweave-${randomUUID()}`);
  const spool = await open(path, 'wx+', 0o600);
  try {
    await unlink(path);
    for await (const page of pages)
      await writeFile(spool, page.map((item) => `${JSON.stringify(cellsOf(item))}\n`).join(''));
    // Without the byte order mark, Excel misreads everything but ASCII.
    yield `\ufeff${stringify([[...positions.keys()]], QUOTING)}`;
    let rows: unknown[][] = [];
    let length = 0;
    for await (const { text } of linesOf(textOf(spool.createReadStream({ start: 0, autoClose: false })))) {
      rows.push(Object.assign(new Array(positions.size).fill(null), JSON.parse(text)));
      length += text.length + positions.size;
      if (length < 64 * 1024) continue;
      yield stringify(rows, QUOTING);
      [rows, length] = [[], 0];
    }
    yield stringify(rows, QUOTING);
  } finally {
    await spool.close();
  }
}
