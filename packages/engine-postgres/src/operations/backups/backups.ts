import type { BackupDescription, BackupDetails } from '@keyweave/core/engine/backup-operations';
import { ServiceError } from '@keyweave/core/engine/service-error';
import type { SecondaryIndex } from '@keyweave/core/engine/table-operations';
import { changeTable } from '../../changes/change-table.ts';
import type { Context } from '../../context.ts';
import { describeEncryption } from '../../encryption/table-encryption.ts';
import { type Copy, type CopyState, needsOf, newCopy, shelfRecord } from '../../recovery/copy.ts';
import { CopyDuty, deleteBackupRows } from '../../recovery/copy-duties.ts';
import { indexesOf } from '../../recovery/restored-table.ts';
import { pin } from '../../recovery/snapshot.ts';
import { addCopy } from '../../storage/copy-store.ts';
import { StaleTable } from '../../storage/rows.ts';
import { tableArn } from '../../tables/description.ts';
import { Constraints, tableNameOf } from '../../validation/constraints.ts';
import { invalid } from '../../validation/invalid.ts';
import type { Handler } from '../operation.ts';
import { checkArn, checkTime, copyAt, withSource } from './members.ts';

const MAX_LISTED = 100;
/** Enough to finish the backup of a table that fits in one page. */
const STEPS_BEFORE_REPLY = 3;

function detailsOf({ arn, createdAt, state }: Copy): BackupDetails {
  const { backupName = '', stages, bytes, expiresAt } = state;
  return {
    BackupArn: arn,
    BackupName: backupName,
    BackupStatus: stages.length > 0 ? 'CREATING' : 'AVAILABLE',
    BackupType: expiresAt === undefined ? 'USER' : 'SYSTEM',
    BackupCreationDateTime: createdAt / 1000,
    BackupExpiryDateTime: expiresAt && expiresAt / 1000,
    BackupSizeBytes: bytes,
  };
}

function describe(backup: Copy, BackupDetails = detailsOf(backup)): BackupDescription {
  const { target, items, bytes } = backup.state;
  const { definition } = target;
  const { stream, timeToLive } = definition;
  const listed = (indexes: SecondaryIndex[]): SecondaryIndex[] | undefined =>
    indexes.length > 0 ? indexes : undefined;
  return {
    BackupDetails,
    SourceTableDetails: {
      TableName: target.name,
      TableId: definition.TableId,
      TableArn: tableArn(target.name),
      TableCreationDateTime: definition.CreationDateTime,
      KeySchema: definition.KeySchema,
      BillingMode: definition.BillingMode,
      ProvisionedThroughput: definition.ProvisionedThroughput ?? { ReadCapacityUnits: 0, WriteCapacityUnits: 0 },
      OnDemandThroughput: definition.OnDemandThroughput,
      ItemCount: items,
      TableSizeBytes: bytes,
    },
    SourceTableFeatureDetails: {
      GlobalSecondaryIndexes: listed(indexesOf(definition, false)),
      LocalSecondaryIndexes: listed(indexesOf(definition, true)),
      StreamDescription: stream?.enabled ? { StreamEnabled: true, StreamViewType: stream.view } : undefined,
      TimeToLiveDescription: timeToLive && { TimeToLiveStatus: 'ENABLED', AttributeName: timeToLive.attribute },
      SSEDescription: describeEncryption(definition.encryption),
    },
  };
}

export function inUse({ arn }: Copy, use: string): ServiceError {
  return new ServiceError('BackupInUseException', `Backup is ${use}: ${arn}`);
}

export const createBackup: Handler<'CreateBackup'> = async (context, { TableName, BackupName: backupName }) => {
  const check = new Constraints();
  check.required(backupName, 'backupName', 'string');
  check.name(backupName, 'backupName');
  check.finish();
  return startBackup(context, TableName, { backupName });
};

export async function startBackup(
  context: Context,
  TableName: string,
  details: Pick<CopyState, 'backupName' | 'expiresAt'>,
): Promise<{ BackupDetails: BackupDetails }> {
  const backup = await withSource(context, TableName, 'tableName', async (table): Promise<Copy> => {
    const copy = await newCopy(context, 'backup', table.name);
    const source = shelfRecord(table);
    const target = { ...source, id: copy.id };
    const state: CopyState = { stages: ['copy', 'rewind', 'release'], source, target, items: 0, bytes: 0, ...details };
    const { definition, calls } = pin(table, copy.id);
    await changeTable(context, table, definition, [...calls, addCopy({ ...copy, state }, needsOf(state))]);
    return { ...copy, state };
  });
  await startNow(context, backup);
  return { BackupDetails: detailsOf(backup) };
}

/** A small table's backup is then whole even if the script ends at once. */
async function startNow(context: Context, { id }: Copy): Promise<void> {
  const duty = new CopyDuty(context, id);
  // The backup has been accepted. Background work repeats a step that fails here, and reports the cause.
  for (let step = 0; step < STEPS_BEFORE_REPLY; step++) await duty.step().catch(() => undefined);
}

export const describeBackup: Handler<'DescribeBackup'> = async (context, input) => ({
  BackupDescription: describe(await copyAt(context, 'backup', input.BackupArn)),
});

export const deleteBackup: Handler<'DeleteBackup'> = async (context, input) => {
  const backup = await copyAt(context, 'backup', input.BackupArn);
  const details = detailsOf(backup);
  if (details.BackupStatus === 'CREATING') throw inUse(backup, 'being created');
  if (await context.copyStore.isBeingRead(backup.state.target.id)) throw inUse(backup, 'being restored');
  try {
    await deleteBackupRows(context, backup);
  } catch (error) {
    // Another request has deleted it.
    if (!(error instanceof StaleTable)) throw error;
  }
  context.background.wake();
  return { BackupDescription: describe(backup, { ...details, BackupStatus: 'DELETED' }) };
};

export const listBackups: Handler<'ListBackups'> = async ({ copyStore }, input) => {
  const { TimeRangeLowerBound: lower, TimeRangeUpperBound: upper, ExclusiveStartBackupArn: start } = input;
  const tableName = input.TableName == null ? undefined : tableNameOf(input.TableName);
  const check = new Constraints();
  check.between(input.Limit, 'limit', 1, MAX_LISTED);
  check.oneOf(input.BackupType, 'backupType', ['USER', 'SYSTEM', 'AWS_BACKUP', 'ALL']);
  check.finish();
  if (start != null) checkArn('backup', start, 'exclusiveStartBackupArn');
  const from = checkTime(lower, 'timeRangeLowerBound') ? lower * 1000 : 0;
  const to = checkTime(upper, 'timeRangeUpperBound') ? upper * 1000 : Infinity;
  if (from > to) throw invalid('TimeRangeLowerBound must not be after TimeRangeUpperBound');
  const limit = input.Limit ?? MAX_LISTED;
  const type = input.BackupType ?? 'USER';
  const found: Copy[] = [];
  for (let afterArn = start ?? undefined, more = true; more && found.length <= limit; ) {
    const page = await copyStore.list({ kind: 'backup', tableName, afterArn, from, to, limit: limit + 1 });
    found.push(...page.filter((backup) => type === 'ALL' || detailsOf(backup).BackupType === type));
    [afterArn, more] = [page.at(-1)?.arn, page.length > limit];
  }
  return {
    BackupSummaries: found.slice(0, limit).map((backup) => ({
      TableName: backup.tableName,
      TableId: backup.state.target.definition.TableId,
      TableArn: tableArn(backup.tableName),
      ...detailsOf(backup),
    })),
    LastEvaluatedBackupArn: found.length > limit ? found[limit - 1]?.arn : undefined,
  };
};
