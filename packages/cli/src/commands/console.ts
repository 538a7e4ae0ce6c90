import { existsSync } from 'node:fs';
import { type Model, startConsole, USUAL_PORT } from '@keyweave/console';
import type { Engine } from '@keyweave/core';
import type { Command } from 'commander';
import open from 'open';
import { openProjectStore } from '../data-command.ts';
import { parsePort } from '../port.ts';
import { type ConfigFlags, configOption, loadProject } from '../project.ts';
import { interruption } from '../signals.ts';
import { addStoreOptions, type StoreFlags } from '../store.ts';

interface Flags extends ConfigFlags, StoreFlags {
  open: boolean;
  write?: true;
  port?: number;
}

export function define(command: Command): void {
  command
    .option('--no-open', 'print the link, and open no browser')
    .option('--write', 'allow changes through aws(), which is otherwise read-only')
    .option('--port <number>', `the port to listen on (default: ${USUAL_PORT}, or a free one)`, parsePort)
    .addOption(configOption());
  addStoreOptions(command).action(runUntilInterrupted);
}

async function runUntilInterrupted(flags: Flags): Promise<void> {
  const interrupted = interruption();
  const project = await loadProject(flags);
  const loadModel = async (engine: Engine): Promise<Model> =>
    (await import('@keyweave/codegen/project/open-model')).openModel(project, engine);
  const engine = openProjectStore(project, flags);
  try {
    const { port, write } = flags;
    const running = await startConsole({ engine, port, write, ...(existsSync(project.model) && { loadModel }) });
    const { target, readOnly, modelProblem } = running.overview;
    if (modelProblem) console.error(`Showing raw tables, as the model could not be loaded:\n${modelProblem}`);
    console.log(`The console for ${target}${readOnly ? ', read-only without --write,' : ''} is at\n${running.url}`);
    if (flags.open) await open(running.singleUseUrl()).catch(() => console.error('No browser could be opened.'));
    await interrupted;
    await running.close();
  } finally {
    await engine.close();
  }
}
