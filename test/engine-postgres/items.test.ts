import { randomBytes } from 'node:crypto';
import { describeOnServer } from '../support/postgres-server.ts';
import { B, createTable, index, invalid, N, refusal, S, sized, useDatabase, where } from './fixtures.ts';

describeOnServer('items', () => {
  const db = useDatabase();
  const key = { pk: S('a') };

  test('every type comes back, with numbers in canonical form', async () => {
    const table = await createTable(db.engine);
    const item = JSON.parse('{"__proto__":{"S":"data"},"constructor":{"NULL":true}}');
    Object.assign(item, key, { list: { L: [B([0, 255]), { BOOL: false }, { M: { text: S('\0,\n"é😀') } }] } });
    await table.put({ ...item, n: N('01.50') });
    expect(JSON.stringify(await table.get(key))).toBe(JSON.stringify({ ...item, n: N('1.5') }));
  });

  test('keys may hold U+0000, and be as long as DynamoDB allows', async () => {
    const table = await createTable(
      db.engine,
      { pk: 'B', sk: 'B', g: 'S' },
      { GlobalSecondaryIndexes: [index('gsi', ['g', 'sk'])] },
    );
    const awkward = randomBytes(1024).map((byte) => [0, 1, 254, 255][byte % 4]);
    for (const sort of [randomBytes(1024), awkward]) {
      const long = { pk: B(randomBytes(2048)), sk: B(sort) };
      await table.put({ ...long, g: S('a\0b') });
      expect(await table.get(long)).toEqual({ ...long, g: S('a\0b') });
    }
    expect(await table.all('Query', { IndexName: 'gsi', ...where('g = :g', { g: S('a\0b') }) })).toHaveLength(2);
    await expect(table.put({ pk: B(randomBytes(2049)), sk: B([1]) })).rejects.toMatchObject(invalid('2048'));
    await expect(table.put({ pk: B([1]), sk: B(randomBytes(1025)) })).rejects.toMatchObject(invalid('1024'));
  });

  test('equal numbers are one key', async () => {
    const table = await createTable(db.engine, { pk: 'N', sk: 'N' });
    await table.put({ pk: N('1e2'), sk: N('-0') });
    expect(await table.get({ pk: N('100.0'), sk: N(0) })).toEqual({ pk: N(100), sk: N(0) });
  });

  test('writes return what was asked for', async () => {
    const table = await createTable(db.engine);
    const before = { ...key, a: N(1), b: N(2), c: N(3) };
    const after = { ...key, a: N(9), c: N(3) };
    const expected = {
      ALL_OLD: before,
      ALL_NEW: after,
      UPDATED_OLD: { a: N(1), b: N(2) },
      UPDATED_NEW: { a: N(9) },
      NONE: undefined,
    };
    for (const [ReturnValues, Attributes] of Object.entries(expected)) {
      await table.put(before);
      const update = { UpdateExpression: 'SET a = :a REMOVE b', ExpressionAttributeValues: { ':a': N(9) } };
      expect(await table.send('UpdateItem', { Key: key, ...update, ReturnValues })).toEqual({ Attributes });
    }
    expect(await table.put(before, { ReturnValues: 'ALL_OLD' })).toEqual({ Attributes: after });
    expect(await table.send('DeleteItem', { Key: key, ReturnValues: 'ALL_OLD' })).toEqual({ Attributes: before });
    expect(await table.send('GetItem', { Key: key })).toEqual({});
  });

  test('a failed condition changes nothing, and can show the item', async () => {
    const table = await createTable(db.engine);
    await table.put({ ...key, n: N(1) });
    const create = (input) =>
      table.put(key, { ConditionExpression: 'attribute_not_exists(pk)', ...input }).catch((error) => error);
    expect((await create()).details).toEqual({});
    expect(await create({ ReturnValuesOnConditionCheckFailure: 'ALL_OLD' })).toMatchObject({
      name: 'ConditionalCheckFailedException',
      details: { Item: { ...key, n: N(1) } },
    });
    expect(await table.get(key)).toEqual({ ...key, n: N(1) });
  });

  test('an item may have 409,600 bytes and no more', async () => {
    const table = await createTable(db.engine);
    await table.put(sized(409_600, key));
    await expect(table.put(sized(409_601, key))).rejects.toMatchObject(invalid('Item size has exceeded'));
    await expect(table.add(key)).rejects.toMatchObject(invalid('Item size to update has exceeded'));
  });

  test.each([
    ['PutItem', { Item: {} }, invalid('Missing the key pk')],
    ['PutItem', { Item: { pk: N(1) } }, invalid('Type mismatch for key pk')],
    ['PutItem', { Item: { pk: S('') } }, invalid('empty string')],
    ['PutItem', { Item: { pk: S('\ud800') } }, invalid('lone surrogate')],
    ['PutItem', { Item: { ...key, n: { NULL: true } } }, invalid('Type mismatch for Index Key n')],
    ['PutItem', { Item: key, ReturnValues: 'ALL_NEW' }, invalid('ALL_OLD or NONE')],
    ['PutItem', { Item: key, ReturnValues: 'x', ReturnConsumedCapacity: 'y' }, invalid('2 validation errors')],
    ['PutItem', { Item: key, Expected: { n: {} } }, invalid('Value must be provided')],
    ['PutItem', { Item: [] }, refusal('SerializationException', 'item')],
    ['GetItem', { Key: { ...key, extra: N(1) } }, invalid('does not match the schema')],
    ['GetItem', { Key: key, TableName: 'absent' }, refusal('ResourceNotFoundException', 'not found')],
    ['GetItem', { Key: key, TableName: null }, invalid('must not be null')],
    ['UpdateItem', { Key: key, UpdateExpression: 'REMOVE pk' }, invalid('part of the key')],
    ['UpdateItem', { Key: key, UpdateExpression: 'SET n = pk' }, invalid('')],
    ['SearchVectors', {}, refusal('UnknownOperationException', 'SearchVectors')],
    ['constructor', {}, refusal('UnknownOperationException', 'constructor')],
  ])('%s refuses %j', async (operation, input, error) => {
    const table = await createTable(db.engine, { pk: 'S', n: 'N' }, { GlobalSecondaryIndexes: [index('gsi', ['n'])] });
    await expect(table.send(operation, input)).rejects.toMatchObject(error);
    expect(await table.all('Scan')).toEqual([]);
  });
});
