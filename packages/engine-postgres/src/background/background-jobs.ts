import { clearTimeout, setTimeout } from 'node:timers';
import { KeyweaveError } from '@keyweave/core/errors';
import type { Context } from '../context.ts';
import { StaleTable } from '../storage/rows.ts';
import type { Table } from '../tables/table.ts';
import { listDuties } from './duties.ts';
import { AT_ONCE, type Duty } from './duty.ts';

/** How often duties are listed and their leases renewed. */
const SURVEY_PAUSE = 1000;
const RETRY_PAUSE = 1000;
/** How long a round waits for a step before the next round starts without it. */
const PATIENCE = 1000;
const STEPS_PER_ROUND = 6;
/** How long an engine that lacks a table's key leaves that table's duty to others. */
const KEYLESS_PAUSE = 30_000;

interface Task {
  readonly duty: Duty;
  due: number;
  /** Whether its last step failed or outlasted its round, as one that waits for a lost Region does. */
  slow: boolean;
}

/**
 * Does the duties whose leases this engine holds, in rounds. Between two rounds nothing is under way but a timer that
 * lets the process exit. Slow steps would overlap such pauses for ever, so they start only after one has happened.
 * While the database has no duties, nothing is sent to it.
 */
export class BackgroundJobs {
  readonly #context: Context;
  readonly #underWay = new Map<string, Promise<void>>();
  readonly #warned = new Set<string>();
  readonly #declinedUntil = new Map<string, number>();
  #tasks = new Map<string, Task>();
  #state: 'new' | 'asleep' | 'resting' | 'working' | 'stopped' = 'new';
  #working: Promise<void> = Promise.resolve();
  #turn: Promise<void> = Promise.resolve();
  #surveyDue = 0;
  #postponement = 0;
  #shouldRest = false;
  #hasDuties = false;
  #hasLeases = false;
  #endPause: (() => void) | undefined;

  constructor(context: Context) {
    this.#context = context;
  }

  get stopped(): boolean {
    return this.#state === 'stopped';
  }

  /** Picks up what other processes have left. An engine that only lends its database to another Region never starts. */
  start(): void {
    this.#shouldRest = false;
    if (this.#state === 'new' || this.#state === 'resting') this.#run();
  }

  /** Leaves its duties undone until the next `start` or `wake`. Settles when the survey or round under way has ended. */
  rest(): Promise<void> {
    this.#shouldRest = true;
    return this.#turn;
  }

  /** Puts off its first look at the database, however it is woken. */
  postpone(milliseconds: number): void {
    this.#postponement = milliseconds;
  }

  /** Another process may have given the table work since this one last looked. */
  noticeTable({ logged, definition, indexes }: Table): void {
    const hasWork =
      logged ||
      definition.timeToLive !== undefined ||
      definition.encryption?.converting !== undefined ||
      indexes.some((index) => index.backfilling);
    if (hasWork && this.#state === 'asleep') this.#run();
  }

  /** Makes everything due, after a table has changed or the clock has jumped. */
  wake(): void {
    this.#surveyDue = 0;
    for (const task of this.#tasks.values()) task.due = 0;
    this.#shouldRest = false;
    if (this.#state === 'asleep' || this.#state === 'resting') this.#run();
    else if (this.#postponement === 0) this.#endPause?.();
  }

  /** Waits for the steps under way, and hands the leases on. */
  async stop(): Promise<void> {
    this.#state = 'stopped';
    this.#endPause?.();
    await this.#working;
    await Promise.all(this.#underWay.values());
    // Leases that cannot be given up lapse by themselves.
    if (this.#hasLeases) await this.#context.leaseStore.take([]).catch(() => undefined);
  }

  #run(): void {
    this.#state = 'working';
    this.#surveyDue = 0;
    this.#working = this.#work();
  }

  async #work(): Promise<void> {
    if (this.#postponement > 0) await this.#pause(this.#postponement);
    this.#postponement = 0;
    for (;;) {
      const quiet = this.#underWay.size === 0;
      const dues = this.#startable(quiet).map((task) => task.due);
      await this.#pause(dues.reduce((first, due) => Math.min(first, due), this.#surveyDue) - performance.now());
      if (this.#state === 'working' && this.#shouldRest) this.#state = 'resting';
      if (this.#state === 'working' && this.#surveyDue <= performance.now()) this.#turn = this.#survey();
      await this.#turn;
      if (this.#state === 'working' && this.#shouldRest) this.#state = 'resting';
      if (this.#state !== 'working') return;
      if (!this.#hasDuties && this.#surveyDue > 0) break;
      this.#turn = this.#round(quiet);
      await this.#turn;
    }
    this.#state = 'asleep';
  }

  #pause(milliseconds: number): Promise<void> {
    // The timer keeps no process alive, so one that waited for it in `stop` would exit with `close()` unsettled.
    if (this.stopped) return Promise.resolve();
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, Math.max(0, milliseconds)).unref();
      this.#endPause = () => {
        clearTimeout(timer);
        resolve();
      };
    });
  }

  #startable(quiet: boolean): Task[] {
    return [...this.#tasks.values()].filter((task) => !this.#underWay.has(task.duty.name) && (quiet || !task.slow));
  }

  async #survey(): Promise<void> {
    this.#surveyDue = Infinity;
    try {
      const duties = await listDuties(this.#context);
      for (const [name, until] of this.#declinedUntil) if (until < performance.now()) this.#declinedUntil.delete(name);
      const names = duties.map((duty) => duty.name).filter((name) => !this.#declinedUntil.has(name));
      const held = names.length > 0 || this.#hasLeases ? await this.#context.leaseStore.take(names) : new Set();
      const ours = duties.filter((duty) => held.has(duty.name));
      this.#tasks = new Map(
        ours.map((duty) => [duty.name, this.#tasks.get(duty.name) ?? { duty, due: 0, slow: false }]),
      );
      this.#hasDuties = duties.length > 0;
      this.#hasLeases = held.size > 0;
    } catch (error) {
      this.#tasks.clear();
      this.#hasDuties = isPassing(error) || this.#hasDuties;
      this.#report(error);
    }
    // A call of `wake` in the meantime stands.
    this.#surveyDue = Math.min(this.#surveyDue, performance.now() + SURVEY_PAUSE);
  }

  async #round(quiet: boolean): Promise<void> {
    const now = performance.now();
    const due = this.#startable(quiet).filter((task) => task.due <= now);
    const awaited: Promise<void>[] = [];
    for (const task of due.sort((left, right) => left.due - right.due).slice(0, STEPS_PER_ROUND)) {
      const step = this.#step(task).finally(() => this.#underWay.delete(task.duty.name));
      this.#underWay.set(task.duty.name, step);
      if (!task.slow) awaited.push(step);
    }
    await new Promise<unknown>((resolve) => {
      const timer = setTimeout(resolve, PATIENCE).unref();
      void Promise.all(awaited)
        .then(resolve)
        .then(() => clearTimeout(timer));
    });
  }

  async #step(task: Task): Promise<void> {
    const { slow } = task;
    const started = performance.now();
    let pause = AT_ONCE;
    let failed = false;
    task.due = Infinity;
    try {
      pause = await task.duty.step();
    } catch (error) {
      failed = !(error instanceof StaleTable);
      if (failed) this.#report(error);
      if (error instanceof KeyweaveError && error.code === 'DecryptionFailed')
        this.#declinedUntil.set(task.duty.name, performance.now() + KEYLESS_PAUSE);
    }
    task.slow = failed || performance.now() - started >= PATIENCE;
    task.due = failed ? performance.now() + RETRY_PAUSE : Math.min(task.due, performance.now() + pause);
    // No round was waiting for this step, so the pause under way does not know when the next is due.
    if (slow || task.slow) setTimeout(() => this.#endPause?.()).unref();
  }

  #report(error: unknown): void {
    const message = `Keyweave's background work has paused: ${(error as Error).message}`;
    if (isPassing(error) || this.#warned.has(message)) return;
    this.#warned.add(message);
    process.emitWarning(message);
  }
}

function isPassing(error: unknown): boolean {
  return error instanceof KeyweaveError && ['Unavailable', 'OutcomeUnknown', 'Closed'].includes(error.code);
}
