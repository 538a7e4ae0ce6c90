import { invalidInput } from '@keyweave/core/errors';
import type { Clock } from '../clock.ts';
import type { Context } from '../context.ts';
import { reviewScaling } from '../metering/auto-scaling.ts';
import { MINUTE } from '../metering/tally.ts';

/** A fixed start keeps every run the same. It is the start of a UTC day, as AWS's quotas are. */
const START = Date.UTC(2030, 0, 1);
/** A long advance is reviewed minute by minute for this long, by which time an idle table has settled. */
const REVIEWED_MINUTES = 180;

/** A clock that stands still until a test moves it. */
export interface TestClock extends Clock {
  /** Also fits `createDb`'s `now` option as it is. */
  readonly now: () => number;
  /** Moves on by so many milliseconds. Capacity refills, stale reads catch up, and auto scaling acts on each minute passed. */
  advance(milliseconds: number): Promise<void>;
}

/**
 * @example
 * const clock = testClock();
 * const db = createDb(testEngine({ fidelity: 'aws', clock }), { now: clock.now });
 * await clock.advance(1000);
 */
export function testClock(start: Date | number = START): TestClock {
  let time = Number(start);
  const contexts: Context[] = [];
  const running = (): Context[] => contexts.filter((context) => !context.background.stopped);

  async function endMinute(context: Context): Promise<void> {
    await context.accounts.bookkeeper.flush();
    for (const name of await context.scalingStore.scaledTables()) await reviewScaling(context, name, 0);
  }

  return {
    now: () => time,
    attach: (context) => contexts.push(context as Context),
    async advance(milliseconds: number): Promise<void> {
      if (!(Number.isFinite(milliseconds) && milliseconds >= 0))
        throw invalidInput('advance takes a number of milliseconds, 0 or more');
      const end = time + milliseconds;
      for (let minutes = 0; time < end; minutes++) {
        const next = (Math.floor(time / MINUTE) + 1) * MINUTE;
        time = minutes < REVIEWED_MINUTES ? Math.min(next, end) : end;
        if (time >= next) for (const context of running()) await endMinute(context);
      }
      for (const context of running()) context.background.wake();
    },
  };
}
