import type { AttributeValue } from '../engine/attribute-value.ts';
import { compareScalars } from '../values/compare.ts';

export interface Limit {
  readonly value: AttributeValue;
  readonly inclusive: boolean;
}

/** Some of a sort key's values: those with a prefix, or those within limits. Empty, it is all of them. */
export interface Range {
  readonly prefix?: string | undefined;
  readonly lower?: Limit | undefined;
  readonly upper?: Limit | undefined;
}

/** The least text above everything that starts with `prefix`. */
export function afterPrefix(prefix: string): string | undefined {
  const characters = [...prefix.replace(/\u{10ffff}+$/u, '')];
  const last = characters.pop()?.codePointAt(0);
  return last === undefined
    ? undefined
    : characters.join('') + String.fromCodePoint(last === 0xd7ff ? 0xe000 : last + 1);
}

/** The same range as limits alone. */
export function asLimits(range: Range): Range {
  if (range.prefix === undefined) return range;
  const after = afterPrefix(range.prefix);
  return {
    lower: { value: { S: range.prefix }, inclusive: true },
    upper: after === undefined ? undefined : { value: { S: after }, inclusive: false },
  };
}

/** Whether anything lies from `lower` to `upper`. Values of different types never do. */
export function spans(lower: Limit | undefined, upper: Limit | undefined): boolean {
  if (!lower || !upper) return true;
  const order = compareScalars(lower.value, upper.value) ?? 1;
  return order < 0 || (order === 0 && lower.inclusive && upper.inclusive);
}

export function rangeHolds(range: Range, value: AttributeValue): boolean {
  const { lower, upper } = asLimits(range);
  const point = { value, inclusive: true };
  return spans(lower, point) && spans(point, upper);
}
