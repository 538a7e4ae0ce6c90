import { existsSync } from 'node:fs';
import type { DbOptions, RootClient } from '@keyweave/core/client/types';
import type { Engine } from '@keyweave/core/engine/engine';
import { KeyweaveError } from '@keyweave/core/errors';
import type { Project } from './config.ts';
import { loadModule } from './load-module.ts';

/** Makes the project's generated client, for commands that work through it. */
export async function openClient(
  { out, tablePrefix, encryptionKeys }: Project,
  engine: Engine,
  options?: DbOptions,
): Promise<RootClient<object>> {
  if (!existsSync(out)) throw new KeyweaveError('StaleClient', `${out} does not exist. Run \`keyweave generate\``);
  const createDb = (await loadModule(out)).createDb as (engine: Engine, options: DbOptions) => RootClient<object>;
  return createDb(engine, { tablePrefix, ...(encryptionKeys && { encryptionKeys: encryptionKeys() }), ...options });
}
