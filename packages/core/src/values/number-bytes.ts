import { MIN_EXPONENT, parseNumber } from './number.ts';

const NEGATIVE = 1;
const ZERO = 2;
const POSITIVE = 3;

/**
 * Bytes that sort as the numbers do. None is a prefix of another, so they can be joined into a longer key.
 * These are stored: a sign byte, the exponent, digit pairs as 1 to 100, then 0; inverted after the sign if negative.
 */
export function numberBytes(text: string): Buffer {
  const { s: sign, e: exponent, c: digits } = parseNumber(text);
  if (digits[0] === 0) return Buffer.of(ZERO);
  const inversion = sign < 0 ? 0xff : 0;
  const pairs = Math.ceil(digits.length / 2);
  const bytes = Buffer.allocUnsafe(pairs + 3);
  bytes[0] = sign < 0 ? NEGATIVE : POSITIVE;
  bytes[1] = (exponent - MIN_EXPONENT) ^ inversion;
  for (let pair = 0; pair < pairs; pair++) {
    bytes[pair + 2] = (1 + (digits[2 * pair] ?? 0) * 10 + (digits[2 * pair + 1] ?? 0)) ^ inversion;
  }
  bytes[pairs + 2] = inversion;
  return bytes;
}
