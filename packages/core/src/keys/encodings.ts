import { expected } from '../codecs/codec.ts';
import { dateToText } from '../codecs/date-text.ts';
import { checkedBytes, checkedText } from '../codecs/scalars.ts';
import { checkedDecimal } from '../codecs/stored-forms.ts';

/**
 * How a field is written inside a key. These forms are stored data: docs/keys.md specifies them, and they never change.
 * None holds `#`, and in a sort key every one starts and continues above `#`, so a key sorts as its tuple does.
 */
export interface KeyEncoding {
  (value: unknown): string;
  /** Writes the start of a text value, where that is not done as for a whole one. */
  readonly prefix?: (text: string) => string;
}

const EMPTY = '$';
const SEPARATORS = /[#$]/g;
const UP_TO_DOLLAR = /[^%-\uffff]/g;

function escaped(character: string): string {
  return `$${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`;
}

function escapeAll(text: string, pattern: RegExp): string {
  return text.search(pattern) < 0 ? text || EMPTY : text.replace(pattern, escaped);
}

export const partitionText: KeyEncoding = (value) => escapeAll(checkedText(value), SEPARATORS);

export const sortText: KeyEncoding = (value) => escapeAll(checkedText(value), UP_TO_DOLLAR);

function checkedNumber(value: unknown): number | bigint {
  return typeof value === 'bigint' || Number.isFinite(value) ? (value as number | bigint) : expected('a finite number');
}

export const partitionNumber: KeyEncoding = (value) => `${checkedNumber(value)}`;

const EXPONENT_BIAS = 500;

/** Orders decimal text by value: a sign (`N`, `O` for zero, `P`), a biased exponent, then the significant digits. */
export function sortDecimal(decimal: string): string {
  const [, sign, whole = '', fraction = '', power = '0'] =
    /^(-?)(\d*)\.?(\d*)(?:e([-+]?\d+))?$/i.exec(decimal) ?? expected('a decimal number');
  const allDigits = whole + fraction;
  const first = allDigits.search(/[1-9]/);
  if (first < 0) return 'O';
  const digits = allDigits.slice(first).replace(/0+$/, '');
  const exponent = EXPONENT_BIAS + whole.length - first - 1 + Number(power);
  if (exponent < 100 || exponent > 899) expected('a number within the range of DynamoDB');
  if (sign === '') return `P${exponent}.${digits}`;
  // `~` sorts above every digit, so that -1.5 comes before -1.
  return `N${999 - exponent}.${digits.replace(/\d/g, (digit) => `${9 - Number(digit)}`)}~`;
}

export const sortNumber: KeyEncoding = (value) => sortDecimal(`${checkedNumber(value)}`);

export const partitionDecimal: KeyEncoding = checkedDecimal;

export const sortedDecimal: KeyEncoding = (value) => sortDecimal(checkedDecimal(value));

export const keyDate: KeyEncoding = dateToText;

export const keyBoolean: KeyEncoding = (value) => (typeof value === 'boolean' ? `${value}` : expected('a boolean'));

export const keyBytes: KeyEncoding = (value) => checkedBytes(value).toString('hex') || EMPTY;
