import type { ErrorCode } from '@keyweave/core/errors';

export type EmbeddedLocation = { dataDir: string } | { memory: true };

/** To the worker thread, which answers each `bytes` with exactly one `bytes`. */
export type ToWorker = { kind: 'bytes'; bytes: Uint8Array } | { kind: 'disconnect' } | { kind: 'close' };

export type FromWorker =
  { kind: 'ready' } | { kind: 'bytes'; bytes: Uint8Array } | { kind: 'failed'; code: ErrorCode; message: string };

/** Joins chunks in memory of their own, which can be transferred to another thread; a pooled Buffer cannot. */
export function transferable(chunks: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const joined = Buffer.allocUnsafeSlow(chunks.reduce((length, chunk) => length + chunk.length, 0));
  let offset = 0;
  for (const chunk of chunks) {
    joined.set(chunk, offset);
    offset += chunk.length;
  }
  return joined;
}
