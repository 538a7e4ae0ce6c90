import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { openEmbedded } from '@keyweave/engine-postgres/embedded/index';
import { postgres } from 'keyweave/postgres';
import pg from 'pg';
import { createTable, S } from './fixtures.ts';

const root = mkdtempSync(join(tmpdir(), 'keyweave-shared-'));
// Longer than a socket's path can be.
const dataDir = join(root, 'folder-'.repeat(20));
const addressOf = (directory) => JSON.parse(readFileSync(join(directory, 'owner.json'), 'utf8')).address;
let TableName;
let cleanUps = [];

const open = (directory = dataDir) => {
  const engine = postgres({ dataDir: directory });
  cleanUps.push(() => engine.close());
  return engine;
};
const increment = (counter) => ({
  TableName,
  Key: { pk: S(counter) },
  UpdateExpression: 'ADD n :one',
  ExpressionAttributeValues: { ':one': { N: '1' } },
});
const read = async (engine, counter) =>
  Number((await engine.send('GetItem', { TableName, Key: { pk: S(counter) } })).Item?.n.N ?? 0);

/** Another process, which opens the database and then lives until its input ends. */
async function startOwner() {
  const script = `
    const engine = require(${JSON.stringify(join(__dirname, '../../dist/postgres.cjs'))}).postgres(${JSON.stringify({ dataDir })});
    engine.send('ListTables', {}).then(() => console.log('open'));
    process.stdin.resume();`;
  const child = spawn(process.execPath, ['-e', script], { stdio: ['pipe', 'pipe', 'inherit'] });
  const ended = once(child, 'exit');
  cleanUps.push(() => child.kill('SIGKILL') && ended);
  await once(createInterface(child.stdout), 'line');
  return { child, ended };
}

/** Adds to a counter from several callers, before, during and after `event`. */
async function writeThrough(engine, counter, event) {
  const tally = { acknowledged: 0, failures: [] };
  let isDone = false;
  const writers = Array.from({ length: 4 }, async () => {
    while (!isDone)
      await engine.send('UpdateItem', increment(counter)).then(
        () => tally.acknowledged++,
        (error) => tally.failures.push(error.code),
      );
  });
  const more = async () => {
    for (const goal = tally.acknowledged + 40; tally.acknowledged < goal && tally.failures.length < 20; )
      await sleep(5);
  };
  await more().then(event).then(more);
  isDone = true;
  await Promise.all(writers);
  return { ...tally, stored: await read(engine, counter) };
}

beforeAll(async () => {
  const engine = postgres({ dataDir });
  TableName = (await createTable(engine, { pk: 'S' })).name;
  await engine.close();
});
afterEach(async () => {
  for (const cleanUp of cleanUps.reverse()) await cleanUp();
  cleanUps = [];
});
afterAll(() => rmSync(root, { recursive: true }));

test('openers that start together lose no update, and pass large items', async () => {
  const engines = [open(), open(), open()];
  await Promise.all(
    engines.map(async (engine) => {
      for (let round = 0; round < 30; round++) await engine.send('UpdateItem', increment('together'));
    }),
  );
  const Item = { pk: S('large'), text: S('é'.repeat(190_000)) };
  for (const engine of engines) {
    await engine.send('PutItem', { TableName, Item });
    expect((await engine.send('GetItem', { TableName, Key: { pk: Item.pk } })).Item).toEqual(Item);
    expect(await read(engine, 'together')).toBe(90);
  }
});

test('only this user can reach the socket, which goes when its owner closes', async () => {
  const engine = open();
  await read(engine, 'none');
  const folder = dirname(addressOf(dataDir));
  expect(statSync(folder).mode & 0o777).toBe(0o700);
  await engine.close();
  expect(existsSync(folder)).toBe(false);
});

test('a copy of an open directory is a database of its own', async () => {
  const owner = open();
  await read(owner, 'none');
  const copy = join(root, 'copy');
  cpSync(dataDir, copy, { recursive: true });
  await Promise.all([open(copy), open(copy)].map((engine) => engine.send('UpdateItem', increment('copy'))));
  expect([await read(open(), 'copy'), await read(open(copy), 'copy')]).toEqual([0, 2]);
});

test('no write fails when the owner closes', async () => {
  const owner = open();
  await read(owner, 'none');
  const { acknowledged, failures, stored } = await writeThrough(open(), 'closed', () => owner.close());
  expect({ failures, stored }).toEqual({ failures: [], stored: acknowledged });
});

test("no write fails when the owner's script ends without closing", async () => {
  const { child, ended } = await startOwner();
  const { acknowledged, failures, stored } = await writeThrough(open(), 'ended', () => child.stdin.end() && ended);
  expect({ failures, stored }).toEqual({ failures: [], stored: acknowledged });
});

test('when the owner is killed, only a commit under way is in doubt', async () => {
  const { child, ended } = await startOwner();
  const folder = dirname(addressOf(dataDir));
  const { acknowledged, failures, stored } = await writeThrough(open(), 'killed', () => child.kill('SIGKILL') && ended);
  expect(failures.filter((code) => code !== 'OutcomeUnknown')).toEqual([]);
  expect(stored).toBeGreaterThanOrEqual(acknowledged);
  expect(stored).toBeLessThanOrEqual(acknowledged + failures.length);
  expect(existsSync(folder)).toBe(false);
});

test('a transaction that stands idle gives way, and none of it is applied', async () => {
  const database = await openEmbedded({ dataDir });
  const stalled = new pg.Client({ stream: database.stream, user: 'postgres', database: 'postgres', ssl: false });
  cleanUps.push(() => stalled.end().then(database.close));
  await stalled.connect();
  await stalled.query('begin; create table first_half ()');
  expect(await read(open(), 'none')).toBe(0);
  await expect(stalled.query('create table second_half (); commit')).rejects.toMatchObject({ code: '25P03' });
  const { rows } = await stalled.query("select to_regclass('first_half') a, to_regclass('second_half') b");
  expect(rows).toEqual([{ a: null, b: null }]);
});
