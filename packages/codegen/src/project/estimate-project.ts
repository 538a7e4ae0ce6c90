import { existsSync } from 'node:fs';
import type { CostOptions } from '@keyweave/core/capacity/cost';
import type { Prices } from '@keyweave/core/capacity/prices';
import { sessionOf } from '@keyweave/core/client/connect';
import type { Engine } from '@keyweave/core/engine/engine';
import { invalidInput } from '@keyweave/core/errors';
import { type Estimate, estimate } from '@keyweave/core/estimate/estimate';
import { sampleTables } from '@keyweave/core/estimate/samples';
import type { Workload } from '@keyweave/core/estimate/workload';
import type { Project } from './config.ts';
import { loadModule } from './load-module.ts';
import { offlineSession } from './offline-session.ts';
import { openClient } from './open-client.ts';

interface Options extends CostOptions {
  prices: Prices;
  /** Where to sample items from. */
  engine: Engine | undefined;
}

async function loadWorkload(file: string): Promise<Workload> {
  if (!existsSync(file))
    throw invalidInput(
      `There is no workload file at ${file}. Write one with defineWorkload, or give --item-size to price plain items`,
    );
  const exports = await loadModule(file).catch((error) => {
    throw invalidInput(`${file} could not be loaded: ${error.message}`, { cause: error });
  });
  if (!Object.hasOwn(exports, 'default'))
    throw invalidInput(`${file} must have \`export default defineWorkload({ … })\``);
  return exports.default as Workload;
}

/** Prices a workload file. Cost options given here replace the file's. */
export async function estimateProject(
  project: Project,
  file: string,
  { prices, engine, ...options }: Options,
): Promise<Estimate> {
  const workload = { ...(await loadWorkload(file)), ...options };
  const live = engine && (await sampleTables(sessionOf(await openClient(project, engine))));
  return estimate(await offlineSession(project), workload, prices, live);
}
