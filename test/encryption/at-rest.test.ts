import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { finishedBackup } from '@keyweave/core/transfer/backup/kept-backups';
import { openSession } from '@keyweave/core/transfer/target';
import { testEngine } from 'keyweave/testing';
import { backupTable, restoreTable } from 'keyweave/transfer';
import { createTable, index, invalid, N, on, S, sql, times, until, where } from '../engine-postgres/fixtures.ts';
import { describeOnServer } from '../support/postgres-server.ts';
import { openStream } from '../support/streams.ts';
import {
  converted,
  described,
  dump,
  ENCRYPTED,
  indexedTable,
  itemOf,
  keyOf,
  MARKER,
  newKey,
  traces,
  useFreshDatabase,
} from './fixtures.ts';

const KEY = newKey();
const byRank = (items) => items.toSorted((a, b) => a.rank.N - b.rank.N);
const firstItems = (count) => Array.from({ length: count }, (_, n) => itemOf(n));
const inGroup = {
  IndexName: 'byGroup',
  ...where('#g = :g', { g: S('g') }),
  ExpressionAttributeNames: { '#g': 'group' },
};

/** The file, and whatever in it can be decompressed. */
function unpacked(path) {
  const file = readFileSync(path);
  const parts = [file];
  for (let at = 16; file.readUInt32BE(at) > 0; at += 4 + file.readUInt32BE(at)) {
    const frame = file.subarray(at + 4, at + 4 + file.readUInt32BE(at));
    if (frame.readUInt16BE() === 0x1f8b) parts.push(gunzipSync(frame));
  }
  return Buffer.concat(parts);
}

describeOnServer('an encrypted table', () => {
  const db = useFreshDatabase();
  const folder = mkdtempSync(join(tmpdir(), 'keyweave-sealed-'));
  afterAll(() => rmSync(folder, { recursive: true }));

  async function useEverything(engine, members) {
    const table = await indexedTable(engine, members);
    const TableName = table.name;
    await table.send('UpdateContributorInsights', { ContributorInsightsAction: 'ENABLE' });
    await table.send('UpdateTimeToLive', { TimeToLiveSpecification: { Enabled: true, AttributeName: 'expires' } });
    const PointInTimeRecoverySpecification = { PointInTimeRecoveryEnabled: true };
    await table.send('UpdateContinuousBackups', { PointInTimeRecoverySpecification });
    await times(30, (n) => table.put(itemOf(n)));
    await table.add(keyOf(1));
    await table.send('DeleteItem', { Key: keyOf(2) });
    await table.put({ ...itemOf(3), expires: N(Math.floor(Date.now() / 1000) - 5) });
    await table.put({ ...itemOf(4), pk: S(MARKER) });
    const Put = { TableName, Item: itemOf(40) };
    await engine.send('TransactWriteItems', { TransactItems: [{ Put }], ClientRequestToken: table.name });
    await table.addIndex(index('late', ['group']), { group: 'S' });
    await table.indexesActive();
    await until(async () => (await table.get(keyOf(3))) === undefined);
    const { HotKeys } = await table.send('DescribeHotKeys', { Limit: 100 });
    expect(HotKeys.map(({ Key }) => Key.pk.S)).toContain(MARKER);
    const { BackupArn } = (await table.send('CreateBackup', { BackupName: 'kept' })).BackupDetails;
    await finishedBackup(openSession(engine), BackupArn);
    const [fromBackup, fromLog] = ['backup', 'log'].map((source) => on(engine, `${TableName}-from-${source}`));
    await engine.send('RestoreTableFromBackup', { BackupArn, TargetTableName: fromBackup.name });
    const restore = { SourceTableName: TableName, TargetTableName: fromLog.name, UseLatestRestorableTime: true };
    await engine.send('RestoreTableToPointInTime', restore);
    for (const restored of [fromBackup, fromLog]) {
      await converted(restored);
      expect(await restored.all('Query', inGroup)).toEqual(await table.all('Query', inGroup));
      expect((await described(restored)).SSEDescription).toEqual((await described(table)).SSEDescription);
    }
    return table;
  }

  test('shows no value in a dump or a backup file, where an unencrypted one does', async () => {
    const engine = db.open({ masterKeys: KEY });
    const table = await useEverything(engine, ENCRYPTED);
    const [sealedFile, plainFile] = [join(folder, 'sealed'), join(folder, 'plain')];
    await expect(backupTable(engine, sealedFile, { table: table.name })).rejects.toThrow('needs a key');
    await backupTable(engine, sealedFile, { table: table.name, key: KEY });
    await restoreTable(engine, sealedFile, { table: 'from-file', key: KEY });
    expect(byRank(await on(engine, 'from-file').all('Scan'))).toEqual(byRank(await table.all('Scan')));
    const sealed = await dump(db.url);
    expect([...traces(sealed), ...traces(unpacked(sealedFile))]).toEqual([]);
    expect(sealed).not.toMatch(/fingerprint|"note"\s*:/);
    expect(sealed).not.toContain(KEY);

    await backupTable(engine, plainFile, { table: (await useEverything(engine, {})).name });
    expect(traces(await dump(db.url))).toContain(MARKER);
    expect(traces(unpacked(plainFile))).toContain(MARKER);
  });

  test('answers and charges as an unencrypted one does, in another process too', async () => {
    const [engine, other] = [db.open({ masterKeys: KEY }), db.open({ masterKeys: KEY })];
    const answers = async (members) => {
      const { name } = await indexedTable(engine, members);
      const [writer, reader] = [on(engine, name), on(other, name)];
      const charged = { ReturnConsumedCapacity: 'INDEXES' };
      const Put = { TableName: name, Item: itemOf(50), ConditionExpression: 'attribute_not_exists(pk)' };
      const transaction = { TransactItems: [{ Put }], ClientRequestToken: name };
      const replies = [];
      for (let n = 0; n < 20; n++) replies.push(await writer.put({ ...itemOf(n), odd: S('\u0000\t\n!😀') }, charged));
      replies.push(
        await engine.send('TransactWriteItems', transaction),
        await other.send('TransactWriteItems', transaction),
        await reader.add(keyOf(1)),
        await reader.send('GetItem', { Key: keyOf(1), ...charged }),
        await reader.all('Query', { ...inGroup, Limit: 7, ScanIndexForward: false }),
        await reader.all('Query', {
          IndexName: 'byRank',
          ...where('pk = :p', { p: S('p1') }),
          Select: 'ALL_ATTRIBUTES',
        }),
        await reader.send('Scan', { FilterExpression: 'attribute_exists(n)', ...charged }),
        (await (await openStream(other, name)).rest()).map(({ dynamodb }) => [dynamodb.OldImage, dynamodb.NewImage]),
        (await described(reader)).TableSizeBytes,
      );
      return JSON.stringify(replies).replaceAll(name, 'table');
    };
    expect(await answers(ENCRYPTED)).toBe(await answers({}));
  });

  test('is described as encrypted, and no other table is', async () => {
    const engine = db.open({ masterKeys: [KEY, `alias/pay:${newKey()}`] });
    const descriptionOf = async (SSESpecification) =>
      (await described(await createTable(engine, undefined, { SSESpecification }))).SSEDescription;
    expect(await descriptionOf(undefined)).toBeUndefined();
    expect(await descriptionOf({ Enabled: false })).toBeUndefined();
    expect(await descriptionOf({ Enabled: true })).toMatchObject({ Status: 'ENABLED', SSEType: 'KMS' });
    const named = await descriptionOf({ Enabled: true, SSEType: 'KMS', KMSMasterKeyId: 'alias/pay' });
    expect(named.KMSMasterKeyArn).toMatch(/alias\/pay$/);
    for (const [specification, message] of [
      [{ Enabled: true, KMSMasterKeyId: 'alias/other' }, 'no master key of the name'],
      [{ Enabled: true, SSEType: 'AES256' }, 'AES256'],
      [{ SSEType: 'KMS' }, 'Enabled is false'],
    ])
      await expect(descriptionOf(specification)).rejects.toMatchObject(invalid(message));
    await expect(createTable(db.open(), undefined, ENCRYPTED)).rejects.toMatchObject(invalid('KEYWEAVE_MASTER_KEYS'));
  });

  test.each([
    ['no key', {}],
    ['another key', { masterKeys: newKey() }],
  ])('refuses an engine with %s, which harms nothing and can use other tables', async (_, options) => {
    const engine = db.open({ masterKeys: KEY });
    const table = await indexedTable(engine, ENCRYPTED);
    await table.put(itemOf(1));
    const stranger = db.open(options);
    const [locked, plain] = [on(stranger, table.name), await createTable(stranger)];
    const attempts = await Promise.allSettled([
      locked.get(keyOf(1)),
      locked.send('Scan'),
      locked.put(itemOf(1)),
      locked.put(itemOf(2)),
      locked.add(keyOf(1)),
      locked.send('DeleteItem', { Key: keyOf(1) }),
      locked.send('UpdateTable', { SSESpecification: { Enabled: false } }),
      locked.send('RotateDataKey'),
      backupTable(stranger, join(folder, 'locked'), { table: table.name, key: KEY }),
      stranger.send('RotateMasterKeys', {}),
      openStream(stranger, table.name).then((stream) => stream.rest()),
      plain.put({ pk: S('a') }),
    ]);
    expect(attempts.pop().status).toBe('fulfilled');
    const { KMSMasterKeyArn } = (await described(locked)).SSEDescription;
    for (const { reason } of attempts)
      expect(reason).toMatchObject({ code: 'DecryptionFailed', message: expect.stringContaining(KMSMasterKeyArn) });
    expect(await table.all('Scan')).toEqual([itemOf(1)]);
  });

  test('reports an altered row, and serves the others', async () => {
    const table = await createTable(db.open({ masterKeys: KEY }), { pk: 'S', sk: 'S' }, ENCRYPTED);
    await times(2, (n) => table.put(itemOf(n)));
    await sql(
      db.url,
      "update keyweave.items set item = overlay(item placing 'AAAAAAAA' from 60) where sort = 's1\\000'",
    );
    const [read, written, sound] = await Promise.allSettled([
      table.get(keyOf(1)),
      table.add(keyOf(1)),
      table.add(keyOf(0)),
    ]);
    for (const { reason } of [read, written]) expect(reason.message).toMatch(/damaged or altered/);
    expect(sound.value.Attributes).toEqual({ ...itemOf(0), n: N(1) });
  });

  test('can be switched on, given a new key and switched off while it is written', async () => {
    const [engine, other] = [db.open({ masterKeys: KEY }), db.open({ masterKeys: KEY })];
    const table = await indexedTable(engine);
    await table.send('UpdateContributorInsights', { ContributorInsightsAction: 'ENABLE' });
    await times(2500, (n) => table.put(itemOf(n)));
    await table.put({ ...itemOf(2500), pk: S(MARKER) });
    await table.send('DeleteItem', { Key: { ...keyOf(2500), pk: S(MARKER) } });
    await table.send('DescribeHotKeys');
    let [added, writing] = [0, true];
    const writers = times(4, async () => {
      while (writing) await on(other, table.name).add(keyOf((added++ * 31) % 2500));
    });
    const keysInUse = async () => new Set((await dump(db.url)).match(/(?<=\t)!\d+(?=\.)/g));

    const { TableDescription } = await table.send('UpdateTable', ENCRYPTED);
    expect(TableDescription).toMatchObject({ TableStatus: 'UPDATING', SSEDescription: { Status: 'ENABLING' } });
    await converted(table);
    expect((await described(table)).SSEDescription.Status).toBe('ENABLED');
    expect(traces(await dump(db.url))).toEqual([]);
    await table.send('UpdateContributorInsights', { ContributorInsightsAction: 'DISABLE' });

    const [first] = await keysInUse();
    await table.send('RotateDataKey');
    await converted(table);
    const texts = 'select item as text from keyweave.items union all select changes from keyweave.log_parts';
    const holding = async (part) =>
      (await sql(db.url, `select from (${texts}) t where strpos(text, $1) > 0`, [part])).length;
    expect(await holding(`${first}.`)).toBe(0);
    expect(await holding(MARKER)).toBe(0);

    await table.send('UpdateTable', { SSESpecification: { Enabled: false } });
    await converted(table);
    writing = false;
    await writers;
    const keyless = db.open();
    const plain = on(keyless, table.name);
    expect((await described(plain)).SSEDescription).toBeUndefined();
    const items = byRank(await plain.all('Scan'));
    expect(items.map(({ n: _, ...item }) => item)).toEqual(firstItems(2500));
    expect(items.reduce((sum, { n }) => sum + Number(n?.N ?? 0), 0)).toBe(added);
    expect(await plain.all('Query', inGroup)).toEqual(items);
    expect(await (await openStream(keyless, table.name)).rest()).toHaveLength(2502 + added);
  });

  test('seals a hot key that was counted just before it was encrypted', async () => {
    const table = await createTable(db.open({ masterKeys: KEY }));
    await table.send('UpdateContributorInsights', { ContributorInsightsAction: 'ENABLE' });
    const reader = db.open({ masterKeys: KEY });
    await on(reader, table.name).get({ pk: S(MARKER) });
    await table.send('UpdateTable', ENCRYPTED);
    await converted(table);
    await reader.close();
    expect(traces(await dump(db.url))).toEqual([]);
  });

  test('a conversion outlasts its engine, and one without the key leaves it to another', async () => {
    const warn = jest.spyOn(process, 'emitWarning').mockImplementation(() => {});
    const engine = db.open({ masterKeys: KEY });
    const { name, put, send } = await indexedTable(engine);
    await times(1500, (n) => put(itemOf(n)));
    await send('UpdateTable', ENCRYPTED);
    await engine.close();
    expect((await described(on(db.open(), name))).SSEDescription.Status).toBe('ENABLING');
    await until(() => warn.mock.calls.some(([message]) => /master key/.test(message)));
    const table = on(db.open({ masterKeys: KEY }), name);
    await converted(table);
    warn.mockRestore();
    expect(traces(await dump(db.url))).toEqual([]);
    expect(byRank(await table.all('Scan'))).toEqual(firstItems(1500));
  });

  test('is encrypted in every Region, whether it was before its replica or became so afterwards', async () => {
    const peers = { eu: { url: db.url }, us: { url: await db.another() } };
    const [eu, us] = ['eu', 'us'].map((region) => db.open({ ...peers[region], region, peers, masterKeys: KEY }));
    for (const early of [true, false]) {
      const table = await indexedTable(eu, early ? ENCRYPTED : {});
      const replica = on(us, table.name);
      await table.put(itemOf(0));
      await table.send('UpdateTable', { ReplicaUpdates: [{ Create: { RegionName: 'us' } }] });
      await converted(replica);
      if (!early) await table.send('UpdateTable', ENCRYPTED);
      await replica.put(itemOf(1));
      await table.put(itemOf(2));
      for (const each of [table, replica]) {
        await until(async () => (await described(each)).SSEDescription?.Status === 'ENABLED');
        await until(async () => (await each.all('Scan')).length === 3);
        expect(byRank(await each.all('Scan'))).toEqual(firstItems(3));
      }
    }
    for (const { url } of Object.values(peers)) expect(traces(await dump(url))).toEqual([]);
  });
});

test('the embedded database converts a table too, and a test engine needs no key', async () => {
  const engine = testEngine();
  try {
    const table = await indexedTable(engine);
    await times(50, (n) => table.put(itemOf(n)));
    await table.send('UpdateTable', { SSESpecification: { Enabled: true, KMSMasterKeyId: 'alias/prod' } });
    await converted(table);
    expect((await described(table)).SSEDescription).toMatchObject({ Status: 'ENABLED' });
    expect(await table.all('Query', inGroup)).toEqual(firstItems(50));
  } finally {
    await engine.close();
  }
});
