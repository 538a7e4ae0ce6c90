import Big from 'big.js';
import { ServiceError } from '../engine/service-error.ts';

const MAX_DIGITS = 38;
const MAX_EXPONENT = 125;
export const MIN_EXPONENT = -130;

const DECIMAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;
const CANONICAL = /^(?:0|-?(?:[1-9]\d*(?:\.\d*[1-9])?|0\.\d*[1-9]))$/;
// Sums of these are exact in a double.
const SMALL_INTEGER = /^-?\d{1,15}$/;

/**
 * A number as DynamoDB returns it: plain decimal, with no needless sign or zero.
 * Like DynamoDB it never rounds: text that is no number, or past 38 digits or the range, is a `ValidationException`.
 */
export function canonicalNumber(text: string): string {
  return text.length <= MAX_DIGITS && CANONICAL.test(text) ? text : parseNumber(text).toFixed();
}

/** The same, or nothing where DynamoDB would refuse the text. */
export function tryCanonicalNumber(text: string): string | undefined {
  try {
    return canonicalNumber(text);
  } catch (error) {
    if (error instanceof ServiceError) return undefined;
    throw error;
  }
}

/** How many digits a canonical number has after its point. */
export function scaleOf(canonical: string): number {
  return canonical.split('.')[1]?.length ?? 0;
}

/** Negative, zero or positive, as `a` is below, equal to or above `b`. */
export function compareNumbers(a: string, b: string): number {
  if (a === b) return 0;
  // Rounding to a double never reverses an order, so only a tie needs the exact digits.
  return Math.sign(Number(a) - Number(b)) || parseNumber(a).cmp(parseNumber(b));
}

/** The exact sum, in canonical form. One that DynamoDB cannot hold is a `ValidationException`. */
export function addNumbers(a: string, b: string): string {
  if (SMALL_INTEGER.test(a) && SMALL_INTEGER.test(b)) return String(Number(a) + Number(b));
  return storable(parseNumber(a).plus(parseNumber(b))).toFixed();
}

/** The exact difference, in canonical form. One that DynamoDB cannot hold is a `ValidationException`. */
export function subtractNumbers(a: string, b: string): string {
  if (SMALL_INTEGER.test(a) && SMALL_INTEGER.test(b)) return String(Number(a) - Number(b));
  return storable(parseNumber(a).minus(parseNumber(b))).toFixed();
}

/** The sign `s`, the significant digits `c`, and the power of ten `e` of the first digit. */
export function parseNumber(text: string): Big {
  if (!DECIMAL.test(text)) throw refusal('The parameter cannot be converted to a numeric value');
  return storable(new Big(text.startsWith('+') ? text.slice(1) : text));
}

function storable(number: Big): Big {
  if (number.c.length > MAX_DIGITS) throw refusal('Attempting to store more than 38 significant digits in a Number');
  if (number.e > MAX_EXPONENT) {
    throw refusal('Number overflow. Attempting to store a number with magnitude larger than supported range');
  }
  if (number.e < MIN_EXPONENT) {
    throw refusal('Number underflow. Attempting to store a number with magnitude smaller than supported range');
  }
  return number;
}

function refusal(message: string): ServiceError {
  return new ServiceError('ValidationException', message);
}
