import { setTimeout } from 'node:timers/promises';
import type { Session } from '../client/session.ts';
import { isServiceError } from '../engine/service-error.ts';
import { MAX_RECOVERY_DAYS } from '../model/table-settings.ts';

const MAX_ATTEMPTS = 60;
const RETRY_MS = 2000;

/** How far back the live table can be restored. 0 is off. */
export async function liveRecoveryDays(session: Session, TableName: string): Promise<number> {
  const { ContinuousBackupsDescription } = await session.send('DescribeContinuousBackups', { TableName });
  const recovery = ContinuousBackupsDescription.PointInTimeRecoveryDescription;
  return recovery?.PointInTimeRecoveryStatus === 'ENABLED' ? (recovery.RecoveryPeriodInDays ?? MAX_RECOVERY_DAYS) : 0;
}

/** AWS refuses this for a short while after a new table has become active. */
export async function setRecoveryDays(session: Session, TableName: string, days: number): Promise<void> {
  const PointInTimeRecoverySpecification = {
    PointInTimeRecoveryEnabled: days > 0,
    ...(days > 0 && { RecoveryPeriodInDays: days }),
  };
  for (let attempt = 1; ; attempt++) {
    try {
      await session.sendRaw('UpdateContinuousBackups', { TableName, PointInTimeRecoverySpecification }, true);
      return;
    } catch (error) {
      if (attempt === MAX_ATTEMPTS || !isServiceError(error, 'ContinuousBackupsUnavailableException'))
        throw session.failure(error);
    }
    await setTimeout(RETRY_MS);
  }
}
