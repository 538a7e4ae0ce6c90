import type { Item } from '../../engine/attribute-value.ts';
import { type CsvLayout, csvLines } from './csv-lines.ts';
import { type CsvOptions, csvRows } from './csv-rows.ts';
import { ionLine, ionRows } from './ion.ts';
import { jsonDocumentRows } from './json-document.ts';
import { jsonLineRows } from './json-rows.ts';
import { toPlainJson } from './json-values.ts';
import type { Format, Row } from './row.ts';
import { type Bytes, peek, type Text, textOf } from './text.ts';

export { ionLine } from './ion.ts';
export { FORMATS, type Format, type Row } from './row.ts';

export interface ReadOptions extends CsvOptions {
  readonly format: Format;
  readonly encoding?: string | undefined;
}

const EXTENSIONS: Readonly<Record<string, Format>> = {
  json: 'json',
  jsonl: 'jsonl',
  ndjson: 'jsonl',
  ddb: 'dynamodb-json',
  ion: 'ion',
  csv: 'csv',
  tsv: 'csv',
};

/** The format that a file's name suggests, `.gz` aside. */
export function formatOf(path: string): Format | undefined {
  const extension = /\.(ddb(?=\.jsonl?)|jsonl?|ndjson|ion|csv|tsv)(?:(?<=ddb)\.jsonl?)?(?:\.gz)?$/i.exec(path)?.[1];
  return extension ? EXTENSIONS[extension.toLowerCase()] : undefined;
}

/** Files of one item a line are named `.json` too, by DynamoDB among others. Read by line, a bad one spoils no other. */
async function* jsonRows(source: Text, onlyTyped: boolean): AsyncGenerator<Row> {
  const { head, whole } = await peek(source, 4096);
  const isLines = /^\s*(\{"Item":\{"|\{.*\}\s*\n\s*\{)/.test(head.join('')) && !/^\s*\{\s*"Items"/.test(head.join(''));
  yield* (isLines ? jsonLineRows : jsonDocumentRows)(whole, onlyTyped);
}

/** The rows of a file of any length, gzipped or not. It throws `InvalidInput` where the rest cannot be read. */
export function readRows(bytes: Bytes, options: ReadOptions): AsyncIterable<Row> {
  const text = textOf(bytes, options.encoding);
  switch (options.format) {
    case 'csv':
      return csvRows(text, options);
    case 'ion':
      return ionRows(text);
    case 'jsonl':
      return jsonLineRows(text, false);
    default:
      return jsonRows(text, options.format === 'dynamodb-json');
  }
}

const LINES = {
  'dynamodb-json': (item: Item): string => `${JSON.stringify({ Item: item })}\n`,
  ion: (item: Item): string => ionLine({ Item: { M: item } }),
  jsonl: (item: Item): string => `${toPlainJson({ M: item })}\n`,
};

/** A file's text for pages of items. */
export async function* writeRows(
  pages: AsyncIterable<readonly Item[]>,
  format: Format,
  layout: CsvLayout = {},
): AsyncGenerator<string> {
  if (format === 'csv') return yield* csvLines(pages, layout);
  if (format !== 'json') {
    for await (const page of pages) yield page.map(LINES[format]).join('');
    return;
  }
  let count = 0;
  yield '[';
  for await (const page of pages)
    yield page.map((item) => `${count++ > 0 ? ',' : ''}\n${toPlainJson({ M: item })}`).join('');
  yield '\n]\n';
}
