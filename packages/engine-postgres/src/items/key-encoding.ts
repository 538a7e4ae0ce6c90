// How keys become row addresses. This is part of the database's format: see docs/storage.md.
import { hash } from 'node:crypto';
import type { AttributeValue, Item } from '@keyweave/core/engine/attribute-value';
import { numberBytes } from '@keyweave/core/values/number-bytes';
import type { Bytes, RowAddress } from '../storage/rows.ts';
import type { Index, KeyAttribute, Table } from '../tables/table.ts';

const TERMINATOR = '\x00';
/** Sorts after every key that starts with what precedes it, since no value's encoding holds this byte. */
export const AFTER_ALL = '\xff';

const PLAIN_ASCII = /^[ -~]*$/;
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are the bytes to escape
const RESERVED = /[\x00\x01\xfe\xff]/g;
const ESCAPES: Record<string, Bytes> = {
  '\x00': '\x01\x01',
  '\x01': '\x01\x02',
  '\xfe': '\xfe\x01',
  '\xff': '\xfe\x02',
};

/** The values of attributes that the item is known to have. */
export function keyValues(attributes: readonly KeyAttribute[], item: Item): AttributeValue[] {
  return attributes.map(({ name }) => item[name] as AttributeValue);
}

/** 128 bits of SHA-256. Unlike with MD5, nobody can craft two keys that share a row. */
export function hashKey(values: readonly AttributeValue[]): Bytes {
  const texts = values.map((value) => value.S ?? value.N ?? value.B);
  return hash('sha256', JSON.stringify(texts), 'binary').slice(0, 16);
}

/** What the encoding of every value that begins with this one starts with. */
export function encodePrefix({ S, N, B }: AttributeValue): Bytes {
  if (S !== undefined && PLAIN_ASCII.test(S)) return S;
  const bytes =
    N !== undefined ? numberBytes(N) : S !== undefined ? Buffer.from(S) : Buffer.from(B as string, 'base64');
  return bytes.toString('latin1').replace(RESERVED, (byte) => ESCAPES[byte] as Bytes);
}

/** Bytes that order as the list does, value by value. */
export function encodeSortKey(values: readonly AttributeValue[]): Bytes {
  let bytes = '';
  for (const value of values) bytes += encodePrefix(value) + TERMINATOR;
  return bytes;
}

export function itemAddress({ id, key }: Table, item: Item): RowAddress {
  return {
    keyspace: id,
    partition: hashKey(keyValues(key.partition, item)),
    sort: encodeSortKey(keyValues(key.sort, item)),
  };
}

/** Index keys need not be unique, so the hash of the table's key follows the sort key. */
export function entryAddress(table: Table, { keyspace, key }: Index, item: Item): RowAddress {
  return {
    keyspace,
    partition: hashKey(keyValues(key.partition, item)),
    sort: encodeSortKey(keyValues(key.sort, item)) + TERMINATOR + hashKey(keyValues(table.key.attributes, item)),
  };
}

/** The least sort key above this one. */
export function justAfter(sort: Bytes): Bytes {
  return `${sort}\x00`;
}
