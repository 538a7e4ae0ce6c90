import { restoreTable, verifyBackup } from '@keyweave/core/transfer/index';
import type { Command } from 'commander';
import { describeBackup } from '../backup-summary.ts';
import { addDataOptions, backupKey, counted, type DataFlags, keyFileOption, withStore } from '../data-command.ts';
import { ExitStatus } from '../exit-status.ts';
import { withProgress } from '../transfer-progress.ts';

interface Flags extends DataFlags {
  keyFile?: string;
  unencrypted?: true;
  check?: true;
}

export function define(command: Command): void {
  command
    .argument('<file>', 'a file that `keyweave backup` wrote')
    .option('--table <name>', "the new table's name (default: the name that it had)")
    .addOption(keyFileOption())
    .option('--unencrypted', 'restore an encrypted table without encryption')
    .option('--check', 'verify the file and say what it holds, but restore nothing');
  addDataOptions(command).action((file: string, flags: Flags) => (flags.check ? check : restoreFile)(file, flags));
}

async function check(file: string, flags: Flags): Promise<void> {
  const info = await verifyBackup(file, { key: await backupKey(flags) });
  console.log(flags.json ? JSON.stringify(info) : `${file} is intact\n${describeBackup(info)}`);
}

async function restoreFile(file: string, flags: Flags): Promise<void> {
  const key = await backupKey(flags);
  const result = await withStore(flags, false, ({ store, target, signal }) => {
    console.error(`Restoring into ${target}`);
    return withProgress((progress) =>
      restoreTable(store, file, {
        ...flags,
        key,
        signal,
        onProgress: (items, total) => progress.update(counted(items, 'item'), items / total),
      }),
    );
  });
  console.log(flags.json ? JSON.stringify(result) : `Restored "${result.table}"\n${describeBackup(result.backup)}`);
  for (const setting of result.notRestored) console.error(`Not restored: ${setting}`);
  if (result.notRestored.length > 0) throw new ExitStatus(1);
}
