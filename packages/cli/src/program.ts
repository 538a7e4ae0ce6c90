import { Command } from 'commander';
import manifest from '../../../package.json' with { type: 'json' };

/** A command's file exports `define`, which adds its flags and its action. */
type Load = () => Promise<{ define(command: Command): void }>;

const COMMANDS: [name: string, summary: string, load: Load][] = [
  ['init', 'set up a model and a small app in this folder', () => import('./commands/init.ts')],
  ['generate', 'compile the model into a typed client', () => import('./commands/generate.ts')],
  ['explain', "show each access pattern's keys and each write's cost", () => import('./commands/explain.ts')],
  ['estimate', 'work out the capacity and monthly cost of a workload', () => import('./commands/estimate.ts')],
  ['diff', 'compare the model with the live tables', () => import('./commands/diff.ts')],
  ['push', 'create the tables and indexes that the model needs', () => import('./commands/push.ts')],
  ['migrate', 'bring stored items up to date with the model', () => import('./commands/migrate.ts')],
  ['infra', 'print CloudFormation, CDK, Terraform or an IAM policy', () => import('./commands/infra.ts')],
  ['pull', 'write a model from a live table or a NoSQL Workbench file', () => import('./commands/pull.ts')],
  ['import', 'load a JSON, CSV or Ion file into a table', () => import('./commands/import.ts')],
  ['export', "write a table's items to a JSON, CSV or Ion file", () => import('./commands/export.ts')],
  ['backup', 'write a table to a file that restores on any engine', () => import('./commands/backup.ts')],
  ['restore', 'make a new table from a backup', () => import('./commands/restore.ts')],
  ['rotate-keys', 'change the keys of encrypted tables', () => import('./commands/rotate-keys.ts')],
  ['console', 'see the model, the data and the cost in a browser', () => import('./commands/console.ts')],
  ['serve', "answer DynamoDB's HTTP API from PostgreSQL", () => import('./commands/serve.ts')],
];

export async function run(args: string[]): Promise<void> {
  const program = new Command('keyweave')
    .description(manifest.description)
    .version(manifest.version)
    .showHelpAfterError('Add --help to see the usage.')
    .exitOverride();
  for (const [name, summary, load] of COMMANDS) {
    const command = program.command(name).description(summary);
    // Only a command that is named gets loaded: the compiler and the engine each take a while.
    if (args.includes(name)) (await load()).define(command);
  }
  await program.parseAsync(args, { from: 'user' });
}
