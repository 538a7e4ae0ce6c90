import assert from 'node:assert/strict';
import pg from 'pg';

export async function firstRow(url: string, query: string): Promise<Record<string, string>> {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(query).finally(() => client.end())).rows[0];
}

/** The server's version. It must flush its commits. */
export async function durableVersion(url: string): Promise<string> {
  assert.equal((await firstRow(url, 'show fsync')).fsync, 'on', 'With fsync off, PostgreSQL would flatter Keyweave.');
  return (await firstRow(url, 'show server_version')).server_version?.split(' ')[0] ?? '';
}
