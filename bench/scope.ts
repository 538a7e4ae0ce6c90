import assert from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findServer, HOW_TO_PROVIDE_A_SERVER } from '../test/support/find-server.ts';
import { createTestDatabase } from '../test/support/postgres-server.ts';
import { type Server, startDynalite, startServer } from './processes.ts';

/** What a part borrows. All of it is given back when the part ends, last first. */
export interface Scope {
  readonly folder: string;
  /** The URL of a new, empty database on a PostgreSQL server. */
  newDatabase(): Promise<string>;
  /** Runs `keyweave serve` on a database. */
  serve(databaseUrl: string): Promise<Server>;
  /** Runs dynalite on disk. */
  dynalite(): Promise<Server>;
  closing<Resource extends { close(): unknown }>(resource: Resource): Resource;
  defer(cleanUp: () => unknown): void;
}

export async function inScope<Result>(work: (scope: Scope) => Promise<Result>): Promise<Result> {
  const server = await findServer();
  assert.ok(server, `This part needs a PostgreSQL server. ${HOW_TO_PROVIDE_A_SERVER}`);
  const folder = mkdtempSync(join(tmpdir(), 'keyweave-bench-'));
  const cleanUps: (() => unknown)[] = [server.stop, () => rmSync(folder, { recursive: true })];
  const stopping = (running: Server): Server => {
    cleanUps.push(running.stop);
    return running;
  };
  try {
    return await work({
      folder,
      serve: (url) =>
        startServer(['dist/bin.js', 'serve', '--port', '0'], { KEYWEAVE_DATABASE_URL: url }).then(stopping),
      dynalite: () => startDynalite(join(folder, 'dynalite')).then(stopping),
      closing(resource) {
        cleanUps.push(() => resource.close());
        return resource;
      },
      defer: (cleanUp) => cleanUps.push(cleanUp),
      async newDatabase(): Promise<string> {
        const { url, drop } = await createTestDatabase(server.url);
        cleanUps.push(drop);
        return url;
      },
    });
  } finally {
    for (const cleanUp of cleanUps.reverse()) await cleanUp();
  }
}
