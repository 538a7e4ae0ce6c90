import type { ContinuousBackupsDescription } from '@keyweave/core/engine/backup-operations';
import { MAX_RECOVERY_DAYS } from '@keyweave/core/model/table-settings';
import { changeTable } from '../../changes/change-table.ts';
import { earliestTime, withPeriod } from '../../recovery/continuous.ts';
import type { Recovery } from '../../tables/definition.ts';
import { Constraints } from '../../validation/constraints.ts';
import { invalid } from '../../validation/invalid.ts';
import type { Handler } from '../operation.ts';
import { findSource, withSource } from './members.ts';

const PATH = 'pointInTimeRecoverySpecification';

function describe(recovery: Recovery | undefined, now: number): ContinuousBackupsDescription {
  return {
    ContinuousBackupsStatus: 'ENABLED',
    PointInTimeRecoveryDescription: recovery
      ? {
          PointInTimeRecoveryStatus: 'ENABLED',
          RecoveryPeriodInDays: recovery.days,
          EarliestRestorableDateTime: earliestTime(recovery, now) / 1000,
          LatestRestorableDateTime: now / 1000,
        }
      : { PointInTimeRecoveryStatus: 'DISABLED' },
  };
}

export const describeContinuousBackups: Handler<'DescribeContinuousBackups'> = async (context, input) => {
  const { definition } = await findSource(context, input.TableName, 'tableName');
  return { ContinuousBackupsDescription: describe(definition.recovery, Math.floor(context.clock.now())) };
};

export const updateContinuousBackups: Handler<'UpdateContinuousBackups'> = async (context, input) => {
  const { PointInTimeRecoverySpecification: specification } = input;
  const check = new Constraints();
  if (check.required(specification, PATH, 'map')) {
    check.required(specification.PointInTimeRecoveryEnabled, `${PATH}.pointInTimeRecoveryEnabled`, 'boolean');
    check.between(specification.RecoveryPeriodInDays, `${PATH}.recoveryPeriodInDays`, 1, MAX_RECOVERY_DAYS);
  }
  check.finish();
  const { PointInTimeRecoveryEnabled: enabled, RecoveryPeriodInDays: days } = specification;
  if (!enabled && days != null) throw invalid('RecoveryPeriodInDays cannot be specified when recovery is disabled');
  return withSource(context, input.TableName, 'tableName', async (table) => {
    const now = Math.floor(context.clock.now());
    const recovery = enabled ? withPeriod(table.definition.recovery, days ?? MAX_RECOVERY_DAYS, now) : undefined;
    await changeTable(context, table, { ...table.definition, recovery });
    return { ContinuousBackupsDescription: describe(recovery, now) };
  });
};
