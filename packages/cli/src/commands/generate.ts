import { type GenerateResult, generate, type Project, watch } from '@keyweave/codegen';
import { KeyweaveError } from '@keyweave/core';
import { type Command, Option } from 'commander';
import { printError, shortPath } from '../output.ts';
import { type ConfigFlags, configOption, loadProject } from '../project.ts';
import { interruption } from '../signals.ts';

interface Flags extends ConfigFlags {
  watch?: true;
  check?: true;
  acceptDataLoss?: true;
  freeRetired?: true;
}

export function define(command: Command): void {
  command
    .option('--watch', 'generate again whenever the model changes')
    .addOption(new Option('--check', 'write nothing, and fail if the output is out of date').conflicts('watch'))
    .addOption(
      new Option('--accept-data-loss', 'go ahead with changes that would strand stored items').conflicts('check'),
    )
    .addOption(
      new Option('--free-retired', 'free the index places of retired patterns, once every table is migrated').conflicts(
        ['check', 'watch'],
      ),
    )
    .addOption(configOption())
    .action(async (flags: Flags) => {
      const project = await loadProject(flags);
      if (flags.watch) await watchUntilInterrupted(project, flags);
      else if (flags.check) await check(project);
      else report(project, await generate(project, flags));
    });
}

async function check(project: Project): Promise<void> {
  const result = await generate(project, { check: true });
  if (result.changed.length > 0) {
    const files = result.changed.map(shortPath).join(', ');
    throw new KeyweaveError('StaleClient', `Out of date: ${files}. Run \`keyweave generate\`.`);
  }
  report(project, result);
}

async function watchUntilInterrupted(project: Project, flags: Flags): Promise<void> {
  const interrupted = interruption();
  const watcher = watch(
    project,
    (outcome) => (outcome instanceof Error ? printError(outcome) : report(project, outcome)),
    flags,
  );
  console.log(`Watching ${shortPath(project.model)}. Press Ctrl+C to stop.`);
  await interrupted;
  watcher.close();
}

function report(project: Project, { changed, entities, changes }: GenerateResult): void {
  for (const change of changes) console.log(`[${change.class}] ${change.subject}: ${change.summary}`);
  const outcome =
    changed.length > 0 ? `Wrote ${changed.map(shortPath).join(', ')}` : `${shortPath(project.out)} is up to date`;
  console.log(`${outcome} (${entities} ${entities === 1 ? 'entity' : 'entities'})`);
}
