import { Context } from './context.ts';
import type { EncryptionOptions } from './encryption/key-list.ts';
import { MasterKeys } from './encryption/master-keys.ts';
import { createEngine, type PostgresEngine } from './engine.ts';
import { type FidelityOptions, readFidelity } from './fidelity/hardships.ts';
import { locate, type PostgresOptions } from './location.ts';
import { engineContexts, type RegionOptions, readRegions } from './regions.ts';
import { Database } from './storage/database.ts';
import { readTransfers, type TransferOptions } from './transfers/options.ts';

export type { EncryptionOptions } from './encryption/key-list.ts';
export type { PostgresEngine } from './engine.ts';
export type { FidelityOptions } from './fidelity/hardships.ts';
export type { PostgresOptions, PostgresPool } from './location.ts';
export type { RegionOptions } from './regions.ts';
export { type AccessKey, parseAccessKeys } from './server/access-keys.ts';
export { type RunningServer, type ServeOptions, serve } from './server/index.ts';
export type { LogEntry } from './server/log.ts';
export type { TransferOptions } from './transfers/options.ts';

/**
 * An engine that keeps DynamoDB tables in PostgreSQL. It connects on first use, and while idle never keeps a script
 * from exiting.
 *
 * @example
 * postgres(); // embedded, in .keyweave/ at the project's root
 * postgres({ memory: true }); // embedded, for tests
 * postgres({ url: process.env.DATABASE_URL }); // a server; throws if the variable is unset
 */
export function postgres(
  options: PostgresOptions & RegionOptions & TransferOptions & FidelityOptions & EncryptionOptions = {},
): PostgresEngine {
  const { connect, target } = locate(options);
  const database = new Database(connect);
  const masterKeys = new MasterKeys(options, options.memory);
  const context = new Context(database, {
    ...readRegions(options, masterKeys),
    masterKeys,
    clock: options.clock,
    hardships: readFidelity(options),
    objectStore: readTransfers(options),
  });
  const engine = createEngine(database, target, context);
  engineContexts.set(engine, context);
  return engine;
}
