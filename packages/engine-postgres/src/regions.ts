import { KeyweaveError } from '@keyweave/core/errors';
import { Context } from './context.ts';
import type { MasterKeys } from './encryption/master-keys.ts';
import type { PostgresEngine } from './engine.ts';
import { locate, type PostgresOptions } from './location.ts';
import type { Peer } from './replication/peers.ts';
import { Database } from './storage/database.ts';

const REGION_NAME = /^[a-z][a-z0-9-]{0,31}$/;

/** For global tables, in which each Region is a database of its own. */
export interface RegionOptions {
  /** The name of this database's Region, such as `eu-west-1`. */
  region?: string | undefined;
  /**
   * Where the other Regions are: a server, a pool, or a function that gives another engine of this process.
   * It is never stored, so every process that is to send this Region's writes needs it.
   */
  peers?: Record<string, Pick<PostgresOptions, 'url' | 'pool'> | (() => PostgresEngine)> | undefined;
}

/** Lets one engine be the peer of another. */
export const engineContexts = new WeakMap<object, Context>();

export function readRegions(
  { region, peers = {} }: RegionOptions,
  masterKeys?: MasterKeys,
): {
  region: string | undefined;
  peers: Map<string, Peer>;
} {
  if (typeof peers !== 'object' || peers === null || Array.isArray(peers)) {
    throw misconfigured('The option "peers" takes an object, such as { "us-east-1": { url } }.');
  }
  const names = Object.keys(peers);
  if (region === undefined && names.length > 0) throw misconfigured('The option "peers" needs the option "region".');
  // The message leaves the name out, since it could be a misplaced URL.
  if (region !== undefined && ![region, ...names].every((name) => typeof name === 'string' && REGION_NAME.test(name))) {
    throw misconfigured("A Region's name has up to 32 lower-case letters, digits and hyphens, such as eu-west-1.");
  }
  // One list of all the Regions can serve every engine.
  const others = Object.entries(peers).filter(([name]) => name !== region);
  return { region, peers: new Map(others.map(([name, place]) => [name, openPeer(name, place, masterKeys)])) };
}

function openPeer(
  region: string,
  place: NonNullable<RegionOptions['peers']>[string],
  masterKeys: MasterKeys | undefined,
): Peer {
  if (typeof place === 'function') return { context: () => contextOf(place(), region), close: async () => {} };
  if (typeof place !== 'object' || place === null || !('url' in place || 'pool' in place)) {
    throw misconfigured(`The peer ${region} must be { url }, { pool } or a function that returns an engine.`);
  }
  const database = new Database(locate(place).connect);
  const context = new Context(database, { region, masterKeys });
  return { context: () => context, close: () => database.close() };
}

function contextOf(engine: PostgresEngine, region: string): Context {
  const context = engineContexts.get(engine);
  if (context?.region !== region)
    throw misconfigured(`The peer ${region} must return a postgres() engine of that Region.`);
  if (context.background.stopped)
    throw new KeyweaveError('Unavailable', `The engine of the Region ${region} is closed.`);
  return context;
}

function misconfigured(message: string): KeyweaveError {
  return new KeyweaveError('InvalidConfig', message);
}
