import { describeOnServer } from '../support/postgres-server.ts';
import { createTable, index, S, sized, times, useDatabase, where } from './fixtures.ts';

describeOnServer('consumed capacity', () => {
  const db = useDatabase();
  const key = { pk: S('a') };
  const cost = async (table, operation, input) =>
    (await table.send(operation, { ...input, ReturnConsumedCapacity: 'INDEXES' })).ConsumedCapacity;
  const units = async (...request) => (await cost(...request)).CapacityUnits;
  const set = (Key, name, value) => ({
    Key,
    UpdateExpression: `SET ${name} = :v`,
    ExpressionAttributeValues: { ':v': S(value) },
  });

  test.each([
    [4096, 1],
    [4097, 2],
    [undefined, 1],
  ])('getting %s bytes costs %s, or half eventually, whatever is projected', async (bytes, strong) => {
    const table = await createTable(db.engine);
    if (bytes) await table.put(sized(bytes, key));
    expect(await units(table, 'GetItem', { Key: key, ConsistentRead: true })).toBe(strong);
    expect(await units(table, 'GetItem', { Key: key, ProjectionExpression: 'pk' })).toBe(strong / 2);
  });

  test('a query pays for the sum of what it read, before the filter', async () => {
    const table = await createTable(db.engine, { pk: 'S', sk: 'S' });
    await times(100, (n) => table.put(sized(200, { pk: S('small'), sk: S(`${n}`) })));
    await times(50, (n) => table.put(sized(1000, { pk: S('large'), sk: S(`${n}`) })));
    const query = (pk, input) => units(table, 'Query', { ...where('pk = :p', { p: S(pk) }), ...input });
    expect(await query('small')).toBe(2.5);
    expect(await query('large', { ConsistentRead: true, FilterExpression: 'attribute_exists(absent)' })).toBe(13);
    expect(await query('none')).toBe(0.5);
  });

  test('an index read pays for entries, and for each item that it fetches', async () => {
    const table = await createTable(
      db.engine,
      { pk: 'S', sk: 'S', k: 'S' },
      {
        GlobalSecondaryIndexes: [index('gsi', ['k'], 'KEYS_ONLY')],
        LocalSecondaryIndexes: [index('lsi', ['pk', 'k'], 'KEYS_ONLY')],
      },
    );
    const k = S('k'.repeat(490));
    await times(30, (n) => table.put(sized(5000, { pk: S(n < 3 ? 'few' : 'all'), sk: S(`${10 + n}`), k })));
    expect(await cost(table, 'Query', { IndexName: 'gsi', ...where('k = :k', { k }) })).toEqual({
      TableName: table.name,
      CapacityUnits: 2,
      Table: { CapacityUnits: 0 },
      GlobalSecondaryIndexes: { gsi: { CapacityUnits: 2 } },
    });
    const fetching = {
      IndexName: 'lsi',
      Select: 'ALL_ATTRIBUTES',
      ConsistentRead: true,
      ...where('pk = :p', { p: S('few') }),
    };
    expect(await units(table, 'Query', fetching)).toBe(7);
  });

  test('a write pays for the larger of the item before and after', async () => {
    const table = await createTable(db.engine);
    const put = (bytes) => units(table, 'PutItem', { Item: sized(bytes, key) });
    const remove = () => units(table, 'DeleteItem', { Key: key });
    expect([await put(1024), await put(1025), await put(3000), await put(100), await put(2049)]).toEqual([
      1, 2, 3, 3, 3,
    ]);
    expect([await remove(), await remove(), await put(20_000)]).toEqual([3, 1, 20]);
    expect(await units(table, 'UpdateItem', set(key, 'a', 'b'))).toBe(20);
    expect(await put(409_600)).toBe(400);
  });

  test('each index pays for what changed in it', async () => {
    const table = await createTable(
      db.engine,
      { pk: 'S', g: 'S', h: 'S', absent: 'S' },
      {
        GlobalSecondaryIndexes: [index('all', ['g']), index('keys', ['h'], 'KEYS_ONLY'), index('sparse', ['absent'])],
      },
    );
    expect(await units(table, 'PutItem', { Item: sized(2500, { pk: S('b'), g: S('g') }) })).toBe(6);
    expect(await cost(table, 'PutItem', { Item: sized(2500, { pk: S('c'), g: S('g'), h: S('h') }) })).toEqual({
      TableName: table.name,
      CapacityUnits: 7,
      Table: { CapacityUnits: 3 },
      GlobalSecondaryIndexes: { all: { CapacityUnits: 3 }, keys: { CapacityUnits: 1 } },
    });
    await table.put(sized(1500, { ...key, g: S('g'), h: S('h') }));
    expect(await units(table, 'UpdateItem', set(key, 'g', 'x'))).toBe(6);
    expect(await units(table, 'UpdateItem', set(key, 'g', 'x'))).toBe(2);
    expect(await units(table, 'UpdateItem', set(key, 'a', 'x'))).toBe(4);
  });

  test('leaving a local index pays for the old entry', async () => {
    const table = await createTable(
      db.engine,
      { pk: 'S', sk: 'S', k: 'S' },
      { LocalSecondaryIndexes: [index('lsi', ['pk', 'k'])] },
    );
    const Key = { ...key, sk: S('s') };
    await table.put(sized(1030, { ...Key, k: S('k'.repeat(19)) }));
    expect(await cost(table, 'UpdateItem', { Key, UpdateExpression: 'REMOVE k' })).toMatchObject({
      CapacityUnits: 4,
      LocalSecondaryIndexes: { lsi: { CapacityUnits: 2 } },
    });
  });
});
