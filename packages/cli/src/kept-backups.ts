// The part of `backup` and `restore` that works on backups kept by the store.
import { KeyweaveError } from '@keyweave/core';
import type { BackupSummary } from '@keyweave/core/engine/backup-operations';
import {
  deleteKeptBackup,
  keepBackup,
  listKeptBackups,
  restoreKeptBackup,
  restoreToTime,
} from '@keyweave/core/transfer/backup/kept-backups';
import { readDate } from '@keyweave/core/transfer/fields/dates';
import { InvalidArgumentError } from 'commander';
import { counted, type DataFlags, withStore } from './data-command.ts';

export interface KeptBackupFlags extends DataFlags {
  name?: string;
  list?: true;
  delete?: string;
}

export interface KeptRestoreFlags extends DataFlags {
  backup?: string;
  at?: Date | 'latest';
  from?: string;
}

/** Refuses unless exactly one of the ways to use a command was chosen. */
export function requireOneOf(choices: Record<string, unknown>): void {
  if (Object.values(choices).filter((choice) => choice !== undefined).length === 1) return;
  throw new KeyweaveError('InvalidInput', `Give exactly one of: ${Object.keys(choices).join(', ')}.`);
}

/** A time with no zone, or a day with no time, could be hours from the moment meant. */
export function parseTime(text: string): Date | 'latest' {
  if (/^(now|latest)$/i.test(text)) return 'latest';
  try {
    if (text.includes(':')) return readDate(text, {});
  } catch {
    // Its advice is about the flags of `import`.
  }
  throw new InvalidArgumentError('Give a day, a time and a zone, such as 2027-01-05T14:30:00Z, or "now".');
}

function isoTime(seconds: number): string {
  return new Date(Math.round(seconds * 1000)).toISOString();
}

function listing(backups: readonly BackupSummary[]): string {
  const entries = backups.map((backup) => {
    const { BackupName, TableName, BackupStatus, BackupSizeBytes = 0, BackupExpiryDateTime: expiry } = backup;
    const facts = [
      isoTime(backup.BackupCreationDateTime),
      BackupStatus.toLowerCase(),
      counted(BackupSizeBytes, 'byte'),
    ];
    if (expiry !== undefined) facts.push(`kept until ${isoTime(expiry)}`);
    return `${BackupName} of "${TableName}": ${facts.join(', ')}\n  ${backup.BackupArn}`;
  });
  return entries.join('\n') || 'There are no backups.';
}

export function manageKeptBackups(flags: KeptBackupFlags): Promise<void> {
  const { name, table, json } = flags;
  return withStore(flags, name !== undefined && table === undefined, async ({ store, target, signal }) => {
    console.error(`Using ${target}`);
    const options = { table, signal };
    if (flags.list) {
      const backups = await listKeptBackups(store, options);
      return console.log(json ? JSON.stringify(backups) : listing(backups));
    }
    const backup = await (name === undefined
      ? deleteKeptBackup(store, flags.delete as string, options)
      : keepBackup(store, name, options));
    const { BackupDetails, SourceTableDetails } = backup;
    const what = `the backup ${BackupDetails.BackupName} of "${SourceTableDetails.TableName}"`;
    console.log(
      json
        ? JSON.stringify(backup)
        : `${name === undefined ? 'Deleted' : 'Made'} ${what}\n  ${BackupDetails.BackupArn}`,
    );
  });
}

export function restoreKept(flags: KeptRestoreFlags): Promise<void> {
  const { at, from, table: name } = flags;
  if (name === undefined) throw new KeyweaveError('InvalidInput', 'A restore makes a new table. Name it with --table.');
  return withStore(flags, at !== undefined && from === undefined, async ({ store, target, signal }) => {
    console.error(`Restoring in ${target}`);
    const options = { table: from, signal };
    const table = await (at === undefined
      ? restoreKeptBackup(store, flags.backup as string, name, options)
      : restoreToTime(store, at, name, options));
    const time = table.RestoreSummary && ` as of ${isoTime(table.RestoreSummary.RestoreDateTime)}`;
    console.log(flags.json ? JSON.stringify(table) : `Restored "${name}"${time ?? ''}`);
    console.error('Not restored: tags, stream, TTL, recovery, auto scaling, replicas and deletion protection.');
  });
}
