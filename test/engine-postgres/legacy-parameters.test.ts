import { describeOnServer } from '../support/postgres-server.ts';
import { createTable, N, S, useDatabase } from './fixtures.ts';

const is = (ComparisonOperator, ...AttributeValueList) => ({ ComparisonOperator, AttributeValueList });

describeOnServer('the legacy parameters', () => {
  const database = useDatabase();
  let table: Awaited<ReturnType<typeof createTable>>;

  beforeAll(async () => {
    table = await createTable(database.engine, { pk: 'S', sk: 'N' });
    await table.put({ pk: S('a'), sk: N(1), 'v.w': S('apple') });
    await table.put({ pk: S('a'), sk: N(2), 'v.w': S('pear') });
    await table.put({ pk: S('a'), sk: N(3) });
  });

  test.each([
    [is('EQ', S('pear')), [2]],
    [is('NE', S('pear')), [1, 3]],
    [is('LT', S('pear')), [1]],
    [is('LE', S('pear')), [1, 2]],
    [is('GT', S('apple')), [2]],
    [is('GE', S('apple')), [1, 2]],
    [is('IN', S('fig'), S('apple')), [1]],
    [is('BETWEEN', S('b'), S('q')), [2]],
    [is('NULL'), [3]],
    [is('NOT_NULL'), [1, 2]],
    [is('CONTAINS', S('pp')), [1]],
    [is('NOT_CONTAINS', S('pp')), [2]],
    [is('BEGINS_WITH', S('pe')), [2]],
  ])('%j keeps %j', async (comparison, kept) => {
    const input = {
      KeyConditions: { pk: is('EQ', S('a')) },
      QueryFilter: { 'v.w': comparison },
      AttributesToGet: ['sk'],
    };
    expect((await table.send('Query', input)).Items).toEqual(kept.map((sk) => ({ sk: N(sk) })));
  });

  test('AttributeUpdates apply where Expected holds', async () => {
    const Key = { pk: S('b'), sk: N(1) };
    await table.put({ ...Key, l: { L: [N(1)] }, s: { SS: ['x', 'y'] }, old: N(0) });
    const update = {
      Key,
      Expected: { old: { Value: N(0) }, n: { Exists: false } },
      AttributeUpdates: {
        l: { Action: 'ADD', Value: { L: [N(2)] } },
        n: { Action: 'ADD', Value: N(5) },
        s: { Action: 'DELETE', Value: { SS: ['x'] } },
        old: { Action: 'DELETE' },
        constructor: { Value: S('new') },
      },
    };
    await table.send('UpdateItem', update);
    const after = { ...Key, l: { L: [N(1), N(2)] }, n: N(5), s: { SS: ['y'] }, constructor: S('new') };
    expect(await table.get(Key)).toEqual(after);
    await expect(table.send('UpdateItem', update)).rejects.toMatchObject({ name: 'ConditionalCheckFailedException' });
    await table.send('DeleteItem', { Key, Expected: { n: is('NULL'), s: is('NOT_NULL') }, ConditionalOperator: 'OR' });
    expect(await table.get(Key)).toBeUndefined();
  });

  test.each([
    ['Scan', { ScanFilter: { v: is('EQ') } }, 'Invalid number of argument(s)'],
    ['Scan', { ScanFilter: { v: is('BEGINS_WITH', N(1)) } }, 'not valid for N'],
    ['Scan', { ScanFilter: { v: is('BETWEEN', N(2), N(1)) } }, 'upper bound'],
    ['Scan', { ScanFilter: { v: is('constructor') } }, 'enum value set'],
    ['Scan', { ScanFilter: { v: is('NULL') }, ProjectionExpression: 'v' }, 'both expression and non-expression'],
    ['Scan', { AttributesToGet: ['v'], ExpressionAttributeNames: { '#v': 'v' } }, 'only be specified when using'],
    ['Scan', { AttributesToGet: ['v', 'v'] }, 'Duplicate value'],
    ['Query', { KeyConditions: { pk: is('NE', S('a')) } }, 'not an indexable operation'],
    ['PutItem', { Item: {}, Expected: { v: { Exists: true } } }, 'Value must be provided'],
    [
      'UpdateItem',
      { Key: {}, AttributeUpdates: { v: { Action: 'ADD', Value: S('x') } } },
      'not supported for the type S',
    ],
  ])('%s refuses %j', (operation, input, reason) => expect(table.send(operation, input)).rejects.toThrow(reason));
});
