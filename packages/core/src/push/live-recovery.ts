import type { Session } from '../client/session.ts';
import { MAX_RECOVERY_DAYS } from '../model/table-settings.ts';

/** How far back the live table can be restored. 0 is off. */
export async function liveRecoveryDays(session: Session, TableName: string): Promise<number> {
  const { ContinuousBackupsDescription } = await session.send('DescribeContinuousBackups', { TableName });
  const recovery = ContinuousBackupsDescription.PointInTimeRecoveryDescription;
  return recovery?.PointInTimeRecoveryStatus === 'ENABLED' ? (recovery.RecoveryPeriodInDays ?? MAX_RECOVERY_DAYS) : 0;
}
