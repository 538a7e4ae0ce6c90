import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { KeyweaveError } from 'keyweave';
import { aws } from 'keyweave/aws';
import { serve } from 'keyweave/postgres';
import { testEngine } from 'keyweave/testing';
import { backupTable, restoreTable, verifyBackup } from 'keyweave/transfer';
import {
  B,
  createTable,
  index,
  N,
  on,
  S,
  sized,
  times,
  until,
  useDatabase,
  where,
} from '../engine-postgres/fixtures.ts';
import { describeOnServer } from '../support/postgres-server.ts';
import { openStream, streamed } from '../support/streams.ts';
import { openShop, through } from '../triggers/fixtures.ts';
import { contents, useFolder } from './fixtures.ts';

const KEY = 'a-random-secret-of-some-length';
const EVERY_TYPE = {
  text: S('\u0000 "é" 😀\n'),
  digits: N('1234567890123456789012345678.9012345678'),
  bytes: B([0, 255]),
  sets: { L: [{ SS: ['a', ''] }, { NS: ['1', '2.5'] }, { BS: ['AA=='] }] },
  nested: { M: { no: { BOOL: false }, none: { NULL: true }, empty: { M: {} } } },
};
const path = useFolder();
const tableNames = async (engine) => (await engine.send('ListTables', {})).TableNames;

describeOnServer('a backup file', () => {
  const server = useDatabase();

  test('carries a table from embedded to a server to the AWS SDK, and back', async () => {
    const [embedded, home] = [testEngine(), testEngine()];
    const listening = await serve(server.other, { host: '127.0.0.1', port: 0 });
    const credentials = { accessKeyId: 'test', secretAccessKey: 'test' };
    const remote = aws({ endpoint: listening.url, region: 'us-east-1', credentials });
    try {
      const capacity = { ProvisionedThroughput: { ReadCapacityUnits: 9000, WriteCapacityUnits: 8000 } };
      const table = await createTable(
        embedded,
        { pk: 'S', sk: 'N', tag: 'S' },
        {
          BillingMode: 'PROVISIONED',
          ...capacity,
          GlobalSecondaryIndexes: [{ ...index('byTag', ['tag', 'sk'], 'INCLUDE', ['text']), ...capacity }],
          LocalSecondaryIndexes: [index('local', ['pk', 'tag'], 'KEYS_ONLY')],
          Tags: [{ Key: 'team', Value: 'a' }],
          TableClass: 'STANDARD_INFREQUENT_ACCESS',
          DeletionProtectionEnabled: true,
          ...streamed('NEW_IMAGE'),
        },
      );
      await table.send('UpdateTimeToLive', { TimeToLiveSpecification: { Enabled: true, AttributeName: 'until' } });
      await times(60, (n) => table.put({ pk: S(`p${n % 9}`), sk: N(n), tag: S('t'), ...EVERY_TYPE }));
      await times(4, (n) => table.put({ ...sized(390_000, { pk: S('big') }), sk: N(n) }));

      let [from, name] = [embedded, table.name];
      for (const [hop, to] of [server.engine, remote, home].entries()) {
        const file = path(`hop-${hop}`);
        expect(await backupTable(from, file, { table: name })).toMatchObject({
          items: 64,
          encrypted: false,
          snapshot: from !== remote,
        });
        expect(await restoreTable(to, file, { table: `hop-${hop}` })).toMatchObject({ notRestored: [] });
        [from, name] = [to, `hop-${hop}`];
      }
      const portrait = async (engine, tableName) => {
        const { send } = on(engine, tableName);
        const { Table } = await send('DescribeTable');
        const varying = /Arn$|DateTime$|^Table(Id|Name)$|Label$|^NumberOf/;
        return {
          table: JSON.parse(JSON.stringify(Table, (member, value) => (varying.test(member) ? undefined : value))),
          ttl: await send('DescribeTimeToLive'),
          tags: await engine.send('ListTagsOfResource', { ResourceArn: Table.TableArn }),
          items: await contents(engine, tableName),
          entries: (await send('Query', { IndexName: 'byTag', ...where('tag = :t', { t: S('t') }) })).Items,
        };
      };
      expect(await portrait(home, name)).toEqual(await portrait(embedded, table.name));
      expect(await (await openStream(home, name)).rest()).toEqual([]);
    } finally {
      await remote.close();
      await listening.close();
      await Promise.all([embedded.close(), home.close()]);
    }
  });

  test('is of one moment while transactions go on, and leaves no copy behind', async () => {
    const { engine, other } = server;
    const table = await createTable(engine);
    await times(40, (n) => table.put({ ...sized(200_000, { pk: S(`${n}`) }), n: N(0) }));
    const move = (account, amount) => ({
      Update: {
        TableName: table.name,
        Key: { pk: S(`${account % 40}`) },
        UpdateExpression: 'ADD n :n',
        ExpressionAttributeValues: { ':n': N(amount) },
      },
    });
    let moves = 0;
    let writing = true;
    const writer = (async () => {
      for (; writing; moves++)
        await other.send('TransactWriteItems', { TransactItems: [move(moves, -moves), move(moves + 17, moves)] });
    })();
    await until(() => moves > 2);
    const before = moves;
    const info = await backupTable(engine, path('moment'), { table: table.name });
    writing = false;
    await writer;
    expect(moves).toBeGreaterThan(before);
    expect(info).toMatchObject({ items: 40, snapshot: true });
    await restoreTable(engine, path('moment'), { table: 'moment' });
    expect((await on(engine, 'moment').all('Scan')).reduce((sum, { n }) => sum + Number(n.N), 0)).toBe(0);
    expect((await engine.send('ListBackups', { BackupType: 'ALL' })).BackupSummaries).toEqual([]);
    expect(await backupTable(engine, path('live'), { table: table.name, snapshot: false })).toMatchObject({
      snapshot: false,
    });
  });
});

describe('backup and restore', () => {
  let engine;
  let shop;
  beforeAll(async () => {
    engine = testEngine();
    shop = await openShop(engine, 'shop', {});
    await shop.db.User.create({ id: 'u1', email: 'a@example.com' });
    await times(80, (n) => shop.order(n));
    await backupTable(shop.db, path('plain'));
    await backupTable(shop.db, path('sealed'), { key: KEY });
  });
  afterAll(() => engine.close());

  test("a restored table needs no push, and still holds the model's unique values", async () => {
    const other = testEngine();
    await restoreTable(other, path('sealed'), { key: KEY });
    const db = shop.createDb(other);
    expect(await db.Order.get({ id: 'o7' })).toEqual({ id: 'o7', n: 7 });
    await expect(db.User.create({ id: 'u2', email: 'a@example.com' })).rejects.toMatchObject({
      code: 'UniqueViolation',
    });
    await other.close();
  });

  test('neither replaces anything unasked', async () => {
    const before = readFileSync(path('plain'));
    await expect(backupTable(shop.db, path('plain'))).rejects.toMatchObject({ code: 'AlreadyExists' });
    expect(readFileSync(path('plain'))).toEqual(before);
    expect(statSync(path('plain')).mode & 0o077).toBe(0);
    await expect(restoreTable(engine, path('plain'))).rejects.toMatchObject({ code: 'AlreadyExists' });
    expect(await shop.db.Order.get({ id: 'o7' })).toBeDefined();
  });

  test.each(['plain', 'sealed'])(
    'a %s file that is cut short, changed or extended is refused, and makes no table',
    async (name) => {
      const whole = readFileSync(path(name));
      const places = [...Array(40).keys()].flatMap((n) => [
        n * 3,
        whole.length - 1 - n,
        Math.floor((n * whole.length) / 40),
      ]);
      const spoilt = places.flatMap((at) => [
        whole.subarray(0, at),
        whole.map((byte, place) => (place === at ? byte ^ 1 : byte)),
      ]);
      for (const bytes of [...spoilt, Buffer.concat([whole, whole])]) {
        const restored = restoreTable(engine, path('spoilt', bytes), { table: 'spoilt', key: KEY });
        await expect(restored).rejects.toMatchObject({
          code: 'InvalidBackup',
          message: expect.stringMatching(/damaged|not a file/),
        });
      }
      expect(await tableNames(engine)).not.toContain('spoilt');
    },
  );

  test('says which it is: no key, a wrong key, a weak key or a newer format', async () => {
    await expect(verifyBackup(path('sealed'))).rejects.toThrow('Give its key');
    await expect(verifyBackup(path('sealed'), { key: `${KEY}!` })).rejects.toThrow('not the key');
    await expect(backupTable(shop.db, path('weak'), { key: 'short' })).rejects.toThrow('16 characters');
    const body = Buffer.from(
      readFileSync(path('plain'), 'latin1').replace('"format":1', '"format":2').slice(0, -32),
      'latin1',
    );
    const newer = path('newer', Buffer.concat([body, createHash('sha256').update(body).digest()]));
    await expect(verifyBackup(newer)).rejects.toThrow('newer Keyweave');
  });

  test.each(['shop', 'bare'])(
    'a restore of %s that is killed cannot pass for whole, and can be resumed',
    async (source) => {
      const name = `killed-${source}`;
      const original = source === 'shop' ? on(engine, 'shop') : await createTable(engine, { pk: 'N' });
      if (source === 'bare') await times(80, (n) => original.put({ pk: N(n) }));
      const [file, other] = [path(name), path(`${name}-later`)];
      for (const each of [file, other]) await backupTable(engine, each, { table: original.name });
      // A killed process sends nothing more, and so clears nothing up.
      let batches = 0;
      const dying = through(engine, (operation, _, pass) => {
        if (operation === 'BatchWriteItem') batches++;
        return batches > 2 ? Promise.reject(new KeyweaveError('Closed', 'killed')) : pass();
      });
      await expect(restoreTable(dying, file, { table: name })).rejects.toThrow('could not be deleted');

      const incomplete = { code: 'IncompleteRestore' };
      await expect(restoreTable(engine, file, { table: name })).rejects.toMatchObject(incomplete);
      await expect(backupTable(engine, path('never'), { table: name })).rejects.toMatchObject(incomplete);
      if (source === 'shop') await expect(openShop(engine, name, {})).rejects.toMatchObject(incomplete);
      const resume = (from) => restoreTable(engine, from, { table: name, resume: true });
      await expect(resume(other)).rejects.toMatchObject({ code: 'AlreadyExists' });
      await resume(file);
      expect(await on(engine, name).all('Scan')).toEqual(await original.all('Scan'));
      await expect(resume(file)).rejects.toMatchObject({ code: 'AlreadyExists' });
    },
  );

  test('a failure leaves neither half a file nor half a table', async () => {
    const failingAt = (failing, after) => {
      let sent = 0;
      return through(engine, (operation, _, pass) =>
        failing.test(operation) && sent++ >= after ? Promise.reject(new KeyweaveError('AccessDenied', 'no')) : pass(),
      );
    };
    await expect(backupTable(failingAt(/^Scan/, 0), path('half'), { table: 'shop' })).rejects.toThrow('no');
    expect(existsSync(path('half'))).toBe(false);
    expect(readdirSync(dirname(path('half'))).filter((name) => name.endsWith('.partial'))).toEqual([]);
    await expect(restoreTable(failingAt(/^BatchWrite/, 2), path('plain'), { table: 'half' })).rejects.toThrow(
      'was deleted',
    );
    expect(await tableNames(engine)).not.toContain('half');
  });
});
