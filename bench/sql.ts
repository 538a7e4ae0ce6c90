import assert from 'node:assert/strict';
import pg from 'pg';
import { median } from './report.ts';

const SAMPLES = 1000;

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

/** The least that any read and any durable write must wait for this server. */
export async function bareMicroseconds(url: string): Promise<{ select: number; insert: number }> {
  const client = new pg.Client(url);
  await client.connect();
  const time = async (text: string): Promise<number> => {
    const samples: number[] = [];
    while (samples.length < SAMPLES) {
      const started = performance.now();
      await client.query({ name: text, text });
      samples.push(1000 * (performance.now() - started));
    }
    return median(samples);
  };
  try {
    await client.query('create table bare (n integer)');
    return { select: await time('select 1'), insert: await time('insert into bare values (1)') };
  } finally {
    await client.end();
  }
}
