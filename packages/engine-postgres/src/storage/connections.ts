import type { Duplex } from 'node:stream';
import pg from 'pg';

/** Where connections come from. */
export interface Connections {
  /** The schema is known to be up to date, and is not on Citus. */
  readonly isMigrated?: true;
  readonly pool: pg.Pool;
  /** Whether other connections may be waiting for this one's locks. */
  readonly shared: boolean;
  close(): Promise<void>;
}

function ownPool(config: pg.PoolConfig): pg.Pool {
  const pool = new pg.Pool({ ...config, allowExitOnIdle: true });
  // The pool has already discarded the idle connection that failed; unheard, the event would end the process.
  pool.on('error', () => {});
  return pool;
}

export function serverConnections(url: string): Connections {
  const pool = ownPool({
    connectionString: url,
    fallback_application_name: 'keyweave',
    max: 10,
    idleTimeoutMillis: 60_000,
    connectionTimeoutMillis: 10_000,
    query_timeout: 60_000,
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
  });
  return { pool, shared: true, close: () => pool.end() };
}

/** The pool stays its owner's to close. */
export function borrowedConnections(pool: pg.Pool): Connections {
  const ignore = (): void => {};
  pool.on('error', ignore);
  return { pool, shared: true, close: async () => void pool.off('error', ignore) };
}

/** One connection, which a transaction keeps until it ends, so no read can run inside another request's batch. */
export function embeddedConnections(embedded: { stream(): Duplex; close(): Promise<void> }): Connections {
  const pool = ownPool({
    stream: () => embedded.stream(),
    user: 'postgres',
    database: 'postgres',
    ssl: false,
    max: 1,
    idleTimeoutMillis: 0,
  });
  return { pool, shared: false, close: () => pool.end().finally(() => embedded.close()) };
}
