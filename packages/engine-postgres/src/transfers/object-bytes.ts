import { setImmediate } from 'node:timers/promises';
import { invalidInput } from '@keyweave/core/errors';
import type { Bucket, ObjectStore, StoredObject } from './object-store.ts';

const RANGE_BYTES = 4 * 1024 * 1024;
const CHUNK_BYTES = 64 * 1024;
/** The decoder gives all that a piece holds at once, and four bytes can stand for 128 KB. */
const ZSTD_PIECE_BYTES = 1024;

export async function* objectBytes(
  store: ObjectStore,
  bucket: Bucket,
  object: StoredObject,
): AsyncGenerator<Uint8Array> {
  for (let start = 0; start < object.size; start += RANGE_BYTES) {
    const range = await store.read(bucket, object, start, Math.min(start + RANGE_BYTES, object.size));
    for (let offset = 0; offset < range.length; offset += CHUNK_BYTES) {
      // Requests are served between chunks.
      await setImmediate();
      yield range.subarray(offset, offset + CHUNK_BYTES);
    }
  }
}

/** Node 20 has no Zstandard of its own. */
export async function* withoutZstd(source: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const { Decompress } = await import('fzstd');
  const output: Uint8Array[] = [];
  const decoder = new Decompress((bytes) => output.push(bytes.slice()));
  const decode = (piece: Uint8Array, last: boolean): Uint8Array[] => {
    try {
      decoder.push(piece, last);
    } catch (error) {
      throw invalidInput(`This is not valid Zstandard data: ${(error as Error).message}`);
    }
    return output.splice(0);
  };
  for await (const chunk of source) {
    for (let offset = 0; offset < chunk.length; offset += ZSTD_PIECE_BYTES) {
      yield* decode(chunk.subarray(offset, offset + ZSTD_PIECE_BYTES), false);
    }
  }
  yield* decode(new Uint8Array(), true);
}
