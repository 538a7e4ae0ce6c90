import type { Secret } from '../client/encryption.ts';
import type { Engine } from '../engine/engine.ts';

export interface Config {
  /** The module that exports the model. The default is `./model.ts`. */
  model?: string;
  /** Where the client is written. The default is `./db.gen.ts`. */
  out?: string;
  /** What commands run against. The default is the embedded engine. */
  engine?: () => Engine;
  /** Goes before every table's name, as `createDb`'s option of the same name does. */
  tablePrefix?: string;
  /** What `createDb`'s option of the same name takes, for commands that read or write encrypted fields. */
  encryptionKeys?: () => Secret | readonly Secret[];
  /** How the client's import of the model ends. The default is `.js` in an ES module package, and nothing otherwise. */
  importExtension?: '.js' | '.ts' | '';
}

/** Types the default export of `keyweave.config.ts`. */
export function defineConfig(config: Config): Config {
  return config;
}
