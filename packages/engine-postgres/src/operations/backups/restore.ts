import type { RestoreTarget } from '@keyweave/core/engine/backup-operations';
import { ServiceError } from '@keyweave/core/engine/service-error';
import type { TableDescription } from '@keyweave/core/engine/table-operations';
import { addTable } from '../../changes/change-table.ts';
import type { Context } from '../../context.ts';
import { recoverableTime, requireRecovery } from '../../recovery/continuous.ts';
import { type CopyState, needsOf, newCopy, type ShelfRecord, type Stage, shelfRecord } from '../../recovery/copy.ts';
import { restoredTable } from '../../recovery/restored-table.ts';
import { pin } from '../../recovery/snapshot.ts';
import { addCopy, requireCopy } from '../../storage/copy-store.ts';
import type { Call } from '../../storage/round-trip.ts';
import type { TableChange } from '../../storage/table-store.ts';
import type { RestoreOrigin } from '../../tables/definition.ts';
import { describe, tableArn } from '../../tables/description.ts';
import { withUsage } from '../../tables/usage.ts';
import { Constraints, tableNameOf } from '../../validation/constraints.ts';
import { invalid } from '../../validation/invalid.ts';
import { refuseUnsupported } from '../../validation/request-members.ts';
import type { Handler } from '../operation.ts';
import { newDefinition } from '../tables/create-table.ts';
import { inUse } from './backups.ts';
import { checkTime, copyAt, withSource } from './members.ts';

interface Plan {
  readonly source: ShelfRecord;
  readonly origin: RestoreOrigin;
  /** The stages that bring the items. */
  readonly stages: readonly Stage[];
  /** What keeps the source readable. It is committed with the new table. */
  hold(copyId: number): { calls: Call[]; change?: TableChange };
}

async function restore(context: Context, name: string, input: RestoreTarget, plan: Plan): Promise<TableDescription> {
  refuseUnsupported(input, ['VectorIndexOverride']);
  const { source, origin } = plan;
  const request = { ...restoredTable(source.definition, input), SSESpecification: input.SSESpecificationOverride };
  const created = await newDefinition(context, request, source.definition.encryption);
  const definition = { ...created, loading: true as const, restoredFrom: origin };
  const copy = await newCopy(context, 'restore', name);
  const { calls, change } = plan.hold(copy.id);
  const start = (id: number): Call[] => {
    const stages: Stage[] = [...plan.stages, 'release', 'index', 'activate'];
    const state: CopyState = { stages, source, target: { id, name, definition }, items: 0, bytes: 0 };
    return [...calls, addCopy({ ...copy, state }, needsOf(state))];
  };
  if (!(await addTable(context, name, definition, start, change)))
    throw new ServiceError('TableAlreadyExistsException', `Table already exists: ${name}`);
  return withUsage(describe(name, definition, context.clock));
}

export const restoreTableFromBackup: Handler<'RestoreTableFromBackup'> = async (context, input) => {
  const name = tableNameOf(input.TargetTableName, 'targetTableName');
  const backup = await copyAt(context, 'backup', input.BackupArn);
  if (backup.state.stages.length > 0) throw inUse(backup, 'being created');
  const TableDescription = await restore(context, name, input, {
    source: backup.state.target,
    origin: {
      SourceBackupArn: backup.arn,
      SourceTableArn: tableArn(backup.tableName),
      RestoreDateTime: backup.createdAt / 1000,
    },
    stages: ['copy'],
    hold: () => ({ calls: [requireCopy(backup.id)] }),
  });
  return { TableDescription };
};

export const restoreTableToPointInTime: Handler<'RestoreTableToPointInTime'> = async (context, input) => {
  const { SourceTableName, SourceTableArn, RestoreDateTime: seconds, UseLatestRestorableTime: latest } = input;
  const name = tableNameOf(input.TargetTableName, 'targetTableName');
  new Constraints().optional(latest, 'useLatestRestorableTime', 'boolean');
  if ((SourceTableName == null) === (SourceTableArn == null))
    throw invalid('Exactly one of SourceTableName and SourceTableArn is required');
  if (checkTime(seconds, 'restoreDateTime') === (latest === true))
    throw invalid('Exactly one of RestoreDateTime and UseLatestRestorableTime is required');
  const path = SourceTableName == null ? 'sourceTableArn' : 'sourceTableName';
  return withSource(context, (SourceTableName ?? SourceTableArn) as string, path, async (table) => {
    requireRecovery(table);
    const now = Math.floor(context.clock.now());
    const time =
      seconds == null
        ? undefined
        : recoverableTime(table, seconds, now, 'RestoreDateTime', 'InvalidRestoreTimeException');
    const TableDescription = await restore(context, name, input, {
      source: shelfRecord(table),
      origin: { SourceTableArn: tableArn(table.name), RestoreDateTime: (time ?? now) / 1000 },
      stages: ['copy', 'rewind'],
      hold(copyId) {
        const { definition, calls } = pin(table, copyId, time === undefined ? undefined : time + 1);
        return { calls, change: { table, definition: JSON.stringify(definition) } };
      },
    });
    return { TableDescription };
  });
};
