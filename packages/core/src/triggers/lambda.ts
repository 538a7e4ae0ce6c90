import type { StreamRecord } from '../engine/stream-operations.ts';
import { KeyweaveError } from '../errors.ts';
import { type AnyDb, type AnyRecord, entitiesFor } from './change.ts';
import { Delivery, type DeliveryContext } from './delivery.ts';
import { pause, stoppable } from './pause.ts';

/** The share of an invocation's time that is left for finishing the call under way and answering. */
const TIME_IN_HAND = 0.2;
/** Attempts are not counted across invocations, so age ends the retries that outlast one. */
const OVERDUE_MS = 60 * 60 * 1000;

export interface LambdaOptions {
  /**
   * Set this only if the event source mapping has `ReportBatchItemFailures`: without that, Lambda takes any answer for
   * success. By default the handler throws when it leaves changes unhandled, and Lambda sends the whole batch again.
   */
  reportBatchItemFailures?: boolean;
}

export type LambdaHandler = (
  event: { Records: readonly AnyRecord[] },
  context?: { getRemainingTimeInMillis(): number },
) => Promise<{ batchItemFailures: { itemIdentifier: string }[] }>;

export function lambdaHandler(
  db: AnyDb,
  context: DeliveryContext,
  { reportBatchItemFailures }: LambdaOptions,
  onError: (error: KeyweaveError) => void,
): LambdaHandler {
  return (event, invocation) =>
    stoppable(undefined, async (outOfTime) => {
      const { signal } = outOfTime;
      if (invocation)
        void pause(invocation.getRemainingTimeInMillis() * (1 - TIME_IN_HAND), signal).then(() => outOfTime.abort());
      const records = event.Records as StreamRecord[];
      const isOverdue = ({ at }: { at: Date }): boolean => signal.aborted && Date.now() - at.getTime() > OVERDUE_MS;
      const delivery = new Delivery({ ...context, isOverdue }, records, signal);
      try {
        await delivery.run((record) => entitiesFor(db, record));
      } catch (error) {
        if (!reportBatchItemFailures || delivery.settled === 0 || !(error instanceof KeyweaveError)) throw error;
        onError(error);
      }
      const open = records[delivery.settled];
      if (open && !reportBatchItemFailures)
        throw new KeyweaveError('TriggerFailed', `Time ran out after ${delivery.settled} of ${records.length} records`);
      return { batchItemFailures: open ? [{ itemIdentifier: open.dynamodb.SequenceNumber }] : [] };
    });
}
