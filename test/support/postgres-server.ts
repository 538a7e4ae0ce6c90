import { randomUUID } from 'node:crypto';
import { citusNodes, joinNodes, runOnWorkers } from './citus.ts';
import { HOW_TO_PROVIDE_A_SERVER } from './find-server.ts';
import { sql } from './sql.ts';

export interface TestDatabase {
  url: string;
  /** Drops the database, ending any connection to it. */
  drop(): Promise<void>;
}

/** An empty database of its own. Under jest, the global set-up has put the server that it found in the environment. */
export async function createTestDatabase(serverUrl = process.env.KEYWEAVE_TEST_DATABASE_URL): Promise<TestDatabase> {
  if (!serverUrl) throw new Error(`There is no PostgreSQL server. ${HOW_TO_PROVIDE_A_SERVER}`);
  const name = `keyweave_test_${randomUUID().replaceAll('-', '')}`;
  const nodes = await citusNodes(serverUrl);
  const onEveryNode = async (statement: string): Promise<void> => {
    await sql(serverUrl, statement);
    if (nodes.length > 1) await runOnWorkers(serverUrl, nodes.slice(1), statement);
  };
  await onEveryNode(`CREATE DATABASE ${name}`);
  const url = new URL(serverUrl);
  url.pathname = name;
  if (nodes.length > 0) await joinNodes(url.href, nodes);
  return { url: url.href, drop: () => onEveryNode(`DROP DATABASE IF EXISTS ${name} WITH (FORCE)`) };
}

/** `describe`, skipped where no PostgreSQL server was found. */
export function describeOnServer(name: string, body: () => void): void {
  (process.env.KEYWEAVE_TEST_DATABASE_URL ? describe : describe.skip)(name, body);
}
