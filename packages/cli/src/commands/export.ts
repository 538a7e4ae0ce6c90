import { FORMATS } from '@keyweave/core/transfer/formats/row';
import { type ExportOptions, exportItems } from '@keyweave/core/transfer/index';
import { type Command, Option } from 'commander';
import { addDataOptions, counted, type DataFlags, withStore } from '../data-command.ts';
import { withProgress } from '../transfer-progress.ts';

export function define(command: Command): void {
  command
    .argument('<file>', 'the file to write; - is standard output')
    .option('--entity <name>', "write only this entity's items; in JSON and CSV, as its fields")
    .option('--table <name>', "the table (default: the entity's, or the model's only one)")
    .addOption(new Option('--format <name>', "the format (default: from the file's name)").choices(FORMATS))
    .option('--gzip', 'compress it (default: if the name ends in .gz)')
    .option('--overwrite', 'replace the file if it exists')
    .option('--unencrypted', 'allow encrypted data to be written out readable');
  addDataOptions(command).action(run);
}

async function run(file: string, flags: DataFlags & ExportOptions): Promise<void> {
  const isPiped = file === '-';
  const useModel = flags.entity !== undefined || flags.table === undefined;
  const result = await withStore(flags, useModel, ({ store, target, signal }) => {
    console.error(`Exporting from ${target}`);
    return withProgress((progress) =>
      exportItems(store, isPiped ? process.stdout : file, {
        ...flags,
        signal,
        onProgress: (exported) => progress.update(counted(exported, 'item')),
      }),
    );
  });
  const summary = `Exported ${counted(result.exported, 'item')} from "${result.table}"`;
  console[isPiped ? 'error' : 'log'](flags.json ? JSON.stringify(result) : summary);
}
