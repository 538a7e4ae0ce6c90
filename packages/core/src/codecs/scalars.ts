import { isUint8Array } from 'node:util/types';
import { type Codec, expected } from './codec.ts';
import { dateToText, textToDate } from './date-text.ts';

/** A lone surrogate has no UTF-8 form, so two different strings would be stored as one. */
export function checkedText(value: unknown): string {
  if (typeof value !== 'string') expected('a string');
  return value.isWellFormed() ? value : expected('a string without lone surrogates');
}

export function checkedBytes(value: unknown): Buffer {
  return isUint8Array(value) ? Buffer.from(value.buffer, value.byteOffset, value.byteLength) : expected('a Uint8Array');
}

export const text: Codec<string> = {
  kind: 'text',
  encode: (value) => ({ S: checkedText(value) }),
  decode: (stored) => stored?.S ?? expected('a string'),
};

export const number: Codec<number> = {
  kind: 'number',
  encode: (value) => (Number.isFinite(value) ? { N: `${value}` } : expected('a finite number')),
  decode: (stored) => +(stored?.N ?? expected('a number')),
};

export const bigint: Codec<bigint> = {
  kind: 'number',
  encode: (value) => (typeof value === 'bigint' ? { N: `${value}` } : expected('a bigint')),
  decode: (stored) =>
    stored?.N === undefined || stored.N.includes('.') ? expected('a whole number') : BigInt(stored.N),
};

export const boolean: Codec<boolean> = {
  kind: 'other',
  encode: (value) => (typeof value === 'boolean' ? { BOOL: value } : expected('a boolean')),
  decode: (stored) => stored?.BOOL ?? expected('a boolean'),
};

export const nothing: Codec<null> = {
  kind: 'other',
  nullable: true,
  encode: (value) => (value === null ? { NULL: true } : expected('null')),
  decode: (stored) => (stored?.NULL ? null : expected('null')),
};

export const date: Codec<Date> = {
  kind: 'ordered',
  encode: (value) => ({ S: dateToText(value) }),
  decode: (stored) => textToDate(stored?.S),
};

export const buffer: Codec<Buffer<ArrayBuffer>> = {
  kind: 'ordered',
  encode: (value) => ({ B: checkedBytes(value).toString('base64') }),
  decode: (stored) => Buffer.from(stored?.B ?? expected('binary'), 'base64'),
};

export const bytes: Codec<Uint8Array<ArrayBuffer>> = {
  ...buffer,
  decode: (stored) => new Uint8Array(buffer.decode(stored)),
};

/** An enum or a literal: the values of `base` that are listed. */
export function oneOf<const Value>(base: Codec, values: readonly Value[]): Codec<Value> {
  const allowed = new Set<unknown>(values);
  const check = (value: unknown): Value =>
    allowed.has(value) ? (value as Value) : expected(`one of ${values.map(String).join(', ')}`);
  return {
    kind: base.kind === 'number' ? 'ordered' : base.kind,
    values: allowed,
    encode: (value) => base.encode(check(value)),
    decode: (stored) => check(base.decode(stored)),
  };
}
