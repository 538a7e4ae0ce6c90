import type { ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { ServiceError } from '@keyweave/core/engine/service-error';

/** What the server takes on at once, and how long it waits for a caller. */
export interface ServerLimits {
  /** Requests that the engine is working on. */
  requests: number;
  /** Bytes of request bodies and of unsent replies, all together. */
  bytes: number;
  connections: number;
  /** For a TLS handshake, and for a request's headers. */
  headersMs: number;
  /** For a whole request to arrive, and for a reply to be taken. */
  transferMs: number;
  /** For a connection on which nothing happens. */
  idleMs: number;
}

export const DEFAULT_LIMITS: ServerLimits = {
  requests: 1024,
  bytes: 64 * 1024 * 1024,
  connections: 4096,
  headersMs: 10_000,
  transferMs: 60_000,
  // Closing an idle connection races with the caller's next write, so this outlasts the pools of SDKs and proxies.
  idleMs: 600_000,
};

// Each takes about a hundred bytes, parsed and then normalised, for as few as three on the wire.
const MAX_PARSED_CONTAINERS = 500_000;

/** DynamoDB's own word for it: every SDK backs off and sends again, and knows that nothing was applied. */
export function overloaded(): ServiceError {
  return new ServiceError('ThrottlingException', 'The server has too much work. Nothing was done: try again.');
}

/** Counts the memory that the server holds for its callers. */
export class Load {
  readonly #limits: ServerLimits;
  /** A reply that waits behind another on its connection is not told when the connection ends. */
  readonly #unsent = new WeakMap<Socket, Set<() => void>>();
  #bytes = 0;
  #containers = 0;

  constructor(limits: ServerLimits) {
    this.#limits = limits;
  }

  /** Bytes count as they arrive, so a caller cannot reserve room by announcing a body. */
  take(bytes: number): boolean {
    if (this.#bytes + bytes > this.#limits.bytes) return false;
    this.#bytes += bytes;
    return true;
  }

  /** Counts what a body is parsed into. One request may pass the limit, so that any valid one can be served. */
  takeContainers(count: number): number {
    if (count > 0 && this.#containers > MAX_PARSED_CONTAINERS) throw overloaded();
    this.#containers += count;
    return count;
  }

  release(bytes: number, containers = 0): void {
    this.#bytes -= bytes;
    this.#containers -= containers;
  }

  /** Only replies that their callers have yet to take can bring this about. */
  get isOverdrawn(): boolean {
    return this.#bytes > this.#limits.bytes;
  }

  /** Counts a reply until its caller has taken it, and hangs up on one who does not. */
  watchUnsent(response: ServerResponse): void {
    const { socket } = response.req;
    const bytes = response.writableLength;
    if (bytes === 0 || socket.destroyed) return;
    const waiting = this.#unsentOn(socket);
    const timer = setTimeout(() => socket.destroy(), this.#limits.transferMs).unref();
    const release = (): void => {
      clearTimeout(timer);
      if (waiting.delete(release)) this.#bytes -= bytes;
    };
    this.#bytes += bytes;
    waiting.add(release);
    response.once('finish', release);
  }

  #unsentOn(socket: Socket): Set<() => void> {
    const known = this.#unsent.get(socket);
    if (known !== undefined) return known;
    const waiting = new Set<() => void>();
    this.#unsent.set(socket, waiting);
    socket.once('close', () => {
      for (const release of waiting) release();
    });
    return waiting;
  }
}
