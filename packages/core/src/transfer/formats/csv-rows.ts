import { CsvError, parse } from 'csv-parse';
import { type Item, setOwn } from '../../engine/attribute-value.ts';
import { type Column, cellValue, columnOf } from './csv-cells.ts';
import { DIALECT, findLayout, type Layout } from './csv-header.ts';
import { MAX_ROW_LENGTH, overlong, type Row, RowProblem, rowAt, unreadable } from './row.ts';
import { peek, type Text } from './text.ts';

const HEAD_LENGTH = 64 * 1024;
const LINE_BREAK = /\r\n|\r|\n/g;

export interface CsvOptions {
  readonly delimiter?: string | undefined;
  /** Names that the header is likely to hold. With them, it is found under a title, and so is the delimiter. */
  readonly expected?: readonly string[] | undefined;
  /** The columns of a file that has no header. */
  readonly header?: readonly string[] | undefined;
  /** Takes every cell as the text that it is, as DynamoDB's ImportTable does: no types in headings, no escapes. */
  readonly verbatim?: boolean | undefined;
}

interface CsvRecord {
  readonly line: number;
  readonly cells: string[];
}

async function* recordsOf(source: Text, { delimiter, trim }: Layout): AsyncGenerator<CsvRecord> {
  const records: CsvRecord[] = [];
  let line = 1;
  // Records are taken here, as a stream that fails drops those that it still holds.
  const take = (cells: string[]): null => {
    records.push({ line, cells });
    line += cells.reduce((breaks, cell) => breaks + (cell.match(LINE_BREAK)?.length ?? 0), 1);
    return null;
  };
  const parser = parse({ ...DIALECT, delimiter, trim, max_record_size: MAX_ROW_LENGTH, on_record: take });
  parser.on('error', () => {});
  async function* feed(write: (done: (error?: unknown) => void) => void): AsyncGenerator<CsvRecord> {
    const error = await new Promise(write);
    yield* records.splice(0);
    if (!error) return;
    if (!(error instanceof CsvError)) throw error;
    throw error.code === 'CSV_MAX_RECORD_SIZE'
      ? overlong(line)
      : unreadable(line, 'a quote here is not closed properly');
  }
  for await (const chunk of source) yield* feed((done) => parser.write(chunk, done));
  yield* feed((done) => parser.end(done));
}

function columnsOf({ line, cells }: CsvRecord, verbatim: boolean): Column[] {
  const repeated = cells.find((cell, position) => cell !== '' && cells.indexOf(cell) < position);
  if (repeated !== undefined) throw unreadable(line, `two columns are named "${repeated}"`);
  return cells.map((name) => (verbatim ? { name, tag: 'S' } : columnOf(name)));
}

function itemOf(cells: readonly string[], columns: readonly Column[], verbatim: boolean): Item {
  const item: Item = {};
  for (const [position, cell] of cells.entries()) {
    if (cell === '') continue;
    const column = columns[position];
    if (!column?.name)
      throw new RowProblem(`cell ${position + 1} has no heading. Text that holds the delimiter needs quotes`);
    if (Object.hasOwn(item, column.name)) throw new RowProblem(`${column.name} has a value in two columns`);
    setOwn(item, column.name, verbatim ? { S: cell } : cellValue(cell, column));
  }
  return item;
}

/** An empty cell is a missing attribute. */
export async function* csvRows(source: Text, options: CsvOptions): AsyncGenerator<Row> {
  const { expected, header, verbatim = false } = options;
  const { head, whole } = await peek(source, HEAD_LENGTH);
  if (head.join('').trim() === '') return;
  const layout =
    expected && !header
      ? findLayout(head.join(''), expected, options.delimiter)
      : { delimiter: options.delimiter ?? ',', skipped: 0, trim: false };
  const continental = layout.delimiter !== ',';
  let columns = header && columnsOf({ line: 1, cells: [...header] }, verbatim);
  let skipped = 0;
  for await (const record of recordsOf(whole, layout)) {
    const { line, cells } = record;
    if (skipped++ < layout.skipped || cells.every((cell) => cell.trim() === '')) continue;
    if (!columns) columns = columnsOf(record, verbatim);
    else yield rowAt(line, () => ({ item: itemOf(cells, columns as Column[], verbatim), typing: 'text', continental }));
  }
}
