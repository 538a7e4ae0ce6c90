import { openClient } from '@keyweave/codegen';
import type { Command } from 'commander';
import { type ConfigFlags, configOption, loadProject } from '../project.ts';
import { openStore } from '../store.ts';

export function define(command: Command): void {
  command.addOption(configOption()).action(push);
}

async function push(flags: ConfigFlags): Promise<void> {
  const project = await loadProject(flags);
  const engine = project.engine?.() ?? openStore({});
  try {
    const db = await openClient(project, engine);
    console.log(`Pushing to ${engine.target ?? "the config file's engine"}`);
    const { steps } = await db.push();
    console.log(steps.length > 0 ? steps.join('\n') : 'Nothing to change');
  } finally {
    await engine.close();
  }
}
