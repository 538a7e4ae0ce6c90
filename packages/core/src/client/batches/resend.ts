import { KeyweaveError } from '../../errors.ts';
import { backOff } from '../backoff.ts';
import type { Session } from '../session.ts';

export const REQUESTS_AT_ONCE = 8;
const MAX_FRUITLESS_TRIES = 10;

/**
 * Sends a batch until nothing is left. `send` removes from `pending` what got done, so that on a failure it holds
 * the rest. Only tries that achieve nothing count toward giving up.
 */
export async function resendUntilDone(
  session: Session,
  pending: Map<string, unknown>,
  send: () => Promise<void>,
): Promise<void> {
  for (let fruitless = 0; ; ) {
    const before = pending.size;
    try {
      await send();
    } catch (error) {
      if (!(error instanceof KeyweaveError && (error.code === 'Throttled' || error.code === 'Contention'))) throw error;
    }
    if (pending.size === 0) return;
    fruitless = pending.size < before ? 0 : fruitless + 1;
    if (fruitless === MAX_FRUITLESS_TRIES)
      throw new KeyweaveError('Throttled', `The table took nothing of a batch in ${fruitless} tries`);
    await backOff(session, fruitless, 25, 5000);
  }
}
