import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { promisify } from 'node:util';
import { postgres } from 'keyweave/postgres';
import { createTable, index, N, S, until } from '../engine-postgres/fixtures.ts';
import { createTestDatabase } from '../support/postgres-server.ts';
import { streamed } from '../support/streams.ts';

export const MARKER = 'Zq7-marker-that-must-stay-secret';
export const ENCRYPTED = { SSESpecification: { Enabled: true } };

export const newKey = () => randomBytes(32).toString('base64');
export const keyOf = (n) => ({ pk: S(`p${n % 7}`), sk: S(`s${n}`) });
export const itemOf = (n) => ({ ...keyOf(n), group: S('g'), rank: N(n), note: S(`${MARKER} ${n}`) });
export const described = async (table) => (await table.send('DescribeTable')).Table;
export const converted = (table) => until(async () => (await described(table)).TableStatus === 'ACTIVE');

/** A new database for each test. Every engine that `open` gives is closed after it. */
export function useFreshDatabase() {
  const state = {};
  let cleanUps = [];
  state.another = async () => {
    const database = await createTestDatabase();
    cleanUps.unshift(database.drop);
    return database.url;
  };
  state.open = (options) => {
    const engine = postgres({ url: state.url, ...options });
    cleanUps.unshift(() => engine.close());
    return engine;
  };
  beforeEach(async () => {
    cleanUps = [];
    state.url = await state.another();
  });
  afterEach(async () => {
    for (const cleanUp of cleanUps) await cleanUp();
  });
  return state;
}

/** With a stream, and indexes that both hold the marker. */
export function indexedTable(engine, members = {}) {
  return createTable(
    engine,
    { pk: 'S', sk: 'S', group: 'S', rank: 'N' },
    {
      GlobalSecondaryIndexes: [index('byGroup', ['group', 'rank'])],
      LocalSecondaryIndexes: [index('byRank', ['pk', 'rank'], 'INCLUDE', ['note'])],
      ...streamed(),
      ...members,
    },
  );
}

export async function dump(url) {
  return (await promisify(execFile)('pg_dump', ['--dbname', url], { maxBuffer: 2 ** 30 })).stdout;
}

/** The ways in which the text shows in the bytes: as it is, in hex, or in base64 at any of three offsets. */
export function traces(bytes, text = MARKER) {
  const base64 = [0, 1, 2].map((offset) => Buffer.from(text).toString('base64', offset).slice(0, -4));
  return [text, Buffer.from(text).toString('hex'), ...base64].filter((form) => bytes.includes(form));
}
