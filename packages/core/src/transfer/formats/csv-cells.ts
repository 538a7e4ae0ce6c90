import type { AttributeValue } from '../../engine/attribute-value.ts';
import { canonicalNumber } from '../../values/number.ts';
import { isAttributeValue, parseJson } from './json-values.ts';
import { RowProblem } from './row.ts';

export type Tag = keyof AttributeValue;

/** A column holds one attribute's values of one type. Its heading ends in that type, as `total (N)`, unless it is text. */
export interface Column {
  readonly name: string;
  readonly tag: Tag;
}

const TYPED_HEADING = /^(.*) \((S|N|B|BOOL|NULL|L|M|SS|NS|BS)\)$/s;

/**
 * Text that a spreadsheet would run, and the empty string, which an empty cell would lose. Apostrophes in front are
 * matched too, so that adding one can always be undone.
 */
const NEEDS_APOSTROPHE = /^'*(?:$|[\t\r\n]|\s*[=+\-@＝＋－＠])/;

function escapeText(text: string): string {
  return NEEDS_APOSTROPHE.test(text) ? `'${text}` : text;
}

function unescapeText(cell: string): string {
  return cell.startsWith("'") && NEEDS_APOSTROPHE.test(cell) ? cell.slice(1) : cell;
}

export function headingOf({ name, tag }: Column): string {
  return escapeText(tag === 'S' && !TYPED_HEADING.test(name) ? name : `${name} (${tag})`);
}

export function columnOf(heading: string): Column {
  const text = unescapeText(heading);
  const [, name = text, tag = 'S'] = TYPED_HEADING.exec(text) ?? [];
  return { name, tag: tag as Tag };
}

export function cellOf(value: AttributeValue, tag: Tag): string {
  if (value.N !== undefined) return canonicalNumber(value.N);
  const content = value[tag];
  return typeof content === 'string' ? escapeText(content) : JSON.stringify(content);
}

export function cellValue(cell: string, { name, tag }: Column): AttributeValue {
  if (tag === 'S' || tag === 'B') return { [tag]: unescapeText(cell) };
  if (tag === 'N') return { N: canonicalNumber(cell.trim()) };
  // A spreadsheet saves `true` as TRUE.
  const value = { [tag]: parseJson(tag === 'BOOL' || tag === 'NULL' ? cell.toLowerCase() : cell) };
  if (!isAttributeValue(value)) throw new RowProblem(`${name}: this is not a value of the type ${tag}`);
  return value;
}
