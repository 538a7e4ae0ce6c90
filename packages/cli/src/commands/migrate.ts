import type { MigrateOptions, MigrationProgress, TableMigration } from '@keyweave/core';
import { Presets, SingleBar } from 'cli-progress';
import { type Command, Option } from 'commander';
import { ExitStatus } from '../exit-status.ts';
import { type ConfigFlags, configOption, loadProject } from '../project.ts';
import { withClient } from '../with-client.ts';

interface Flags extends ConfigFlags, Omit<MigrateOptions, 'onProgress'> {
  json?: true;
}

const SHOWN_PROBLEMS = 20;

export function define(command: Command): void {
  command
    .option('--dry-run', 'write nothing, and report what would change and what it would cost')
    .addOption(
      new Option('--verify', 'write nothing, and check every item, its index keys and its unique markers').conflicts(
        'dryRun',
      ),
    )
    .addOption(
      new Option('--rolling', 'an older release is still running: do only what it can live with').conflicts('verify'),
    )
    .option(
      '--write-capacity <units>',
      'write units a second (default: half of what is provisioned, or no limit)',
      Number,
    )
    .option('--read-capacity <units>', 'read units a second, with the same default', Number)
    .option('--segments <count>', 'parts of the table to work on at once (default: 8)', Number)
    .option('--json', 'print the report as JSON')
    .addOption(configOption())
    .action(migrate);
}

async function migrate({ config, json, ...options }: Flags): Promise<void> {
  await withClient(await loadProject(config === undefined ? {} : { config }), async (db, target) => {
    console.error(`${options.verify ? 'Verifying' : options.dryRun ? 'Reading' : 'Migrating'} ${target}`);
    const format = '{table} {bar} {value} items read, {changed} changed | {duration_formatted}';
    // By default it turns the terminal's wrapping off, and Ctrl+C would leave it so.
    const bar = new SingleBar(
      { format, linewrap: true, clearOnComplete: true, noTTYOutput: false },
      Presets.shades_classic,
    );
    bar.start(1, 0, { table: '', changed: 0 });
    const onProgress = ({ table, scanned, total = 0, changed }: MigrationProgress): void => {
      bar.setTotal(Math.max(total, scanned + 1));
      bar.update(scanned, { table, changed });
    };
    const result = await db.migrate({ ...options, onProgress }).finally(() => bar.stop());
    if (json) console.log(JSON.stringify(result, undefined, 2));
    else for (const table of result.tables) report(table, options);
    if (!result.ok) throw new ExitStatus(1);
  });
}

function report(
  { table, scanned, changed, resumed, unrecognised, capacity, problems, problemCount }: TableMigration,
  { verify, dryRun, writeCapacity }: MigrateOptions,
): void {
  const found = `${problemCount} ${problemCount === 1 ? 'problem' : 'problems'}`;
  const outcome = verify ? found : `${changed} ${dryRun ? 'to change' : 'changed'}, ${found}`;
  console.log(`${table}: ${scanned} items read${resumed ? ', resuming an earlier run' : ''}, ${outcome}`);
  const duration =
    dryRun && writeCapacity
      ? `, which takes ${Math.ceil(capacity.write / writeCapacity)} s at ${writeCapacity} a second`
      : '';
  console.log(
    `  ${dryRun ? 'A run costs' : 'It cost'} about ${capacity.read} read units and ${capacity.write} write units${duration}`,
  );
  if (unrecognised > 0) console.log(`  Left alone, as they belong to no entity of this model: ${unrecognised}`);
  for (const { message, key, otherKey } of problems.slice(0, SHOWN_PROBLEMS)) {
    const keys = [key, ...(otherKey ? [otherKey] : [])].map((each) =>
      JSON.stringify(Object.values(each).flatMap(Object.values)),
    );
    console.log(`  ${message}: ${keys.join(' and ')}`);
  }
  if (problemCount > SHOWN_PROBLEMS)
    console.log(`  and ${problemCount - SHOWN_PROBLEMS} more. --json lists up to 1,000.`);
}
