import { restoreTable, verifyBackup } from '@keyweave/core/transfer/index';
import { type Command, Option } from 'commander';
import { describeBackup } from '../backup-summary.ts';
import { addDataOptions, backupKey, counted, keyFileOption, withStore } from '../data-command.ts';
import { ExitStatus } from '../exit-status.ts';
import { type KeptRestoreFlags, parseTime, requireOneOf, restoreKept } from '../kept-backups.ts';
import { withProgress } from '../transfer-progress.ts';

interface Flags extends KeptRestoreFlags {
  keyFile?: string;
  unencrypted?: true;
  resume?: true;
  check?: true;
}

const FILE_FLAGS = ['keyFile', 'unencrypted', 'resume', 'check'];

export function define(command: Command): void {
  command
    .argument('[file]', 'a file that `keyweave backup` wrote')
    .addOption(
      new Option('--backup <backup>', 'in place of a file, a backup that the store keeps, by name or ARN').conflicts(
        FILE_FLAGS,
      ),
    )
    .addOption(
      new Option('--at <time>', 'in place of a file, a table as it was at this time, or "now"')
        .argParser(parseTime)
        .conflicts(FILE_FLAGS),
    )
    .option('--from <name>', "the table that --at or --backup is of (default for --at: the model's only one)")
    .option('--table <name>', "the new table's name (default for a file: the name that it had)")
    .addOption(keyFileOption())
    .option('--unencrypted', 'restore an encrypted table without encryption')
    .option('--resume', 'finish a restore of this file that was cut short')
    .option('--check', 'verify the file and say what it holds, but restore nothing');
  addDataOptions(command).action((file: string | undefined, flags: Flags) => {
    requireOneOf({ 'a file': file, '--backup': flags.backup, '--at': flags.at });
    return file === undefined ? restoreKept(flags) : (flags.check ? check : restoreFile)(file, flags);
  });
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
