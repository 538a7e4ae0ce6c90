import { justAfter } from '../../items/key-encoding.ts';
import type { Range } from '../../storage/reader.ts';
import type { Bytes, RowPosition } from '../../storage/rows.ts';
import { invalid } from '../../validation/invalid.ts';

/** A segment is an equal share of the partition hashes, by their first four bytes. */
export function segmentRange(segment: number, total: number, start: RowPosition | undefined): Range {
  const boundary = (position: number): number => Math.floor((position * 2 ** 32) / total);
  const firstPartition = partitionHash(boundary(segment), 0x00);
  const lastPartition = partitionHash(boundary(segment + 1) - 1, 0xff);
  if (start === undefined) return { direction: 'across', from: { partition: firstPartition, sort: '' }, lastPartition };
  if (start.partition < firstPartition || start.partition > lastPartition) {
    throw invalid(
      'The provided starting key is invalid: Invalid ExclusiveStartKey. Please use ExclusiveStartKey with correct ' +
        `Segment. TotalSegments: ${total} Segment: ${segment}`,
    );
  }
  return { direction: 'across', from: { partition: start.partition, sort: justAfter(start.sort) }, lastPartition };
}

function partitionHash(leading: number, fill: number): Bytes {
  const bytes = Buffer.alloc(16, fill);
  bytes.writeUInt32BE(leading);
  return bytes.toString('latin1');
}
