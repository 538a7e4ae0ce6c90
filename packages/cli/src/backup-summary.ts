import type { BackupInfo } from '@keyweave/core/transfer/index';
import { counted } from './data-command.ts';

export function describeBackup({ table, items, encrypted, snapshot, startedAt, finishedAt }: BackupInfo): string {
  const moment = snapshot
    ? `It is a consistent snapshot, taken at ${startedAt}.`
    : `It is a consistent snapshot only if nothing wrote to the table from ${startedAt} to ${finishedAt}.`;
  return `The backup holds ${counted(items, 'item')} of "${table}", ${encrypted ? 'encrypted' : 'not encrypted'}.\n${moment}`;
}
