import { setMaxListeners } from 'node:events';
import { setTimeout } from 'node:timers/promises';

const LONGEST_DELAY_MS = 30_000;

/** Waits, but no longer than until the signal. */
export async function pause(ms: number, signal: AbortSignal): Promise<void> {
  await setTimeout(ms, undefined, { signal }).catch(() => {});
}

export function retryDelay(firstMs: number, failures: number): number {
  return Math.min(firstMs * 2 ** Math.min(failures - 1, 30), Math.max(firstMs, LONGEST_DELAY_MS));
}

/** Runs `work` with a controller that also follows `outer`. `AbortSignal.any` would leak on a signal that lives long. */
export async function stoppable<Result>(
  outer: AbortSignal | undefined,
  work: (stop: AbortController) => Promise<Result>,
): Promise<Result> {
  const stop = new AbortController();
  // Every shard and every lane may be waiting on it.
  setMaxListeners(0, stop.signal);
  const follow = (): void => stop.abort();
  if (outer?.aborted) follow();
  outer?.addEventListener('abort', follow);
  try {
    return await work(stop);
  } finally {
    outer?.removeEventListener('abort', follow);
    stop.abort();
  }
}
