import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { figure } from '../report.ts';

export const PER_SECOND = 1_000;
const WRITES = 10 * PER_SECOND;

export interface Subject {
  write(id: number, note: string): Promise<unknown>;
  /** Calls `arrived` for each write that it sees, until the signal. */
  watch(arrived: (id: number) => void, signal: AbortSignal): Promise<unknown>;
}

/** The median, p99 and worst lag. It counts from when a write was due, so a writer that falls behind cannot hide it. */
export async function measureLag({ write, watch }: Subject): Promise<string[]> {
  const started = performance.now();
  const dueAt = (id: number): number => started + (id * 1000) / PER_SECOND;
  const writeAll = async (): Promise<void> => {
    const writes: Promise<unknown>[] = [];
    for (let id = 0; id < WRITES; id++) {
      if (dueAt(id) > performance.now()) await sleep(dueAt(id) - performance.now());
      writes.push(write(id, `order ${id} `.padEnd(390, 'x')));
    }
    await Promise.all(writes);
  };
  const lags = new Map<number, number>();
  const stop = new AbortController();
  const deadline = setTimeout(() => stop.abort(), 70_000).unref();
  const arrived = (id: number): void => {
    if (!lags.has(id)) lags.set(id, performance.now() - dueAt(id));
    if (lags.size === WRITES) stop.abort();
  };
  await Promise.all([writeAll(), watch(arrived, stop.signal)]);
  clearTimeout(deadline);
  assert.equal(lags.size, WRITES, 'Every write must arrive.');
  const sorted = [...lags.values()].sort((left, right) => left - right);
  return [0.5, 0.99, 1].map((share) => `${figure(sorted[Math.ceil(share * WRITES) - 1] ?? Number.NaN)} ms`);
}
