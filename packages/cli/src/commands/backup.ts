import { backupTable } from '@keyweave/core/transfer/index';
import type { Command } from 'commander';
import { describeBackup } from '../backup-summary.ts';
import { addDataOptions, backupKey, counted, type DataFlags, keyFileOption, withStore } from '../data-command.ts';
import { withProgress } from '../transfer-progress.ts';

interface Flags extends DataFlags {
  keyFile?: string;
  unencrypted?: true;
  overwrite?: true;
}

export function define(command: Command): void {
  command
    .argument('<file>', 'the file to write')
    .option('--table <name>', "the table (default: the model's only one)")
    .addOption(keyFileOption())
    .option('--unencrypted', 'allow a backup of an encrypted table without a key')
    .option('--overwrite', 'replace the file if it exists');
  addDataOptions(command).action(backUpToFile);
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
