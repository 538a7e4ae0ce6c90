import { Duplex } from 'node:stream';
import type { Connection, DatabaseThread } from './thread.ts';

type Callback = (error?: Error | null) => void;

/** Carries PostgreSQL's wire protocol to the worker thread, with as much of `net.Socket` as pg uses. */
export class EmbeddedStream extends Duplex implements Connection {
  referenced = true;
  readonly #findThread: () => DatabaseThread;
  #thread: DatabaseThread | undefined;
  #outgoing: Uint8Array[] = [];
  #unanswered = 0;

  constructor(findThread: () => DatabaseThread) {
    super();
    this.#findThread = findThread;
  }

  connect(): this {
    try {
      this.#thread = this.#findThread();
      this.#thread.connect(this);
      process.nextTick(() => this.emit('connect'));
    } catch (error) {
      this.destroy(error as Error);
    }
    return this;
  }

  setNoDelay(): this {
    return this;
  }

  setKeepAlive(): this {
    return this;
  }

  ref(): this {
    return this.#setReferenced(true);
  }

  /** Lets the process exit, though never while a request is unanswered. */
  unref(): this {
    return this.#setReferenced(false);
  }

  receive(bytes: Uint8Array): void {
    this.#unanswered -= 1;
    if (this.destroyed) return;
    if (bytes.length > 0) this.push(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
    if (this.writableEnded && this.#unanswered === 0) this.push(null);
  }

  override _read(): void {
    // Replies are pushed as they come.
  }

  override _write(chunk: Buffer, _encoding: string, done: Callback): void {
    // A pipeline written in one tick crosses to the worker as one message.
    if (this.#outgoing.push(chunk) === 1) {
      this.#unanswered += 1;
      process.nextTick(() => this.#flush());
    }
    done();
  }

  override _final(done: Callback): void {
    if (this.#unanswered === 0) this.push(null);
    done();
  }

  override _destroy(error: Error | null, done: Callback): void {
    this.#thread?.disconnect();
    this.#thread = undefined;
    done(error);
  }

  #flush(): void {
    this.#thread?.send(this, this.#outgoing);
    this.#outgoing = [];
  }

  #setReferenced(referenced: boolean): this {
    this.referenced = referenced;
    this.#thread?.updateReference();
    return this;
  }
}
