import { canonicalNumber } from '../../values/number.ts';
import { RowProblem } from '../formats/row.ts';

/** How a file spells what can be read in two ways. Without these, such a value is refused. */
export interface Spelling {
  /** What comes before a number's fraction. The other sign may then group its thousands. */
  readonly decimal?: 'point' | 'comma' | undefined;
  /** Whether `01/02/2024` starts with its day or its month. */
  readonly dateOrder?: 'dmy' | 'mdy' | undefined;
  /** The offset of times that name none, such as `Z` or `+01:00`. */
  readonly utcOffset?: string | undefined;
}

const PLAIN_NUMBER = /^[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?$/i;
const LIKE_THOUSANDS = /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/;
const NOTATIONS = {
  point: { pattern: /^[+-]?(?:\d*|[1-9]\d{0,2}(?:[,'’\s]\d{3})+)(?:\.\d+)?(?:e[+-]?\d+)?$/i, groups: /[,'’\s]/g },
  comma: { pattern: /^[+-]?(?:\d*|[1-9]\d{0,2}(?:[.'’\s]\d{3})+)(?:,\d+)?(?:e[+-]?\d+)?$/i, groups: /[.'’\s]/g },
};

function decimalSign(text: string, continental: boolean): 'point' | 'comma' {
  const [point, comma] = [text.lastIndexOf('.'), text.lastIndexOf(',')];
  if (point >= 0 && comma >= 0) return point > comma ? 'point' : 'comma';
  // A sign that comes twice can only be grouping.
  if (text.indexOf(',') < comma) return 'point';
  if (text.indexOf('.') < point) return 'comma';
  const isInDoubt = LIKE_THOUSANDS.test(text) && (comma >= 0 || continental);
  if (!isInDoubt) return comma >= 0 ? 'comma' : 'point';
  throw new RowProblem(
    `its ${comma >= 0 ? 'comma' : 'point'} could start a fraction or group thousands. Pass --decimal comma or --decimal point`,
  );
}

/** The exact decimal that a person or a spreadsheet wrote. */
export function readNumber(written: string, { decimal }: Spelling, continental = false): string {
  const text = written.trim().replace('−', '-');
  const sign = decimal ?? decimalSign(text, continental);
  const { pattern, groups } = NOTATIONS[sign];
  const digits = pattern.test(text) ? text.replace(groups, '').replace(',', '.') : '';
  if (!PLAIN_NUMBER.test(digits)) throw new RowProblem(`expected a number${decimal ? ` with a decimal ${sign}` : ''}`);
  return canonicalNumber(digits);
}

const BOOLEANS = new Map([
  ...['true', 'yes', 'y', 't', '1'].map((word) => [word, true] as const),
  ...['false', 'no', 'n', 'f', '0'].map((word) => [word, false] as const),
]);

export function readBoolean(written: string): boolean {
  const value = BOOLEANS.get(written.trim().toLowerCase());
  if (value === undefined) throw new RowProblem('expected true or false');
  return value;
}
