import { type ParsedElementInfo, Tokenizer, TokenParser, TokenType } from '@streamparser/json';
import { LosslessNumber } from 'lossless-json';
import { isTyped, jsonContent } from './json-rows.ts';
import { isObject } from './json-values.ts';
import { MAX_ROW_LENGTH, overlong, type Row, type RowContent, rowAt, unreadable } from './row.ts';
import type { Text } from './text.ts';
import { workbenchItem } from './workbench.ts';

const MAX_DEPTH = 200;
const WORKBENCH_ROWS = /^DataModel\/\d+\/(TableFacets\/\d+\/)?TableData$/;

class ExactTokenizer extends Tokenizer {
  protected override parseNumber(text: string): number {
    return new LosslessNumber(text) as unknown as number;
  }
}

/** Whether a list's element is a row, and of which table. The lists that hold rows are known by where they sit. */
function placeOf({ value, stack }: ParsedElementInfo): Pick<RowContent, 'table' | 'looseKeys'> | undefined {
  if (stack.length === 1) return {};
  if (stack.length > 6) return undefined;
  const path = stack.slice(1).map(({ key }) => String(key));
  if (WORKBENCH_ROWS.test(path.join('/'))) {
    const table = (stack[3]?.value as { TableName?: unknown } | undefined)?.TableName;
    return { looseKeys: true, ...(typeof table === 'string' && { table }) };
  }
  if (!isObject(value) || !isTyped(value)) return undefined;
  const isRequest = 'PutRequest' in value || 'DeleteRequest' in value;
  if (isRequest && path.length === (path[0] === 'RequestItems' ? 2 : 1)) return { table: path.at(-1) as string };
  return path.length === 1 && path[0] === 'Items' ? {} : undefined;
}

/** The files that wrap rows, when they have none. */
function isEmptyWrapper(value: unknown): boolean {
  if (!isObject(value)) return Array.isArray(value);
  return Array.isArray(value.DataModel) || (Array.isArray(value.Items) && 'ScannedCount' in value);
}

/**
 * Reads a list of rows, a Scan's output, a BatchWriteItem request, a NoSQL Workbench model, or objects one after
 * another. Each row is dropped from the document as soon as it is complete, so a file of any size fits.
 */
export async function* jsonDocumentRows(source: Text, onlyTyped: boolean): AsyncGenerator<Row> {
  const tokenizer = new ExactTokenizer();
  const parser = new TokenParser({ separator: '' });
  const rows: Row[] = [];
  const openedAt: number[] = [];
  let line = 1;
  let valueLine = 1;
  let held = 0;
  let wrapsRows = false;

  tokenizer.onToken = (token): void => {
    const opens = token.token === TokenType.LEFT_BRACE || token.token === TokenType.LEFT_BRACKET;
    const closes = token.token === TokenType.RIGHT_BRACE || token.token === TokenType.RIGHT_BRACKET;
    if (opens && openedAt.push(line) > MAX_DEPTH) throw new RangeError();
    valueLine = (closes && openedAt.pop()) || line;
    parser.write(token);
  };
  parser.onValue = (element): void => {
    const { value, parent, stack } = element;
    const isWhole = stack.length === 0;
    const isRow = isWhole && !wrapsRows && !isEmptyWrapper(value);
    const place: ReturnType<typeof placeOf> = isRow ? {} : Array.isArray(parent) ? placeOf(element) : undefined;
    if (isWhole) wrapsRows = false;
    if (!place) return;
    const content = (): RowContent =>
      place.looseKeys ? { item: workbenchItem(value), typing: 'dynamodb' } : jsonContent(value, onlyTyped);
    rows.push(rowAt(valueLine, () => ({ ...content(), ...place })));
    held = 0;
    if (Array.isArray(parent)) parent.pop();
    wrapsRows = !isWhole;
  };

  for await (const chunk of source) {
    for (const piece of chunk.split(/(?<=\n)/)) {
      held += piece.length;
      try {
        tokenizer.write(piece);
      } catch {
        yield* rows;
        throw unreadable(line, openedAt.length > MAX_DEPTH ? 'this nests too deeply' : 'this is not valid JSON');
      }
      if (piece.endsWith('\n')) line++;
    }
    yield* rows.splice(0);
    if (held > MAX_ROW_LENGTH) throw overlong(openedAt[0] ?? line);
  }
  try {
    tokenizer.end();
    parser.end();
  } catch {
    throw unreadable(line, 'the file ends in the middle of its JSON');
  }
  yield* rows;
}
