import type { Item } from '../../engine/attribute-value.ts';
import { isServiceError } from '../../engine/service-error.ts';
import { invalidInput, type KeyweaveError } from '../../errors.ts';

export const FORMATS = ['dynamodb-json', 'ion', 'json', 'jsonl', 'csv'] as const;

export type Format = (typeof FORMATS)[number];

/** Well above the text of a 400 KB item in any format, so that only a file that is not made of rows reaches it. */
export const MAX_ROW_LENGTH = 8 * 1024 * 1024;

const MAX_NESTING = 32;

export interface RowContent {
  readonly item: Item;
  /** How much the file says of types: all of DynamoDB's, only JSON's, or none. */
  readonly typing: 'dynamodb' | 'json' | 'text';
  /** The table that the file meant it for. */
  readonly table?: string | undefined;
  /** It is from NoSQL Workbench, which lets a key attribute be empty or of another type. */
  readonly looseKeys?: boolean;
  /** The file is of a kind that often has decimal commas, so that `1.234` could be a thousand and more. */
  readonly continental?: boolean;
}

/** One entry of a file, at the line where it starts. A problem spoils only its own row, and quotes no value. */
export type Row = { readonly line: number } & (RowContent | { readonly problem: string });

/** What is wrong with one row. */
export class RowProblem extends Error {}

export function rowAt(line: number, read: () => RowContent): Row {
  try {
    return { line, ...read() };
  } catch (error) {
    if (error instanceof RowProblem || isServiceError(error, 'ValidationException'))
      return { line, problem: error.message };
    throw error;
  }
}

/** A fault after which nothing more of a file can be trusted. */
export function unreadable(line: number, cause: string): KeyweaveError {
  return invalidInput(`line ${line}: ${cause}`);
}

export function overlong(line: number): KeyweaveError {
  return unreadable(line, `this row is longer than ${MAX_ROW_LENGTH / 1024 / 1024} MB, and an item holds 400 KB`);
}

export function deeper(depth: number): number {
  if (depth > MAX_NESTING) throw new RowProblem(`values nest deeper than DynamoDB's ${MAX_NESTING} levels`);
  return depth + 1;
}
