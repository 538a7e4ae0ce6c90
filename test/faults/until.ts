import { setTimeout as sleep } from 'node:timers/promises';

/** Far longer than any timeout of the engine, so that a slow machine does not change a verdict. */
const PATIENCE_MILLISECONDS = 180_000;

type Attempt<Result> = Result | false | undefined;

/** Gives the first result that is not false or missing. */
export async function until<Result>(
  what: string,
  attempt: () => Attempt<Result> | Promise<Attempt<Result>>,
): Promise<Result> {
  const deadline = performance.now() + PATIENCE_MILLISECONDS;
  for (;;) {
    const result = await attempt();
    if (result) return result;
    if (performance.now() > deadline) throw new Error(`Gave up waiting until ${what}.`);
    await sleep(15);
  }
}
