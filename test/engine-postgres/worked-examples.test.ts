import { describeOnServer } from '../support/postgres-server.ts';
import { createTable, index, invalid, N, S, sized, times, useDatabase } from './fixtures.ts';

const key = (text) => ({ pk: S(text) });
const set = (TableName, Key, name, text) => ({
  Update: { TableName, Key, UpdateExpression: `SET ${name} = :v`, ExpressionAttributeValues: { ':v': S(text) } },
});

describeOnServer('the capacity of batches and transactions', () => {
  const db = useDatabase();
  const cost = async (operation, input, ReturnConsumedCapacity = 'TOTAL') =>
    (await db.engine.send(operation, { ...input, ReturnConsumedCapacity })).ConsumedCapacity;
  const holding = async (...sizes) => {
    const table = await createTable(db.engine);
    await Promise.all(sizes.map((bytes, n) => table.put(sized(bytes, key(`${n}`)))));
    return table.name;
  };

  test('a batch rounds each item alone, and reports each table', async () => {
    const [few, many] = [await holding(1000, 5000), await holding(...Array(100).fill(200))];
    const Keys = await times(100, (n) => key(`${n}`));
    const RequestItems = { [few]: { Keys: Keys.slice(0, 3), ConsistentRead: true }, [many]: { Keys: [key('0')] } };
    expect(await cost('BatchGetItem', { RequestItems })).toEqual([
      { TableName: few, CapacityUnits: 4 },
      { TableName: many, CapacityUnits: 0.5 },
    ]);
    expect(await cost('BatchGetItem', { RequestItems: { [many]: { Keys } } })).toMatchObject([{ CapacityUnits: 50 }]);
    const puts = [100, 1100, 2100].map((bytes) => ({ PutRequest: { Item: sized(bytes, key(`${bytes}`)) } }));
    expect(await cost('BatchWriteItem', { RequestItems: { [few]: puts } })).toMatchObject([{ CapacityUnits: 6 }]);
  });

  test.each([
    ['0', 4],
    ['missing', 2],
  ])('a transactional get of item %s costs %s', async (name, units) => {
    const TableName = await holding(4097);
    const TransactItems = [{ Get: { TableName, Key: key(name), ProjectionExpression: 'pk' } }];
    expect(await cost('TransactGetItems', { TransactItems })).toEqual([
      { TableName, CapacityUnits: units, ReadCapacityUnits: units },
    ]);
  });

  test('a transaction of two small puts costs 4', async () => {
    const TableName = await holding();
    const TransactItems = ['a', 'b'].map((name) => ({ Put: { TableName, Item: key(name) } }));
    expect(await cost('TransactWriteItems', { TransactItems })).toMatchObject([{ CapacityUnits: 4 }]);
  });

  test('a transaction pays twice for each action, and its replay as a read', async () => {
    const TableName = await holding(1500, 3000);
    const request = {
      ClientRequestToken: 'priced',
      TransactItems: [
        { Put: { TableName, Item: sized(500, key('new')) } },
        set(TableName, key('0'), 'a', 'b'),
        { ConditionCheck: { TableName, Key: key('1'), ConditionExpression: 'attribute_exists(pk)' } },
      ],
    };
    expect(await cost('TransactWriteItems', request)).toEqual([
      { TableName, CapacityUnits: 12, WriteCapacityUnits: 12 },
    ]);
    expect(await cost('TransactWriteItems', request)).toEqual([{ TableName, CapacityUnits: 6, ReadCapacityUnits: 6 }]);
  });

  test('a transaction pays once for its indexes', async () => {
    const table = await createTable(db.engine, { pk: 'S', g: 'S' }, { GlobalSecondaryIndexes: [index('gsi', ['g'])] });
    await table.put(sized(1500, { ...key('a'), g: S('g') }));
    const TransactItems = [set(table.name, key('a'), 'g', 'h')];
    expect(await cost('TransactWriteItems', { TransactItems }, 'INDEXES')).toMatchObject([
      { CapacityUnits: 8, Table: { CapacityUnits: 4 }, GlobalSecondaryIndexes: { gsi: { CapacityUnits: 4 } } },
    ]);
  });

  test('ten items of 2,560 bytes cost 30 to write, 10 to read strongly and 5 eventually', async () => {
    const name = await holding();
    const Keys = await times(10, (n) => key(`${n}`));
    const units = async (operation, asked) =>
      (await cost(operation, { RequestItems: { [name]: asked } }))[0].CapacityUnits;
    expect(
      await units(
        'BatchWriteItem',
        Keys.map((each) => ({ PutRequest: { Item: sized(2560, each) } })),
      ),
    ).toBe(30);
    expect(await units('BatchGetItem', { Keys, ConsistentRead: true })).toBe(10);
    expect(await units('BatchGetItem', { Keys })).toBe(5);
  });

  test('a scan page of 1 MB costs 128', async () => {
    expect(await cost('Scan', { TableName: await holding(...Array(5).fill(262_144)) })).toMatchObject({
      CapacityUnits: 128,
    });
  });
});

describeOnServer('cases that other engines get wrong', () => {
  const db = useDatabase();
  const Key = key('a');

  test('two keys whose short hashes collide both have their index entry', async () => {
    const table = await createTable(db.engine, { pk: 'S', g: 'S' }, { GlobalSecondaryIndexes: [index('gsi', ['g'])] });
    await Promise.all(['user350', 'user6022'].map((name) => table.put({ ...key(name), g: S('g') })));
    expect(await table.all('Scan', { IndexName: 'gsi' })).toHaveLength(2);
  });

  test('an update reads the old item, and its arithmetic is decimal', async () => {
    const table = await createTable(db.engine);
    await table.put({ ...Key, a: S('old'), n: N('100000000000000000000.00000001') });
    const ExpressionAttributeValues = { ':new': S('new'), ':one': N(1) };
    await table.send('UpdateItem', {
      Key,
      UpdateExpression: 'SET a = :new, b = a, n = n - :one',
      ExpressionAttributeValues,
    });
    expect(await table.get(Key)).toMatchObject({ b: S('old'), n: N('99999999999999999999.00000001') });
  });

  test('reversed bounds and a repeated set member are invalid', async () => {
    const table = await createTable(db.engine);
    const between = {
      ConditionExpression: 'n BETWEEN :a AND :b',
      ExpressionAttributeValues: { ':a': N(5), ':b': N(4) },
    };
    await expect(table.put(Key, between)).rejects.toMatchObject(invalid('BETWEEN'));
    await expect(table.put({ ...Key, n: { NS: ['1', '1'] } })).rejects.toMatchObject(invalid('duplicates'));
  });

  test('a transactional update that creates an item is an INSERT in the stream', async () => {
    const StreamSpecification = { StreamEnabled: true, StreamViewType: 'KEYS_ONLY' };
    const table = await createTable(db.engine, undefined, { StreamSpecification });
    await db.engine.send('TransactWriteItems', { TransactItems: [set(table.name, Key, 'a', 'b')] });
    const StreamArn = (await table.send('DescribeTable')).Table.LatestStreamArn;
    const records = [];
    for (const { ShardId } of (await db.engine.send('DescribeStream', { StreamArn })).StreamDescription.Shards) {
      const start = await db.engine.send('GetShardIterator', { StreamArn, ShardId, ShardIteratorType: 'TRIM_HORIZON' });
      records.push(...(await db.engine.send('GetRecords', start)).Records);
    }
    expect(records).toMatchObject([{ eventName: 'INSERT' }]);
  });
});
