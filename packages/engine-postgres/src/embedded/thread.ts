import { fileURLToPath } from 'node:url';
import { Worker } from 'node:worker_threads';
import { KeyweaveError } from '@keyweave/core/errors';
import { type EmbeddedLocation, type FromWorker, type ToWorker, transferable, type WorkerData } from './messages.ts';

/** How long a process that is exiting waits for another's transaction to end. */
const EXIT_MILLISECONDS = 2000;

export interface Connection {
  /** Whether it keeps the process alive even with no request under way. */
  readonly referenced: boolean;
  receive(bytes: Uint8Array): void;
  destroy(error: Error): void;
}

/** The worker thread that runs PGlite or reaches its owner, seen from outside. It keeps the process alive only while someone waits for it. */
export class DatabaseThread {
  readonly started: Promise<void>;
  /** Why the thread ended, once it has. */
  failure: KeyweaveError | undefined;
  /** When the thread ended, if the database had not started by then. */
  failedToStartAt = -Infinity;
  readonly #worker: Worker;
  readonly #exited: Promise<void>;
  /** Who sent each message that is still unanswered, oldest first. */
  readonly #waiting: Connection[] = [];
  #connection: Connection | undefined;
  #state: 'starting' | 'running' | 'closing' = 'starting';

  constructor(location: EmbeddedLocation) {
    const file = fileURLToPath(new URL('./embedded-worker.mjs', import.meta.url));
    const hasLeft = new Int32Array(new SharedArrayBuffer(4));
    // The parent's flags (--input-type, loaders, --inspect-brk) would break or slow the worker.
    this.#worker = new Worker(file, { workerData: { location, hasLeft } satisfies WorkerData, execArgv: [] });
    let reason = new KeyweaveError('Closed', 'The embedded database is closed.');
    const leave = (): void => {
      if (this.#state === 'starting') return;
      void this.close();
      Atomics.wait(hasLeft, 0, 0, EXIT_MILLISECONDS);
    };
    if ('dataDir' in location) process.once('exit', leave);

    this.#worker.on('error', (cause) => {
      reason = new KeyweaveError('Unavailable', `The embedded database stopped: ${cause.message}`, { cause });
    });
    // Failure is reported only on exit, since that is when the directory's lock is free again.
    this.#exited = new Promise((resolve) => {
      this.#worker.once('exit', () => {
        process.off('exit', leave);
        this.failure = reason;
        if (this.#state === 'starting') this.failedToStartAt = performance.now();
        this.#connection?.destroy(reason);
        resolve();
      });
    });
    this.started = new Promise((resolve, reject) => {
      this.#worker.on('message', (message: FromWorker) => {
        if (message.kind === 'bytes') {
          this.#waiting.shift()?.receive(message.bytes);
        } else if (message.kind === 'failed') {
          reason = new KeyweaveError(message.code, message.message);
        } else {
          if (this.#state === 'starting') this.#state = 'running';
          resolve();
        }
        this.updateReference();
      });
      this.#worker.once('exit', () => reject(reason));
    });
    // Nobody awaits a restart: its failure reaches the connection instead.
    this.started.catch(() => undefined);
  }

  connect(connection: Connection): void {
    this.#connection?.destroy(new KeyweaveError('Unavailable', 'A newer connection took over the embedded database.'));
    this.#connection = connection;
    this.updateReference();
  }

  send(connection: Connection, chunks: readonly Uint8Array[]): void {
    const bytes = transferable(chunks);
    this.#waiting.push(connection);
    this.#worker.postMessage({ kind: 'bytes', bytes } satisfies ToWorker, [bytes.buffer]);
    this.updateReference();
  }

  disconnect(): void {
    this.#connection = undefined;
    this.#worker.postMessage({ kind: 'disconnect' } satisfies ToWorker);
    this.updateReference();
  }

  close(): Promise<void> {
    this.#state = 'closing';
    this.#worker.postMessage({ kind: 'close' } satisfies ToWorker);
    this.updateReference();
    return this.#exited;
  }

  updateReference(): void {
    if (this.#state !== 'running' || this.#waiting.length > 0 || this.#connection?.referenced) this.#worker.ref();
    else this.#worker.unref();
  }
}
