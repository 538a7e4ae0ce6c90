import { resolve } from 'node:path';
import { KeyweaveError } from '@keyweave/core/errors';
import { defaultDataDir, type EmbeddedLocation, openEmbedded } from './embedded/index.ts';
import { ENCRYPTION_OPTIONS } from './encryption/key-list.ts';
import { FIDELITY_OPTIONS } from './fidelity/hardships.ts';
import {
  borrowedConnections,
  type Connections,
  embeddedConnections,
  serverConnections,
} from './storage/connections.ts';

/** A `Pool` from the `pg` package. */
export interface PostgresPool {
  connect(): Promise<unknown>;
  readonly totalCount: number;
}

/** Where the data is. Give at most one; one that is present but undefined or empty is an error. */
export interface PostgresOptions {
  /** A PostgreSQL server, 15 or newer, such as `postgres://user:password@host:5432/database`. */
  url?: string | undefined;
  /** Your own `pg` pool. Closing the engine leaves it open. */
  pool?: PostgresPool | undefined;
  /** The embedded database, in this directory. */
  dataDir?: string | undefined;
  /** The embedded database, in memory only: its data goes when the engine closes. */
  memory?: true | undefined;
}

export interface Location {
  readonly target: string;
  connect(): Promise<Connections>;
}

const PLACES = ['url', 'pool', 'dataDir', 'memory'];
const OTHER_OPTIONS = ['region', 'peers', 'transfers', ...FIDELITY_OPTIONS, ...ENCRYPTION_OPTIONS];

/** The embedded database is never picked by accident, as it would be if an unset variable meant "the default". */
export function locate(options: PostgresOptions): Location {
  if (typeof options !== 'object' || options === null) {
    throw misconfigured('postgres() takes an object, such as postgres({ url }).');
  }
  const given = Object.keys(options).filter((name) => !OTHER_OPTIONS.includes(name));
  const unknown = given.find((name) => !PLACES.includes(name));
  if (unknown !== undefined)
    throw misconfigured(`postgres() has no option "${unknown}". It takes ${[...PLACES, ...OTHER_OPTIONS].join(', ')}.`);
  if (given.length > 1) throw misconfigured(`postgres() takes one place for its data, but got ${given.join(' and ')}.`);
  if ('url' in options) return server(requireText(options.url, 'url'));
  if ('pool' in options) return borrowed(options.pool);
  if ('dataDir' in options) return onDisk(requireText(options.dataDir, 'dataDir'));
  if ('memory' in options) {
    if (options.memory !== true)
      throw misconfigured('The option "memory" must be true. Leave it out to keep data on disk.');
    return embedded({ memory: true }, 'an in-memory database');
  }
  if (process.env.NODE_ENV === 'production') {
    throw misconfigured(
      'With NODE_ENV=production, postgres() must be told where its data is: pass { url } for a server, ' +
        'or { dataDir } for the embedded database.',
    );
  }
  return onDisk(defaultDataDir());
}

function server(url: string): Location {
  // The URL of a Unix socket leaves out the host.
  const parseable = url.replace('@/', '@localhost/');
  const parsed = /^postgres(ql)?:\/\//i.test(url) && URL.canParse(parseable) ? new URL(parseable) : undefined;
  // An @ after the host means that a password was cut short, and its pieces would show up as a host or a database.
  if (parsed === undefined || /^[^?]*@|^\/?\?[^=]*@/.test(parsed.pathname + parsed.hash + parsed.search)) {
    throw misconfigured(
      'The option "url" must look like postgres://user:password@host:5432/database. ' +
        'Percent-encode any /, ?, # or @ in the password.',
    );
  }
  const { username, host, pathname } = parsed;
  return {
    target: `postgres://${username && `${username}@`}${host}${pathname}`,
    connect: async () => serverConnections(url),
  };
}

function borrowed(pool: PostgresPool | undefined): Location {
  if (typeof pool?.connect !== 'function' || typeof pool.totalCount !== 'number') {
    throw misconfigured('The option "pool" must be a Pool from the pg package.');
  }
  return {
    target: "the database of the application's own pool",
    connect: async () => borrowedConnections(pool as Connections['pool']),
  };
}

function onDisk(directory: string): Location {
  const dataDir = resolve(directory);
  return embedded({ dataDir }, `the embedded database in ${dataDir}`);
}

function embedded(location: EmbeddedLocation, target: string): Location {
  return { target, connect: async () => embeddedConnections(await openEmbedded(location)) };
}

function requireText(value: unknown, option: string): string {
  if (typeof value === 'string' && value.trim() !== '') return value.trim();
  throw misconfigured(`The option "${option}" of postgres() is undefined, empty or not text. Is its variable set?`);
}

function misconfigured(message: string): KeyweaveError {
  return new KeyweaveError('InvalidConfig', message);
}
