import type { Project } from '@keyweave/codegen';
import { openClient } from '@keyweave/codegen/project/open-client';
import type { Engine } from '@keyweave/core';
import type { RootClient } from '@keyweave/core/client/types';
import { openStore } from './store.ts';

/** Opens the project's engine for the length of `work`. `target` says where its data is. */
export async function withEngine(
  project: Project,
  work: (engine: Engine, target: string) => Promise<void>,
): Promise<void> {
  const engine = project.engine?.() ?? openStore({});
  try {
    await work(engine, engine.target ?? "the config file's engine");
  } finally {
    await engine.close();
  }
}

/** The same, with the project's generated client. */
export function withClient(
  project: Project,
  work: (db: RootClient<object>, target: string) => Promise<void>,
): Promise<void> {
  return withEngine(project, async (engine, target) => work(await openClient(project, engine), target));
}
