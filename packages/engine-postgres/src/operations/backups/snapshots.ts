// Keyweave's own operations, with which a backup file is of one moment.
import { DAY } from '../../recovery/copy.ts';
import { Shelf } from '../../recovery/shelf.ts';
import { Json } from '../../reply.ts';
import type { RowPosition } from '../../storage/rows.ts';
import { Constraints } from '../../validation/constraints.ts';
import { invalid } from '../../validation/invalid.ts';
import type { Handler } from '../operation.ts';
import { inUse, startBackup } from './backups.ts';
import { copyAt, findSource } from './members.ts';

const PARTITION_BYTES = 16;

/** It expires, so that a caller who dies leaves nothing behind for good. */
export const createSnapshot: Handler<'CreateSnapshot'> = async (context, { TableName }) => {
  const { name, sealing } = await findSource(context, TableName, 'tableName');
  // An engine without the key would wait for a copy that it can neither make nor read.
  if (sealing?.dataKey !== undefined) await context.vault.load(sealing.dataKey);
  return startBackup(context, name, { backupName: `${name}$Snapshot`, expiresAt: context.clock.now() + DAY });
};

export const scanBackup: Handler<'ScanBackup'> = async (context, { BackupArn, NextToken: token }) => {
  const check = new Constraints();
  const from = check.optional(token, 'nextToken', 'string') ? positionOf(token) : undefined;
  check.finish();
  const backup = await copyAt(context, 'backup', BackupArn);
  if (backup.state.stages.length > 0) throw inUse(backup, 'being created');
  const { items, next } = await new Shelf(context, backup.state.target).page(from);
  // The rows of a deleted backup go bit by bit, so a page is whole only if the backup is still there after it.
  await copyAt(context, 'backup', BackupArn);
  return {
    Items: Json.list(items.map(({ stored }) => stored.json)),
    NextToken: next && Buffer.from(next.partition + next.sort, 'latin1').toString('base64'),
  };
};

function positionOf(token: string): RowPosition {
  const bytes = Buffer.from(token, 'base64').toString('latin1');
  if (bytes.length < PARTITION_BYTES) throw invalid('Invalid NextToken');
  return { partition: bytes.slice(0, PARTITION_BYTES), sort: bytes.slice(PARTITION_BYTES) };
}
