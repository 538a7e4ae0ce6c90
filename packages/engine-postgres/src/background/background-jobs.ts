import { setTimeout } from 'node:timers/promises';
import { KeyweaveError } from '@keyweave/core/errors';
import type { Context } from '../context.ts';
import type { Job } from '../storage/job-store.ts';
import { StaleTable } from '../storage/rows.ts';
import type { Table } from '../tables/table.ts';
import { backfillSome } from './backfill.ts';

const RETRY_MILLISECONDS = 1000;

/** Each does a bounded part of its job, and is safe to repeat, or to run in two processes at once. */
const STEPS: Record<Job['kind'], (context: Context, job: Job) => Promise<void>> = {
  backfill: backfillSome,
  purge: (context, job) => context.jobStore.purgeSome(job.keyspace),
};

/** Works through the database's jobs. A script may exit between two steps; the next process carries on. */
export class BackgroundJobs {
  readonly #context: Context;
  #state: 'new' | 'idle' | 'working' | 'stopped' = 'new';
  #wanted = false;
  #round: Promise<unknown> = Promise.resolve();
  #lastWarning = '';

  constructor(context: Context) {
    this.#context = context;
  }

  /** Picks up what another process left: on first use, and whenever an unfinished index is seen. */
  noticeTable(table: Table): void {
    if (this.#state === 'new' || table.indexes.some((index) => index.backfilling)) this.wake();
  }

  wake(): void {
    this.#wanted = true;
    if (this.#state === 'new' || this.#state === 'idle') void this.#work();
  }

  /** Waits for the step under way. */
  async stop(): Promise<void> {
    this.#state = 'stopped';
    await this.#round;
  }

  async #work(): Promise<void> {
    this.#state = 'working';
    while (this.#wanted && this.#state === 'working') {
      this.#wanted = false;
      const round = this.#stepEach();
      this.#round = round;
      await setTimeout(await round, undefined, { ref: false });
    }
    if (this.#state === 'working') this.#state = 'idle';
  }

  /** Returns how long to pause. */
  async #stepEach(): Promise<number> {
    try {
      for (const job of await this.#context.jobStore.pending()) {
        await STEPS[job.kind](this.#context, job).catch((error: unknown) => {
          if (!(error instanceof StaleTable)) throw error;
        });
        this.#wanted = true;
        if (this.#state === 'stopped') break;
      }
      return 0;
    } catch (error) {
      const passing = error instanceof KeyweaveError && ['Unavailable', 'OutcomeUnknown'].includes(error.code);
      this.#wanted = passing;
      if (!passing) this.#warn(`Keyweave's background work has paused: ${(error as Error).message}`);
      return RETRY_MILLISECONDS;
    }
  }

  #warn(message: string): void {
    if (message !== this.#lastWarning) process.emitWarning(message);
    this.#lastWarning = message;
  }
}
