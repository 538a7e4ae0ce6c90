// Parameters in PostgreSQL's binary format, which spares both sides the escaping and parsing of array literals.
import type { Bytes, RowAddress } from './rows.ts';

const TYPE_IDS = { bytea: 17, int4: 23, text: 25, uuid: 2950 };
const HEADER_BYTES = 20;

function startArray(typeId: number, length: number, contentBytes: number): Buffer {
  const buffer = Buffer.allocUnsafe(HEADER_BYTES + 4 * length + contentBytes);
  buffer.writeInt32BE(1, 0); // dimensions
  buffer.writeInt32BE(0, 4); // has nulls
  buffer.writeInt32BE(typeId, 8);
  buffer.writeInt32BE(length, 12);
  buffer.writeInt32BE(1, 16); // first subscript
  return buffer;
}

function stringArray(typeId: number, values: readonly string[], encoding: 'latin1' | 'utf8'): Buffer {
  let contentBytes = 0;
  for (const value of values) contentBytes += encoding === 'latin1' ? value.length : Buffer.byteLength(value);
  const buffer = startArray(typeId, values.length, contentBytes);
  let offset = HEADER_BYTES;
  for (const value of values) {
    const length = buffer.write(value, offset + 4, encoding);
    buffer.writeInt32BE(length, offset);
    offset += 4 + length;
  }
  return buffer;
}

export function intArray(values: readonly number[]): Buffer {
  const buffer = startArray(TYPE_IDS.int4, values.length, 4 * values.length);
  let offset = HEADER_BYTES;
  for (const value of values) offset = buffer.writeInt32BE(value, buffer.writeInt32BE(4, offset));
  return buffer;
}

export function textArray(values: readonly string[]): Buffer {
  return stringArray(TYPE_IDS.text, values, 'utf8');
}

/** Three parameters: the keyspaces, the partitions and the sort keys. */
export function addressArrays(addresses: readonly RowAddress[]): Buffer[] {
  const partitions = addresses.map((address) => address.partition);
  const sorts = addresses.map((address) => address.sort);
  return [
    intArray(addresses.map((address) => address.keyspace)),
    stringArray(TYPE_IDS.uuid, partitions, 'latin1'),
    stringArray(TYPE_IDS.bytea, sorts, 'latin1'),
  ];
}

/** The other way: a column that was selected as hexadecimal text. */
export function parseBinary(hex: string | null | undefined): Bytes {
  return Buffer.from(hex as string, 'hex').toString('latin1');
}

export function binary(bytes: Bytes): Buffer {
  return Buffer.from(bytes, 'latin1');
}
