import { setTimeout } from 'node:timers/promises';
import type { Session } from './session.ts';

/** Waits a random time that doubles with each attempt, so that rivals spread out. */
export async function backOff(session: Session, attempt: number, firstMs: number, longestMs: number): Promise<void> {
  const { signal } = session.options;
  try {
    await setTimeout(Math.random() * Math.min(longestMs, firstMs * 2 ** attempt), undefined, signal && { signal });
  } catch (error) {
    throw session.failure(error);
  }
}
