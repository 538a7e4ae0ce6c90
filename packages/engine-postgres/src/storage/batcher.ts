import { nextTick } from 'node:process';
import { setImmediate } from 'node:timers';

export interface Pending<Request, Result> {
  readonly request: Request;
  resolve(result: Result): void;
  reject(error: unknown): void;
}

export interface BatchPolicy<Request, Result> {
  /** How many batches may be under way at once. */
  readonly lanes: number;
  /** This many requests start without waiting for the turn to end, so that PostgreSQL works while more are parsed. */
  readonly enough?: number;
  /** Removes the next batch from the queue. It may be empty only while another batch is under way. */
  take(queue: Pending<Request, Result>[]): Pending<Request, Result>[];
  /** Settles every request of the batch. If it rejects, so do those that it has not settled. */
  run(batch: Pending<Request, Result>[]): Promise<void>;
}

/** Gathers the requests that arrive in one turn of the event loop, or while every lane is busy. It never waits for more. */
export class Batcher<Request, Result> {
  readonly #policy: BatchPolicy<Request, Result>;
  readonly #queue: Pending<Request, Result>[] = [];
  #running = 0;
  #scheduled = false;

  constructor(policy: BatchPolicy<Request, Result>) {
    this.#policy = policy;
  }

  submit(request: Request): Promise<Result> {
    return new Promise((resolve, reject) => {
      const waiting = this.#queue.push({ request, resolve, reject });
      // Requests made by one callback still stay together.
      if (waiting === this.#policy.enough) nextTick(() => this.#start());
      this.#schedule();
    });
  }

  #schedule(): void {
    if (this.#scheduled || this.#running === this.#policy.lanes || this.#queue.length === 0) return;
    this.#scheduled = true;
    setImmediate(() => {
      this.#scheduled = false;
      this.#start();
    });
  }

  #start(): void {
    while (this.#running < this.#policy.lanes) {
      const batch = this.#policy.take(this.#queue);
      if (batch.length === 0) return;
      void this.#run(batch);
    }
  }

  async #run(batch: Pending<Request, Result>[]): Promise<void> {
    this.#running++;
    try {
      await this.#policy.run(batch);
    } catch (error) {
      for (const pending of batch) pending.reject(error);
    }
    this.#running--;
    this.#schedule();
  }
}
