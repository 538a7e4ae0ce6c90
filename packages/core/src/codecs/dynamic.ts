import { isSet, isUint8Array } from 'node:util/types';
import type { AttributeValue } from '../engine/attribute-value.ts';
import { type Codec, expected } from './codec.ts';
import { isPlainObject, list, set } from './containers.ts';
import { boolean, bytes, nothing, number, text } from './scalars.ts';
import { lazy, record } from './structures.ts';

export type Json = string | number | boolean | null | Json[] | { [key: string]: Json };

function codecsByTag(): Readonly<Record<string, Codec>> {
  const inner = lazy(() => dynamic);
  return {
    S: text,
    N: number,
    BOOL: boolean,
    NULL: nothing,
    B: bytes,
    L: list(inner),
    M: record(inner),
    SS: set('S', text),
    NS: set('N', number),
    BS: set('B', bytes),
  };
}

const BY_TAG = /* @__PURE__ */ codecsByTag();

function tagOf(value: unknown): string {
  if (typeof value === 'string') return 'S';
  if (typeof value === 'number') return 'N';
  if (typeof value === 'boolean') return 'BOOL';
  if (value === null) return 'NULL';
  if (Array.isArray(value)) return 'L';
  if (isUint8Array(value)) return 'B';
  if (isSet(value) && value.size > 0) return `${tagOf(value.values().next().value)}S`;
  // An instance of a class would come back as a plain object.
  return isPlainObject(value) && !Object.getPrototypeOf(Object.getPrototypeOf(value) ?? value) ? 'M' : '';
}

function codecFor(tag: string | undefined): Codec {
  return BY_TAG[tag as string] ?? expected('JSON, binary, or a set that is not empty. Other types need a schema');
}

/** A value of no declared type. It takes only what its stored form alone can give back, so no dates or bigints. */
export const dynamic: Codec = {
  kind: 'other',
  nullable: true,
  encode: (value: unknown): AttributeValue => codecFor(tagOf(value)).encode(value),
  decode: (stored) => codecFor(Object.keys(stored ?? {})[0]).decode(stored),
};
