import { marshall } from '@aws-sdk/util-dynamodb';
import { compile } from '@keyweave/codegen/compile';
import { inferModel } from '@keyweave/codegen/pull/infer-model';
import { sampleTable } from '@keyweave/codegen/pull/sample-table';
import { parseWorkbench } from '@keyweave/codegen/workbench/read-workbench';
import { workbenchModel } from '@keyweave/codegen/workbench/write-workbench';
import { sessionOf } from '@keyweave/core/client/connect';
import { importTables } from '@keyweave/core/transfer/import/import-tables';
import { Entity } from 'electrodb';
import { defineTable, KeyweaveError, stored, withHook } from 'keyweave';
import { documentClient } from 'keyweave/aws';
import { testEngine } from 'keyweave/testing';
import * as z from 'zod';
import { shop } from '../infra/models.ts';
import { generateClient } from '../support/client.ts';
import { Project } from '../support/project.ts';
import { clientOf, storedItems } from './adopted.ts';
import { keys, table } from './workbench-files.ts';

const project = new Project();
afterAll(() => project.remove());

const textOf = (...DataModel) => JSON.stringify({ DataModel });
const pulled = (...tables) => inferModel(parseWorkbench(textOf(...tables), 'model.json'));
const rows = (...items) => ({ TableData: items.map((item) => marshall(item)) });
const keysOf = ({ tables: [{ entities }] }) =>
  Object.fromEntries(
    entities.map(({ name, key, patterns }) => [name, [key, ...patterns.map((p) => p.key)].map((k) => k.join(' '))]),
  );

/** Pulls, pushes, imports and verifies. */
async function adopt(...tables) {
  const model = pulled(...tables);
  const db = clientOf(model.source, testEngine());
  await db.push();
  const results = await importTables(db, project.write({ 'model.json': textOf(...tables) }).path('model.json'));
  expect((await db.migrate({ verify: true })).ok).toBe(true);
  return { ...model, db, results };
}

describe('keys', () => {
  const gsi = { GlobalSecondaryIndexes: [{ IndexName: 'GSI1', KeyAttributes: keys('GSI1PK', 'GSI1SK') }] };

  test.each([
    [
      'fields that the items hold, and ids that only their keys do',
      rows(
        { PK: 'USER#ann', SK: 'PROFILE', login: 'ann' },
        { PK: 'USER#bob', SK: 'PROFILE', login: 'bob' },
        { PK: 'USER#ann', SK: 'ORDER#17' },
        { PK: 'USER#ann', SK: 'ORDER#17#LINE#001', line: 1 },
      ),
      {
        User: ['USER#{login} PROFILE'],
        Order: ['USER#{login} ORDER#{orderId}'],
        Line: ['USER#{login} ORDER#{orderId}#LINE#{line}'],
      },
    ],
    [
      'two ids that are equal by chance',
      rows({ PK: 'SHOP#123', SK: 'ORDER#123', total: 123 }),
      { Order: ['SHOP#{shopId} ORDER#{orderId}'] },
    ],
    [
      'other separators',
      rows(
        { PK: 'room:1', SK: 'SEAT|1|2024-05-01' },
        { PK: 'room:2', SK: 'SEAT|2|2024-05-02' },
        { PK: 'room:2', SK: 'SEAT|3|2024-05-02' },
      ),
      { Seat: ['room:{roomId} SEAT|{seatId}|{date}'] },
    ],
    [
      'words that are values',
      rows({ PK: 'p1', SK: 'red', stock: 1 }, { PK: 'p1', SK: 'green', stock: 2 }),
      { Things: ['{id} {sortKey}'] },
    ],
    [
      'a type attribute that the keys cannot tell apart',
      rows({ PK: 'a1', SK: 'b1', type: 'cat' }, { PK: 'a2', SK: 'b2', type: 'dog' }),
      { Things: ['{id} {sortKey}'] },
    ],
    [
      'an overloaded index, and a sparse one',
      {
        ...gsi,
        ...rows(
          { PK: 'USER#1', SK: 'PROFILE', email: 'a@b.example', GSI1PK: 'EMAIL#a@b.example', GSI1SK: 'user' },
          { PK: 'USER#1', SK: 'ORDER#1', status: 'open', GSI1PK: 'OPEN', GSI1SK: 'ORDER#1' },
          { PK: 'USER#1', SK: 'ORDER#2', status: 'shipped' },
        ),
      },
      {
        User: ['USER#{userId} PROFILE', 'EMAIL#{email} user'],
        Order: ['USER#{userId} ORDER#{orderId}', 'OPEN ORDER#{orderId}'],
      },
    ],
  ])('%s', async (_, content, wanted) => {
    const model = await adopt(table('things', content));
    expect(keysOf(model)).toEqual(wanted);
    expect(model.results[0]).toMatchObject({ imported: content.TableData.length, failed: 0 });
  });

  test('a key that could spell another entity’s refuses that value, and a partition becomes a collection', async () => {
    const { db, tables } = await adopt(
      table(
        'chat',
        rows({ PK: 'ROOM#1', SK: 'meta', title: 't' }, { PK: 'ROOM#1', SK: '2024-05-01T10:00:00Z', said: 'hi' }),
      ),
    );
    expect(tables[0].collections).toEqual(['RoomCollection']);
    expect(await db.RoomCollection({ roomId: '1' }).all()).toEqual({
      Room: [{ roomId: '1', title: 't' }],
      RoomItem: [{ roomId: '1', date: '2024-05-01T10:00:00Z', said: 'hi' }],
    });
    await expect(db.RoomItem.put({ roomId: '1', date: 'meta', said: '' })).rejects.toMatchObject({
      code: 'InvalidInput',
    });
  });
});

describe('a Workbench file', () => {
  test('is read as its author meant it', async () => {
    const item = {
      PK: { S: 'ITEM#1' },
      SK: { N: '1' },
      doubled: { M: { M: { hp: { N: '5' } } } },
      named: { M: { M: { S: 'medium' } } },
      plain: { M: { on: true, sizes: [1, 'x'] } },
      blank: { N: '' },
      owner: { S: '' },
      exact: { N: '12345678901234567890123' },
    };
    const facet = (FacetName) => ({ FacetName, TableData: [item] });
    const GlobalSecondaryIndexes = [{ IndexName: 'byOwner', KeyAttributes: keys('owner') }];
    const { db, results, tables } = await adopt(
      table('things', { GlobalSecondaryIndexes, TableFacets: [facet('gear'), facet('again')] }),
    );
    expect(results).toMatchObject([{ imported: 1, skipped: 1, failed: 0 }]);
    expect(tables[0].notes.join()).toContain('doubled tag');
    expect(await db[tables[0].entities[0].name].scan().all()).toMatchObject([
      { doubled: { hp: 5 }, named: { M: 'medium' }, plain: { on: true, sizes: [1, 'x'] }, exact: item.exact.N },
    ]);
  });

  test('loads each of its tables, with number and binary keys, and empty ones', async () => {
    const photo = { album: 7, hash: new Uint8Array([1, 2]) };
    const TableData = [{ album: { N: '7' }, hash: { B: 'AQI=' } }];
    const NonKeyAttributes = [{ AttributeName: 'total', AttributeType: 'N' }];
    const KeyAttributeAlias = { PartitionKeyAlias: 'USER#userId', SortKeyAlias: 'ORDER#<orderId>' };
    const { db, results } = await adopt(
      table('photos', { KeyAttributes: keys('album:N', 'hash:B'), TableData }),
      table('notes', rows({ PK: 'NOTE#1', SK: 'META' })),
      table('empty', { KeyAttributes: keys('id'), NonKeyAttributes }),
      table('planned', {
        NonKeyAttributes,
        TableFacets: [{ FacetName: 'order', KeyAttributeAlias, NonKeyAttributes: ['total'] }],
      }),
    );
    expect(results.map(({ table, imported, skipped }) => [table, imported, skipped])).toEqual([
      ['notes', 1, 0],
      ['photos', 1, 0],
    ]);
    expect(await db.Photos.get(photo)).toEqual(photo);
    expect(await db.Empty.create({ id: 'a', total: 1 })).toEqual({ id: 'a', total: 1 });
    expect(db.Order.key({ userId: 'u', orderId: 'o' })).toEqual(marshall({ PK: 'USER#u', SK: 'ORDER#o' }));
  });

  test('keeps its text as text', async () => {
    const odd = ["'); throw 1; ('", '*/ `\u2028\\', 'constructor', 'a.b', '名'];
    const values = Object.fromEntries(odd.map((name) => [name, { M: { [name]: { S: name } } }]));
    const TableData = odd.map((name, at) => ({
      ...values,
      PK: { S: `${'ABCDE'[at]}#1` },
      SK: { S: 'X' },
      entityType: { S: name },
    }));
    const { db, tables } = await adopt(table('odd', { TableData }));
    expect(tables[0].entities).toHaveLength(odd.length);
    for (const { name } of tables[0].entities)
      expect(Object.values((await db[name].scan().all())[0])).toEqual(['1', ...odd.map((each) => ({ [each]: each }))]);
  });

  test.each([
    ['', 'it is empty'],
    ['{"DataModel": [', 'not valid JSON, at character 16'],
    ['[]', 'it has no DataModel'],
    [textOf(), 'it has no tables'],
    [textOf({ TableName: 'abc' }), 'DataModel[0].KeyAttributes'],
    [textOf(table('a b', {})), 'DataModel[0].TableName'],
    [textOf(table('abc', { KeyAttributes: keys('id:M') })), 'PartitionKey[0].AttributeType'],
    [textOf(table('abc', {}), table('abc', {})), 'two tables have one name'],
  ])('%j is refused with its cause', (text, cause) => {
    expect(() => parseWorkbench(text, 'model.json')).toThrow(cause);
  });

  test('that Keyweave wrote pulls back', async () => {
    const model = { table: shop('shop') };
    const session = sessionOf(generateClient(model).createDb(testEngine()));
    const { DataModel } = JSON.parse(
      JSON.stringify(workbenchModel(compile(model, undefined, './model').tables, session)),
    );
    const back = await adopt(...DataModel);
    expect(back.results).toMatchObject([{ imported: 2, failed: 0 }]);
    expect(keysOf(back)).toEqual({
      ShopCustomer: ['CUSTOMER#{customerId} PROFILE'],
      ShopOrder: ['CUSTOMER#{customerId} ORDER#{orderId}', 'CITY#{city} {orderId}'],
    });
  });
});

describe('a live table', () => {
  const schema = (...names) => names.map((AttributeName, at) => ({ AttributeName, KeyType: at ? 'RANGE' : 'HASH' }));
  async function created() {
    const engine = testEngine();
    await engine.send('CreateTable', {
      TableName: 'shop',
      BillingMode: 'PAY_PER_REQUEST',
      KeySchema: schema('pk', 'sk'),
      AttributeDefinitions: ['pk', 'sk', 'gsi1pk', 'gsi1sk'].map((AttributeName) => ({
        AttributeName,
        AttributeType: 'S',
      })),
      GlobalSecondaryIndexes: [
        { IndexName: 'gsi1', KeySchema: schema('gsi1pk', 'gsi1sk'), Projection: { ProjectionType: 'ALL' } },
      ],
      StreamSpecification: { StreamEnabled: true, StreamViewType: 'NEW_IMAGE' },
    });
    return engine;
  }

  test('that ElectroDB wrote is read and written by both', async () => {
    const engine = await created();
    const index = (prefix, pk, sk) => ({
      pk: { field: `${prefix}pk`, composite: pk },
      sk: { field: `${prefix}sk`, composite: sk },
    });
    const entity = (name, attributes, indexes) =>
      new Entity(
        { model: { service: 'Shop', entity: name, version: '1' }, attributes, indexes },
        { table: 'shop', client: documentClient(engine) },
      );
    const text = { type: 'string' };
    const customers = entity(
      'customer',
      { customerId: text, name: text },
      { main: { collection: 'account', ...index('', ['customerId'], []) } },
    );
    const orders = entity(
      'order',
      { customerId: text, orderId: text, status: text, rank: { type: 'number', padding: { length: 4, char: '0' } } },
      {
        main: { collection: 'account', ...index('', ['customerId'], ['orderId']) },
        byStatus: {
          index: 'gsi1',
          condition: ({ status }) => status === 'Open',
          ...index('gsi1', ['status'], ['rank', 'orderId']),
        },
      },
    );
    const [open, draft] = [
      { customerId: 'Ann', orderId: 'O-1', status: 'Open', rank: 7 },
      { customerId: 'Ann', orderId: 'O-2', status: 'Draft', rank: 1 },
    ];
    await customers.put({ customerId: 'Ann', name: 'Ann' }).go();
    await orders.put([open, draft]).go();
    const before = await storedItems(engine, 'shop', ['pk', 'sk']);

    const model = inferModel([await sampleTable(engine)]);
    expect(keysOf(model).Order).toEqual([
      '$shop#customerid_{customerId} $account#order_1#orderid_{orderId}',
      '$shop#status_{status} $order_1#rank_{rank}#orderid_{orderId}',
    ]);
    expect(model.source).toContain("stream: 'new'");
    const db = clientOf(model.source, engine);
    expect((await db.migrate({ verify: true })).tables[0].problems).toEqual([]);
    await db.push();
    expect(await storedItems(engine, 'shop', ['pk', 'sk'])).toEqual(before);
    expect(await db.CustomerCollection({ customerId: 'Ann' }).all()).toEqual({
      Customer: [{ customerId: 'Ann', name: 'Ann' }],
      Order: [open, draft],
    });
    const mine = await db.Order.create({ customerId: 'Bob', orderId: 'O-3', status: 'Open', rank: 12 });
    expect((await orders.query.byStatus({ status: 'Open' }).go()).data).toEqual([open, mine]);
    expect(await db.Order.byStatus({ status: 'Open' }).all()).toEqual([open, mine]);
  });

  const scaled = { MinCapacity: 2, MaxCapacity: 9, TargetValue: 60 };
  const provisioned = (units) => ({ ProvisionedThroughput: { ReadCapacityUnits: units, WriteCapacityUnits: units } });
  async function running(indexUnits = 3) {
    const engine = testEngine();
    const TableName = 'sessions';
    const KeySchema = [{ AttributeName: 'id', KeyType: 'HASH' }];
    await engine.send('CreateTable', {
      TableName,
      KeySchema,
      AttributeDefinitions: [{ AttributeName: 'id', AttributeType: 'S' }],
      GlobalSecondaryIndexes: [
        { IndexName: 'copy', KeySchema, Projection: { ProjectionType: 'ALL' }, ...provisioned(indexUnits) },
      ],
      Tags: [{ Key: 'team', Value: 'web' }],
      ...provisioned(3),
    });
    await engine.send('UpdateTimeToLive', {
      TableName,
      TimeToLiveSpecification: { Enabled: true, AttributeName: 'ends' },
    });
    await engine.send('UpdateContinuousBackups', {
      TableName,
      PointInTimeRecoverySpecification: { PointInTimeRecoveryEnabled: true, RecoveryPeriodInDays: 7 },
    });
    // DynamoDB never deletes by a time so far back, so 0 often means "never".
    await engine.send('PutItem', { TableName, Item: marshall({ id: 'a', ends: 0 }) });
    return engine;
  }

  test('keeps its billing, TTL, backups and tags', async () => {
    const engine = await running();
    for (const IndexName of [undefined, 'copy'])
      await engine.send('UpdateAutoScaling', { TableName: 'sessions', IndexName, Read: scaled });
    const sample = await sampleTable(engine);
    expect(sample.settings).toEqual({
      billing: { read: { min: 2, max: 9, target: 60 }, write: 3 },
      ttl: true,
      ttlAttribute: 'ends',
      backups: { days: 7 },
      tags: { team: 'web' },
    });
    const { source } = inferModel([sample]);
    const db = clientOf(source, engine);
    expect(await db.diff()).toEqual([]);
    expect(await db.Sessions.scan().all()).toEqual([{ id: 'a', ends: 0 }]);
    expect(() => clientOf(source.replace('ttl: true,', ''), engine)).toThrow("which DynamoDB's TTL reads");
  });

  test('can have its TTL attribute as the field that an entity expires by', async () => {
    const engine = await running();
    const sessions = defineTable('sessions', { pk: 'id', marker: false, ttlAttribute: 'ends' });
    sessions.entity('Login', {
      schema: z.object({ id: z.string(), ends: stored(z.date(), 'epochSeconds').optional() }),
      ttl: 'ends',
    });
    const db = generateClient({ sessions }).createDb(engine);
    await db.push();
    const login = await db.Login.put({ id: 'b' });
    const ends = new Date(4e12);
    await db.Login.update(login, { set: { ends } });
    expect(await db.Login.scan().all()).toEqual([{ id: 'b', ends }]);
    const { Item } = await engine.send('GetItem', { TableName: 'sessions', Key: marshall(login) });
    expect(Item).toEqual(marshall({ id: 'b', ends: 4e9 }));
  });

  test('names no billing that a push would change, and no setting that it may not read', async () => {
    expect((await sampleTable(await running(5))).settings).not.toHaveProperty('billing');
    const engine = await running();
    const refused = { DescribeAutoScaling: 'NotSupported', ListTagsOfResource: 'AccessDenied' };
    const likeAws = withHook(engine, ({ operation }, send) => {
      if (refused[operation]) throw new KeyweaveError(refused[operation], operation);
      return send();
    });
    expect((await sampleTable(likeAws)).settings).toEqual({ billing: { read: 3, write: 3 } });
    const GlobalSecondaryIndexUpdates = [{ Update: { IndexName: 'copy', ...provisioned(4) } }];
    await engine.send('UpdateTable', { TableName: 'sessions', ...provisioned(4), GlobalSecondaryIndexUpdates });
    const { settings, notes } = await sampleTable(likeAws);
    expect([settings, notes]).toEqual([
      {},
      [expect.stringContaining('auto scaled'), expect.stringContaining('credentials')],
    ]);
  });

  test('is sampled from all over, and only read', async () => {
    const engine = await created();
    const put = (pk, sk) => engine.send('PutItem', { TableName: 'shop', Item: marshall({ pk, sk }) });
    await Promise.all(
      Array.from({ length: 200 }, (_, at) => [put('LOG#1', `LINE#${at}`), put(`USER#${at % 40}`, 'PROFILE')]).flat(),
    );
    const [table] = inferModel([await sampleTable(engine, { items: 64 })]).tables;
    expect(table.entities.map(({ name }) => name)).toContain('User');
    expect(table).toMatchObject({ sampled: 64, complete: false });
    await expect(sampleTable(engine, { table: 'missing' })).rejects.toMatchObject({ code: 'TableNotFound' });
  });
});
