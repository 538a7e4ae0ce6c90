import { statSync } from 'node:fs';
import { FORMATS } from '@keyweave/core/transfer/formats/row';
import { importTables } from '@keyweave/core/transfer/import/import-tables';
import { type BadRow, type ImportOptions, type ImportResult, importItems } from '@keyweave/core/transfer/index';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { addDataOptions, counted, type DataFlags, withStore } from '../data-command.ts';
import { ExitStatus } from '../exit-status.ts';
import { withProgress } from '../transfer-progress.ts';

type Flags = DataFlags & ImportOptions & { overwrite?: true; skipExisting?: true };

export function define(command: Command): void {
  command
    .argument('<file>', 'the file, gzipped or not; - is standard input')
    .option('--entity <name>', "take rows as this entity's fields: type them, validate them and build their keys")
    .option('--table <name>', "the table (default: the entity's, the model's only one, or those that the file names)")
    .addOption(new Option('--format <name>', "the format (default: from the file's name)").choices(FORMATS))
    .addOption(new Option('--overwrite', 'replace items whose key is taken').conflicts('skipExisting'))
    .option('--skip-existing', 'pass over rows whose key is taken')
    .option('--dry-run', 'read and validate, but write nothing')
    .option('--ignore-unknown', 'leave out columns that the entity lacks')
    .option('--from <table>', 'in a file of several tables, the one to take')
    .option('--delimiter <character>', "CSV's delimiter, or `tab` (default: found from the header)", parseDelimiter)
    .option('--encoding <name>', 'the text encoding, such as windows-1252 (default: utf-8)')
    .addOption(new Option('--decimal <sign>', "what comes before a number's fraction").choices(['point', 'comma']))
    .addOption(new Option('--date-order <order>', 'how to read a date like 01/02/2024').choices(['dmy', 'mdy']))
    .option('--utc-offset <offset>', 'the zone of times that name none, such as Z or +01:00');
  addDataOptions(command).action(run);
}

function parseDelimiter(text: string): string {
  const delimiter = text === 'tab' || text === '\\t' ? '\t' : text;
  if (!/^[^"\r\n]$/.test(delimiter)) throw new InvalidArgumentError('A delimiter is one character, or `tab`.');
  return delimiter;
}

function summary({ table, imported, skipped, failed }: ImportResult, dryRun: boolean): string {
  const parts = [`${dryRun ? 'Would import' : 'Imported'} ${counted(imported, 'row')} into "${table}"`];
  if (skipped > 0) parts.push(`skipped ${counted(skipped, 'row')}`);
  if (failed > 0) parts.push(`refused ${counted(failed, 'bad row')}`);
  return parts.join('; ');
}

async function run(file: string, flags: Flags): Promise<void> {
  const existing = flags.overwrite ? 'overwrite' : flags.skipExisting ? 'skip' : 'fail';
  const size = (file !== '-' && statSync(file, { throwIfNoEntry: false })?.size) || undefined;
  // A file with no line breaks has all its rows on line 1.
  const placeOf = ({ line, row }: BadRow): string => (row > line ? `line ${line}, row ${row}` : `line ${line}`);
  const results = await withStore(flags, true, ({ store, target, signal }) => {
    console.error(`${flags.dryRun ? 'Checking against' : 'Importing into'} ${target}`);
    return withProgress(async (progress) => {
      const options: ImportOptions = {
        ...flags,
        existing,
        signal,
        onBadRow: (bad) => progress.log(`${placeOf(bad)}: ${bad.cause}`),
        onProgress: (bytes, { imported }) => progress.update(counted(imported, 'row'), size && bytes / size),
      };
      return file === '-' ? [await importItems(store, process.stdin, options)] : importTables(store, file, options);
    });
  });
  for (const result of results)
    console.log(flags.json ? JSON.stringify(result) : summary(result, flags.dryRun === true));
  if (results.some(({ failed }) => failed > 0)) throw new ExitStatus(1);
}
