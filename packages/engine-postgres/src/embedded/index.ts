import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { KeyweaveError } from '@keyweave/core/errors';
import type { EmbeddedLocation } from './messages.ts';
import { EmbeddedStream } from './stream.ts';
import { DatabaseThread } from './thread.ts';

export type { EmbeddedLocation, EmbeddedStream };

/** A start takes seconds, so the requests that queued behind one that failed share its failure, rather than each try in turn. */
const RESTART_PAUSE = 500;

export interface EmbeddedDatabase {
  /** A socket for pg's `stream` option. There is one connection: a new one ends the last, and rolls it back. */
  stream(): EmbeddedStream;
  /** Answers what was already sent, shuts PostgreSQL down and releases the directory. */
  close(): Promise<void>;
}

/** Starts PostgreSQL (PGlite) in a worker thread, creating the database if there is none, or joins the process that has. */
export async function openEmbedded(location: EmbeddedLocation): Promise<EmbeddedDatabase> {
  const resolved = 'dataDir' in location ? { dataDir: resolve(location.dataDir) } : { memory: location.memory };
  let thread = new DatabaseThread(resolved);
  await thread.started;
  let closed = false;

  function runningThread(): DatabaseThread {
    if (closed) throw new KeyweaveError('Closed', 'The embedded database is closed.');
    if (thread.failure === undefined) return thread;
    // A database on disk recovers from its log, say once a full disk has room again, and outlives its owner.
    // One in memory would come back empty.
    if ('memory' in resolved || performance.now() < thread.failedToStartAt + RESTART_PAUSE) throw thread.failure;
    thread = new DatabaseThread(resolved);
    return thread;
  }

  return {
    stream: () => new EmbeddedStream(runningThread),
    close: () => {
      closed = true;
      return thread.close();
    },
  };
}

/** `.keyweave` beside the nearest package.json, so that a project has one database from whichever folder it is run. */
export function defaultDataDir(): string {
  let folder = process.cwd();
  while (!existsSync(join(folder, 'package.json'))) {
    if (dirname(folder) === folder) return resolve('.keyweave');
    folder = dirname(folder);
  }
  return join(folder, '.keyweave');
}
