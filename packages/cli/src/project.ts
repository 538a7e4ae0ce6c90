import type { Project } from '@keyweave/codegen';
import { Option } from 'commander';
import { shortPath } from './output.ts';

export interface ConfigFlags {
  config?: string;
}

export function configOption(): Option {
  return new Option('--config <file>', 'the config file (default: keyweave.config.ts, if there is one)');
}

export async function loadProject({ config }: ConfigFlags): Promise<Project> {
  // The compiler takes a while to load, and some uses of a command need no model.
  const { loadConfig } = await import('@keyweave/codegen/project/config');
  const project = await loadConfig({ cwd: process.cwd(), configPath: config });
  if (project.configFile) console.error(`Using ${shortPath(project.configFile)}`);
  return project;
}
