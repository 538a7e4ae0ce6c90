import assert from 'node:assert/strict';
import { findServer, HOW_TO_PROVIDE_A_SERVER } from '../../test/support/find-server.ts';
import { createTestDatabase } from '../../test/support/postgres-server.ts';
import { runCompiled, startServer } from '../processes.ts';
import { figure, table } from '../report.ts';

const COUNTS = [100_000, 1_000_000];

/** The peak resident memory of a client that streams items through the AWS SDK, into a server and back. */
export async function run(): Promise<string> {
  const cleanUps: (() => unknown)[] = [];
  try {
    const postgres = await findServer();
    assert.ok(postgres, `This part needs a PostgreSQL server. ${HOW_TO_PROVIDE_A_SERVER}`);
    cleanUps.push(postgres.stop);
    const database = await createTestDatabase(postgres.url);
    cleanUps.push(database.drop);
    const server = await startServer(['dist/bin.js', 'serve', '--port', '0'], { KEYWEAVE_DATABASE_URL: database.url });
    cleanUps.push(server.stop);

    const rows: string[][] = [];
    for (const count of COUNTS) rows.push([`${figure(count)} items`, ...(await peaks(server.url, count)).map(figure)]);
    return table(['Peak memory, MB', 'Before', 'After `putMany`', 'After `for await`'], rows);
  } finally {
    for (const cleanUp of cleanUps.toReversed()) await cleanUp();
  }
}

function peaks(url: string, count: number): Promise<number[]> {
  return runCompiled('bench/memory/stream-items.ts', [url, `${count}`]);
}
