import { randomUUID } from 'node:crypto';
import pg from 'pg';
import { HOW_TO_PROVIDE_A_SERVER } from './find-server.ts';

export interface TestDatabase {
  url: string;
  /** Drops the database, ending any connection to it. */
  drop(): Promise<void>;
}

/** An empty database of its own. Under jest, the global set-up has put the server that it found in the environment. */
export async function createTestDatabase(serverUrl = process.env.KEYWEAVE_TEST_DATABASE_URL): Promise<TestDatabase> {
  if (!serverUrl) throw new Error(`There is no PostgreSQL server. ${HOW_TO_PROVIDE_A_SERVER}`);
  const name = `keyweave_test_${randomUUID().replaceAll('-', '')}`;
  await runStatement(serverUrl, `CREATE DATABASE ${name}`);
  const url = new URL(serverUrl);
  url.pathname = name;
  return { url: url.href, drop: () => runStatement(serverUrl, `DROP DATABASE IF EXISTS ${name} WITH (FORCE)`) };
}

/** `describe`, skipped where no PostgreSQL server was found. */
export function describeOnServer(name: string, body: () => void): void {
  (process.env.KEYWEAVE_TEST_DATABASE_URL ? describe : describe.skip)(name, body);
}

async function runStatement(url: string, statement: string): Promise<void> {
  const client = new pg.Client(url);
  await client.connect();
  try {
    await client.query(statement);
  } finally {
    await client.end();
  }
}
