import { generate, openClient } from '@keyweave/codegen';
import { KeyweaveError } from '@keyweave/core';
import { sessionOf } from '@keyweave/core/client/connect';
import { diff } from '@keyweave/core/push/diff';
import { deleteTables, pushWith } from '@keyweave/core/push/push';
import { type Command, Option } from 'commander';
import { printDifferences } from '../differences.ts';
import { type ConfigFlags, configOption, loadProject } from '../project.ts';
import { withClient, withEngine } from '../with-client.ts';

interface Flags extends ConfigFlags {
  dryRun?: true;
  acceptDataLoss?: true;
  rolling?: true;
  reset?: true;
  backfill: boolean;
}

export function define(command: Command): void {
  command
    .option('--dry-run', 'list the steps, and change nothing')
    .addOption(
      new Option('--accept-data-loss', 'take steps that destroy something, without asking').conflicts('dryRun'),
    )
    .addOption(
      new Option('--rolling', 'an older release is still running: do only what it can live with').conflicts(
        'acceptDataLoss',
      ),
    )
    .addOption(
      new Option('--reset', 'generate, then delete the tables and create them empty').conflicts(['dryRun', 'rolling']),
    )
    .option('--no-backfill', "leave even a small table's items to `keyweave migrate`")
    .addOption(configOption())
    .action((flags: Flags) => (flags.reset ? reset(flags) : push(flags)));
}

async function requireConsent(losses: readonly string[], { acceptDataLoss }: Flags): Promise<void> {
  if (losses.length === 0) return;
  console.log(['This destroys:', ...losses.map((loss) => `  ${loss}`)].join('\n'));
  if (acceptDataLoss) return;
  if (!process.stdin.isTTY || !process.stdout.isTTY)
    throw new KeyweaveError(
      'Aborted',
      'There is no terminal to ask on, so nothing was changed. Add --accept-data-loss to go ahead.',
    );
  const { confirm } = await import('@clack/prompts');
  if ((await confirm({ message: 'Go ahead?', initialValue: false })) !== true)
    throw new KeyweaveError('Aborted', 'Nothing was changed.');
}

async function apply(db: object, policy: Parameters<typeof pushWith>[1]): Promise<void> {
  const { steps, pending } = await pushWith(sessionOf(db), { ...policy, onStep: (step) => console.log(step) });
  for (const line of pending) console.log(`Still to do, in ${line}`);
  if (steps.length + pending.length === 0) console.log('Nothing to change');
}

async function push(flags: Flags): Promise<void> {
  await withClient(await loadProject(flags), async (db, target) => {
    console.log(`${flags.dryRun ? 'Comparing with' : 'Pushing to'} ${target}`);
    const differences = await diff(sessionOf(db), flags.rolling);
    if (flags.dryRun) return printDifferences(differences);
    const isRefused = differences.some(({ kind }) => kind === 'conflict');
    if (isRefused && !flags.rolling)
      console.log('If there is no data worth keeping, `keyweave push --reset` starts afresh.');
    const accepted = flags.rolling || isRefused ? [] : differences.filter(({ destroys }) => destroys);
    await requireConsent(
      accepted.map(({ table, destroys }) => `${table}: ${destroys}`),
      flags,
    );
    await apply(db, { rolling: flags.rolling, backfill: flags.backfill, accepted });
  });
}

async function reset(flags: Flags): Promise<void> {
  const project = await loadProject(flags);
  // The lock file changes only once the user has agreed.
  const { tables } = await generate(project, { check: true, acceptDataLoss: true });
  await withEngine(project, async (engine, target) => {
    console.log(`Pushing to ${target}`);
    await requireConsent(
      tables.map((name) => `${project.tablePrefix}${name}: the table, with every item in it`),
      flags,
    );
    await generate(project, { acceptDataLoss: true });
    const db = await openClient(project, engine);
    await deleteTables(sessionOf(db));
    await apply(db, {});
  });
}
