import { parse } from 'csv-parse/sync';
import { invalidInput } from '../../errors.ts';
import { columnOf } from './csv-cells.ts';

const DELIMITERS = [',', ';', '\t', '|'];
const ROWS_SEARCHED = 25;

export const DIALECT = { relax_column_count: true, relax_quotes: true, record_delimiter: ['\r\n', '\n', '\r'] };

export interface Layout {
  readonly delimiter: string;
  /** How many records, such as a title, come before the header. */
  readonly skipped: number;
  /** The file pads its cells with spaces. */
  readonly trim: boolean;
}

/** Equal for `orderId`, `Order ID` and `order_id`. */
export function looseName(name: string): string {
  return name
    .normalize('NFC')
    .toLowerCase()
    .replace(/[\s_-]/g, '');
}

function firstRecords(head: string, delimiter: string, trim: boolean): string[][] {
  // The head can end in the middle of a record, and a wrong delimiter can make nonsense of quotes.
  return parse(head, { ...DIALECT, delimiter, trim, to: ROWS_SEARCHED, skip_records_with_error: true });
}

/** Finds the header, and with it the delimiter: it is the first row to name the most of the expected columns. */
export function findLayout(head: string, expected: readonly string[], given: string | undefined): Layout {
  const wanted = new Set(expected.map(looseName));
  let best = { delimiter: ',', skipped: 0, score: 0 };
  for (const delimiter of given === undefined ? DELIMITERS : [given]) {
    for (const [skipped, cells] of firstRecords(head, delimiter, true).entries()) {
      const score = new Set(cells.map((cell) => looseName(columnOf(cell).name)).filter((name) => wanted.has(name)))
        .size;
      if (score > best.score) best = { delimiter, skipped, score };
    }
  }
  const { delimiter, skipped, score } = best;
  if (score === 0) throw invalidInput(`The file has no header row. Expected columns such as ${expected.join(', ')}`);
  const [padded = [], trimmed = []] = [false, true].map((trim) => firstRecords(head, delimiter, trim)[skipped]);
  return { delimiter, skipped, trim: trimmed.some((cell, position) => cell !== padded[position]) };
}
