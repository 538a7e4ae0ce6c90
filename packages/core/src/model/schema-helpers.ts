import { monotonicFactory } from 'ulid';
import { v7 } from 'uuid';
import * as z from 'zod';
import type { $ZodCheck, $ZodType, ParsePayload } from 'zod/v4/core';
import { canonicalNumber, compareNumbers, scaleOf, tryCanonicalNumber } from '../values/number.ts';
import type { DateForm, DecimalLimits, StoredFormMark } from './stored-form.ts';

function marked<Value>(mark: StoredFormMark, run: (payload: ParsePayload<Value>) => void): $ZodCheck<Value> {
  const check = z.check(run);
  Object.assign(check._zod.def, mark);
  return check;
}

/**
 * An exact decimal of up to 38 digits: text such as `'19.99'` in your code, and a number in the table. It sorts,
 * compares and adds by value. Needless zeros are dropped, so `'1.50'` reads back as `'1.5'`.
 */
export function decimal(limits: DecimalLimits = {}): z.ZodType<string, string> {
  const { scale = Number.POSITIVE_INFINITY } = limits;
  const [min, max] = [limits.min, limits.max].map((limit) =>
    limit === undefined ? limit : canonicalNumber(`${limit}`),
  );
  const faultOf = (value: string | undefined): string | undefined => {
    if (value === undefined) return 'Expected a decimal number of up to 38 digits';
    if (scaleOf(value) > scale) return `Expected at most ${scale} digits after the point`;
    if (min !== undefined && compareNumbers(value, min) < 0) return `Expected at least ${min}`;
    return max !== undefined && compareNumbers(value, max) > 0 ? `Expected at most ${max}` : undefined;
  };
  return z.string().check(
    marked<string>({ storedForm: 'decimal', limits }, (payload) => {
      const value = tryCanonicalNumber(payload.value);
      const message = faultOf(value);
      if (message) payload.issues.push({ code: 'custom', message, input: payload.value });
      else payload.value = value as string;
    }),
  );
}

/** A UUID of version 7, made when a write leaves it out. Those of one process sort in the order they were made. */
export function uuidv7(): z.ZodDefault<z.ZodUUID> {
  return z.uuidv7().default(() => v7());
}

let nextUlid: (() => string) | undefined;

/** A ULID, made when a write leaves it out. Those of one process sort in the order they were made. */
export function ulid(): z.ZodDefault<z.ZodULID> {
  return z.ulid().default(() => {
    nextUlid ??= monotonicFactory();
    return nextUlid();
  });
}

/** Stores a date as a number since 1970. With `'epochSeconds'`, a write drops the milliseconds. */
export function stored<Schema extends $ZodType<Date | null | undefined>>(schema: Schema, form: DateForm): Schema;
/**
 * Stores a value as the input side of a `z.codec`: it is encoded on each write, and decoded on each read.
 *
 * @example
 * stored(z.boolean(), z.stringbool({ truthy: ['Y'], falsy: ['N'] }))
 */
export function stored<Schema extends $ZodType>(schema: Schema, form: $ZodType<NonNullable<z.output<Schema>>>): Schema;
export function stored(schema: $ZodType, form: DateForm | $ZodType): $ZodType {
  return (schema as z.ZodType).check(
    marked({ storedForm: form }, (payload) => {
      // What a write returns, and builds keys from, must be what a read gives back.
      const time = form === 'epochSeconds' ? (payload.value as Date | undefined)?.getTime?.() : undefined;
      if (time) payload.value = new Date(Math.floor(time / 1000) * 1000);
    }),
  );
}
