// Backups that the store itself keeps, through DynamoDB's own operations. Each function waits until its work is done.
import { setTimeout } from 'node:timers/promises';
import type { Session } from '../../client/session.ts';
import type { BackupDescription, BackupSummary } from '../../engine/backup-operations.ts';
import type { TableDescription } from '../../engine/table-operations.ts';
import { invalidInput, KeyweaveError } from '../../errors.ts';
import { settled } from '../../push/live-table.ts';
import { findTarget, openSession, type Store, type TargetOptions } from '../target.ts';

const LONGEST_POLL_MS = 5000;

type Options = Pick<TargetOptions, 'table' | 'signal'>;

export async function keepBackup(store: Store, BackupName: string, options: Options): Promise<BackupDescription> {
  const { session, live } = await findTarget(store, options);
  const { BackupArn } = (await session.send('CreateBackup', { TableName: live.TableName, BackupName })).BackupDetails;
  return finishedBackup(session, BackupArn);
}

export async function finishedBackup(session: Session, BackupArn: string): Promise<BackupDescription> {
  for (let waitMs = 10; ; waitMs = Math.min(waitMs * 1.5, LONGEST_POLL_MS)) {
    const { BackupDescription } = await session.send('DescribeBackup', { BackupArn });
    if (BackupDescription.BackupDetails.BackupStatus !== 'CREATING') return BackupDescription;
    await setTimeout(waitMs);
  }
}

/** Those of every table, deleted ones too, unless one is named. */
export async function listKeptBackups(store: Store, { table, signal }: Options): Promise<BackupSummary[]> {
  const session = openSession(store, signal);
  const backups: BackupSummary[] = [];
  let start: string | undefined;
  do {
    const page = await session.send('ListBackups', {
      BackupType: 'ALL',
      ...(table !== undefined && { TableName: table }),
      ...(start !== undefined && { ExclusiveStartBackupArn: start }),
    });
    backups.push(...page.BackupSummaries);
    start = page.LastEvaluatedBackupArn;
  } while (start !== undefined);
  return backups;
}

/** Names need not be unique, and one that is not is refused. */
async function arnOf(store: Store, nameOrArn: string, options: Options): Promise<string> {
  if (nameOrArn.startsWith('arn:')) return nameOrArn;
  const named = (await listKeptBackups(store, options)).filter(({ BackupName }) => BackupName === nameOrArn);
  const arns = named.map(({ BackupArn }) => BackupArn);
  if (arns.length === 1) return arns[0] as string;
  if (arns.length === 0) throw invalidInput(`No backup is named "${nameOrArn}". \`keyweave backup --list\` shows them`);
  throw invalidInput(`${arns.length} backups are named "${nameOrArn}". Give one by its ARN:\n${arns.join('\n')}`);
}

export async function deleteKeptBackup(store: Store, nameOrArn: string, options: Options): Promise<BackupDescription> {
  const BackupArn = await arnOf(store, nameOrArn, options);
  return (await openSession(store, options.signal).send('DeleteBackup', { BackupArn })).BackupDescription;
}

/** `options.table` is the table that was backed up. */
export async function restoreKeptBackup(
  store: Store,
  nameOrArn: string,
  TargetTableName: string,
  options: Options,
): Promise<TableDescription> {
  const session = openSession(store, options.signal);
  await session.send('RestoreTableFromBackup', { BackupArn: await arnOf(store, nameOrArn, options), TargetTableName });
  return restored(session, TargetTableName);
}

export async function restoreToTime(
  store: Store,
  time: Date | 'latest',
  TargetTableName: string,
  options: Options,
): Promise<TableDescription> {
  const { session, live } = await findTarget(store, options);
  await session.send('RestoreTableToPointInTime', {
    SourceTableName: live.TableName,
    TargetTableName,
    ...(time === 'latest' ? { UseLatestRestorableTime: true } : { RestoreDateTime: time.getTime() / 1000 }),
  });
  return restored(session, TargetTableName);
}

async function restored(session: Session, name: string): Promise<TableDescription> {
  const table = await settled(session, { name });
  if (table) return table;
  throw new KeyweaveError('TableNotFound', `The table ${name} was deleted while it was being restored`);
}
