import { backupTable } from '@keyweave/core/transfer/index';
import { type Command, Option } from 'commander';
import { describeBackup } from '../backup-summary.ts';
import { addDataOptions, backupKey, counted, keyFileOption, withStore } from '../data-command.ts';
import { type KeptBackupFlags, manageKeptBackups, requireOneOf } from '../kept-backups.ts';
import { withProgress } from '../transfer-progress.ts';

interface Flags extends KeptBackupFlags {
  keyFile?: string;
  unencrypted?: true;
  overwrite?: true;
  snapshot: boolean;
}

const FILE_FLAGS = ['keyFile', 'unencrypted', 'overwrite'];

export function define(command: Command): void {
  command
    .argument('[file]', 'the file to write')
    .addOption(
      new Option('--name <name>', 'in place of a file, make a backup that the store keeps').conflicts(FILE_FLAGS),
    )
    .option('--list', 'list the backups that the store keeps')
    .option('--delete <backup>', 'delete one of them, by name or ARN')
    .option('--table <name>', "the table (default: the model's only one)")
    .addOption(keyFileOption())
    .option('--unencrypted', 'allow a backup of an encrypted table without a key')
    .option('--no-snapshot', 'scan the live table, and make no consistent copy of it in the database first')
    .option('--overwrite', 'replace the file if it exists');
  addDataOptions(command).action((file: string | undefined, flags: Flags) => {
    requireOneOf({ 'a file': file, '--name': flags.name, '--list': flags.list, '--delete': flags.delete });
    return file === undefined ? manageKeptBackups(flags) : backUpToFile(file, flags);
  });
}

async function backUpToFile(file: string, flags: Flags): Promise<void> {
  const key = await backupKey(flags);
  const info = await withStore(flags, flags.table === undefined, ({ store, target, signal }) => {
    console.error(`Backing up from ${target}`);
    return withProgress((progress) =>
      backupTable(store, file, {
        ...flags,
        key,
        signal,
        onProgress: (items) => progress.update(counted(items, 'item')),
      }),
    );
  });
  console.log(flags.json ? JSON.stringify(info) : `Wrote ${file}\n${describeBackup(info)}`);
}
