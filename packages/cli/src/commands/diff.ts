import type { Command, CommanderError } from 'commander';
import { printDifferences } from '../differences.ts';
import { ExitStatus } from '../exit-status.ts';
import { type ConfigFlags, configOption, loadProject } from '../project.ts';
import { withClient } from '../with-client.ts';

interface Flags extends ConfigFlags {
  exitCode?: true;
  json?: true;
}

const FAILED = 1;
const DRIFT = 2;

export function define(command: Command): void {
  command
    .option('--exit-code', 'exit with 2 if the tables differ from the model')
    .option('--json', 'print the differences as JSON')
    .addOption(configOption())
    // Here 2 means drift, so a mistyped flag must not end with it.
    .exitOverride((error: CommanderError) => {
      throw error.exitCode === 0 ? error : new ExitStatus(FAILED);
    })
    .action(diff);
}

async function diff(flags: Flags): Promise<void> {
  await withClient(await loadProject(flags), async (db, target) => {
    console.error(`Comparing with ${target}`);
    const differences = await db.diff();
    if (flags.json) console.log(JSON.stringify({ differences }, undefined, 2));
    else printDifferences(differences);
    if (flags.exitCode && differences.some(({ kind }) => kind !== 'unsupported')) throw new ExitStatus(DRIFT);
  });
}
