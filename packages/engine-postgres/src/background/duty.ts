import type { Context } from '../context.ts';

/** Background work that one process at a time should do. */
export interface Duty {
  /** Names its lease, and so must be the same in every process. */
  readonly name: string;
  /**
   * Does a bounded part of the work, and returns the milliseconds until the next is due. A step must be safe to
   * repeat, to cut short, and to run in two processes at once, since a lease can lapse while it runs.
   */
  step(): Promise<number>;
}

/** Lists the duties of one kind that the database now has. */
export type DutySource = (context: Context) => Promise<Duty[]>;

export const AT_ONCE = 0;
/** For work that is done or gone, and will not be listed again. */
export const FINISHED = Infinity;

/** Like `Promise.all`, but leaves no write under way when it rejects. */
export async function allFinished<Result>(promises: readonly Promise<Result>[]): Promise<Result[]> {
  await Promise.allSettled(promises);
  return Promise.all(promises);
}
