import { KeyweaveError } from 'keyweave';
import type { Change } from 'keyweave/triggers';
import type { Db, Payment } from './db.gen.js';

/** Well past the stream's 24 hours, to cover dead letters that are redriven later. */
const KEEP_MS = 30 * 24 * 60 * 60 * 1000;

/** The total moves in one transaction with a note of the change's id, so a second delivery adds nothing. */
export async function countPayment(db: Db, change: Change<Payment>): Promise<void> {
  const { accountId } = change.type === 'remove' ? change.old : change.new;
  const cents = (change.new?.cents ?? 0) - (change.old?.cents ?? 0);
  try {
    await db.transact((tx) => {
      tx.Counted.create({ changeId: change.id, keepUntil: new Date(Date.now() + KEEP_MS) });
      tx.Total.upsert({ accountId }, { add: { cents } });
    });
  } catch (error) {
    if (!(error instanceof KeyweaveError && error.code === 'AlreadyExists')) throw error;
  }
}
