import type { OperationGroup } from '../operation.ts';
import { createBackup, deleteBackup, describeBackup, listBackups } from './backups.ts';
import { describeContinuousBackups, updateContinuousBackups } from './continuous-backups.ts';
import { restoreTableFromBackup, restoreTableToPointInTime } from './restore.ts';
import { createSnapshot, scanBackup } from './snapshots.ts';

export const backupOperations: OperationGroup = {
  CreateBackup: { writes: true, run: createBackup },
  CreateSnapshot: { writes: true, run: createSnapshot },
  ScanBackup: { writes: false, run: scanBackup },
  DescribeBackup: { writes: false, run: describeBackup },
  DeleteBackup: { writes: true, run: deleteBackup },
  ListBackups: { writes: false, run: listBackups },
  RestoreTableFromBackup: { writes: true, run: restoreTableFromBackup },
  DescribeContinuousBackups: { writes: false, run: describeContinuousBackups },
  UpdateContinuousBackups: { writes: true, run: updateContinuousBackups },
  RestoreTableToPointInTime: { writes: true, run: restoreTableToPointInTime },
};
