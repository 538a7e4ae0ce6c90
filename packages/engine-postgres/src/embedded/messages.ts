import type { ErrorCode } from '@keyweave/core/errors';

export type EmbeddedLocation = { dataDir: string } | { memory: true };

/** To the worker thread, which answers each `bytes` with exactly one `bytes`. */
export type ToWorker = { kind: 'bytes'; bytes: Uint8Array } | { kind: 'disconnect' } | { kind: 'close' };

export type FromWorker =
  { kind: 'ready' } | { kind: 'bytes'; bytes: Uint8Array } | { kind: 'failed'; code: ErrorCode; message: string };

export interface WorkerData {
  readonly location: EmbeddedLocation;
  /** Becomes 1 once this process can end without breaking another's transaction. */
  readonly hasLeft: Int32Array;
}

export type Reply = (bytes: Uint8Array<ArrayBuffer>) => void;

/** Carries one connection after another to PostgreSQL. Await each call before making the next. */
export interface Channel {
  /** Calls `reply` exactly once. */
  request(bytes: Uint8Array, reply: Reply): Promise<void>;
  /** The connection has ended: rolls back what it left open. */
  reset(): Promise<void>;
}

/** The database as the worker thread has it, whichever process runs it. */
export interface Opened {
  readonly channel: Channel;
  leave(): Promise<void>;
  close(): Promise<void>;
}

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
