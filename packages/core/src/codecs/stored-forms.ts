import { type $ZodType, safeDecode, safeEncode, type util } from 'zod/v4/core';
import { tryCanonicalNumber } from '../values/number.ts';
import { type Codec, expected } from './codec.ts';
import { timeOf } from './date-text.ts';
import { number } from './scalars.ts';

export function checkedDecimal(value: unknown): string {
  return (
    (typeof value === 'string' ? tryCanonicalNumber(value) : undefined) ??
    expected('a decimal number of up to 38 digits, as a string')
  );
}

export const decimal: Codec<string> = {
  kind: 'number',
  encode: (value) => ({ N: checkedDecimal(value) }),
  decode: (stored) => checkedDecimal(stored?.N),
};

/** A date as a count of units since 1970. A bound between two units keeps its fraction, and so compares exactly. */
export function epochDate(unitMs: number): Codec<Date> {
  return {
    kind: 'ordered',
    encode: (value) => ({ N: `${timeOf(value) / unitMs}` }),
    decode(stored): Date {
      const date = new Date(Math.round(number.decode(stored) * unitMs));
      return Number.isNaN(date.getTime()) ? expected('a number within the range of dates') : date;
    },
  };
}

function outcome(convert: () => util.SafeParseResult<unknown>): unknown {
  let result: util.SafeParseResult<unknown> | undefined;
  try {
    result = convert();
  } catch {
    // What a user's conversion throws may quote the value, which must stay out of errors.
  }
  return result?.success ? result.data : expected('a value that its z.codec can convert');
}

/** A value that is stored as the input side of a user's `z.codec`. Its order there is unknown, so it has none. */
export function converted(stored: Codec, find: () => $ZodType): Codec {
  let found: $ZodType | undefined;
  const schema = (): $ZodType => (found ??= find());
  return {
    kind: 'other',
    encode: (value) => stored.encode(outcome(() => safeEncode(schema(), value))),
    decode(attribute): unknown {
      const value = stored.decode(attribute);
      return outcome(() => safeDecode(schema(), value));
    },
  };
}
