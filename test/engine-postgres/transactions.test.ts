import { postgres } from 'keyweave/postgres';
import { describeOnServer } from '../support/postgres-server.ts';
import { createTable, index, invalid, N, S, sized, sql, times, until, useDatabase } from './fixtures.ts';

const key = (text) => ({ pk: S(text) });
const add = (TableName, Key, amount = 1) => ({
  Update: { TableName, Key, UpdateExpression: 'ADD n :n', ExpressionAttributeValues: { ':n': N(amount) } },
});
const reasonsOf = (reply) =>
  reply.then(
    () => 'committed',
    (error) => error.details.CancellationReasons,
  );

describeOnServer('transactions', () => {
  const db = useDatabase();
  const transact = (TransactItems, input, engine = db.engine) =>
    engine.send('TransactWriteItems', { TransactItems, ...input });
  afterEach(() => jest.restoreAllMocks());

  test('every kind of action commits, across tables, and is read back in the order asked', async () => {
    const [a, b] = await times(2, () => createTable(db.engine));
    await Promise.all([a.put(key('gone')), b.put(key('kept'))]);
    await transact([
      { Put: { TableName: a.name, Item: key('new') } },
      { Delete: { TableName: a.name, Key: key('gone') } },
      add(b.name, key('new')),
      { ConditionCheck: { TableName: b.name, Key: key('kept'), ConditionExpression: 'attribute_exists(pk)' } },
    ]);
    const get = ({ name }, text) => ({ Get: { TableName: name, Key: key(text) } });
    const TransactItems = [get(b, 'new'), get(a, 'gone'), get(a, 'new'), get(b, 'kept')];
    expect(await db.other.send('TransactGetItems', { TransactItems })).toEqual({
      Responses: [{ Item: { ...key('new'), n: N(1) } }, {}, { Item: key('new') }, { Item: key('kept') }],
    });
  });

  test('a cancellation gives a reason for each action, and writes nothing', async () => {
    const table = await createTable(db.engine);
    const text = { ...key('text'), n: S('x') };
    await Promise.all([table.put(text), table.put(key('taken'))]);
    const create = { ConditionExpression: 'attribute_not_exists(pk)', ReturnValuesOnConditionCheckFailure: 'ALL_OLD' };
    const reply = transact([
      add(table.name, key('fine')),
      { Put: { TableName: table.name, Item: key('taken'), ...create } },
      add(table.name, key('text')),
    ]);
    expect(await reasonsOf(reply)).toEqual([
      { Code: 'None' },
      { Code: 'ConditionalCheckFailed', Message: 'The conditional request failed', Item: key('taken') },
      { Code: 'ValidationError', Message: expect.stringContaining('incorrect data type') },
    ]);
    expect(await table.all('Scan')).toHaveLength(2);
  });

  test('a key of the wrong type cancels, but not for an index that another engine has dropped', async () => {
    const table = await createTable(db.engine, { pk: 'S', n: 'N' }, { GlobalSecondaryIndexes: [index('gsi', ['n'])] });
    const actions = [{ Put: { TableName: table.name, Item: { ...key('a'), n: S('x') } } }];
    expect(await reasonsOf(transact(actions, {}, db.other))).toMatchObject([{ Code: 'ValidationError' }]);
    await table.send('UpdateTable', { GlobalSecondaryIndexUpdates: [{ Delete: { IndexName: 'gsi' } }] });
    expect(await reasonsOf(transact(actions, {}, db.other))).toBe('committed');
  });

  test('faults that show in the request make it invalid', async () => {
    const { name: TableName } = await createTable(db.engine);
    const put = (n) => ({ Put: { TableName, Item: sized(400_000, key(`${n}`)) } });
    const cases = [
      [[], 'greater than or equal to 1'],
      [await times(101, (n) => add(TableName, key(`${n}`))), 'less than or equal to 100'],
      [[put(1), add(TableName, key('1'))], 'multiple operations on one item'],
      [await times(11, put), '4 MB'],
      [[{ ...put(1), ...add(TableName, key('2')) }], 'only contain one'],
      [[{ Update: { TableName, Key: key('a') } }], 'updateExpression'],
      [[{}], 'should contain'],
      [[put(1), add('bad name', key('a'))], 'transactItems.2.member.update.tableName'],
      [[add(TableName, key(''))], 'empty string'],
    ];
    for (const [actions, message] of cases) await expect(transact(actions)).rejects.toMatchObject(invalid(message));
  });

  describe('with a token', () => {
    test('apply once, however many engines repeat them, in any order of members', async () => {
      const table = await createTable(db.engine);
      const { Update } = add(table.name, key('a'));
      const token = { ClientRequestToken: 'once' };
      await times(10, (n) => transact([{ Update }], token, n % 2 ? db.engine : db.other));
      const restarted = postgres({ url: db.url });
      await transact([{ Update: Object.fromEntries(Object.entries(Update).reverse()) }], token, restarted);
      await restarted.close();
      await expect(transact([add(table.name, key('a'), 2)], token)).rejects.toMatchObject({
        name: 'IdempotentParameterMismatchException',
      });
      expect(await table.get(key('a'))).toMatchObject({ n: N(1) });
    });

    test('can be tried again after a cancellation', async () => {
      const table = await createTable(db.engine);
      const actions = [
        { Update: { ...add(table.name, key('a')).Update, ConditionExpression: 'attribute_exists(pk)' } },
      ];
      expect(await reasonsOf(transact(actions, { ClientRequestToken: 'again' }))).toHaveLength(1);
      await table.put(key('a'));
      await transact(actions, { ClientRequestToken: 'again' });
      expect(await table.get(key('a'))).toMatchObject({ n: N(1) });
    });

    test('are forgotten after ten minutes, and their rows deleted', async () => {
      const table = await createTable(db.engine);
      const send = (token) => transact([add(table.name, key('a'))], { ClientRequestToken: token });
      await times(2100, (n) => send(`old${n}`));
      jest.spyOn(Date, 'now').mockImplementation(() => Date.parse(new Date().toISOString()) + 601_000);
      await send('old0');
      await until(async () => (await sql(db.url, 'select from keyweave.items where keyspace = 0')).length === 1);
      await send('old0');
      expect(await table.get(key('a'))).toMatchObject({ n: N(2101) });
    });
  });
});

describeOnServer('batches', () => {
  const db = useDatabase();
  const put = (Item) => ({ PutRequest: { Item } });

  test('write and read several tables, by name or ARN', async () => {
    const [a, b] = await times(2, () => createTable(db.engine));
    const arn = (await b.send('DescribeTable')).Table.TableArn;
    await a.put(key('gone'));
    const RequestItems = {
      [a.name]: [put(key('1')), { DeleteRequest: { Key: key('gone') } }],
      [arn]: [put({ ...key('1'), n: N(1) })],
    };
    expect(await db.engine.send('BatchWriteItem', { RequestItems })).toEqual({ UnprocessedItems: {} });
    const reply = await db.other.send('BatchGetItem', {
      RequestItems: {
        [a.name]: { Keys: [key('gone'), key('1')] },
        [arn]: { Keys: [key('1')], ProjectionExpression: 'n' },
      },
    });
    expect(reply).toEqual({ Responses: { [a.name]: [key('1')], [arn]: [{ n: N(1) }] }, UnprocessedKeys: {} });
  });

  test('one bad entry refuses the whole batch', async () => {
    const [a, b] = await times(2, () => createTable(db.engine));
    const cases = [
      [[put(key('1')), put(key('1'))], 'duplicates'],
      [[put({ pk: N(1) })], 'does not match the schema'],
      [[put(sized(409_601, key('1')))], 'Item size'],
      [[{}], 'exactly one'],
      [await times(25, (n) => put(key(`${n}`))), 'Too many items'],
    ];
    for (const [requests, message] of cases) {
      const RequestItems = { [a.name]: [put(key('fine'))], [b.name]: requests };
      await expect(db.engine.send('BatchWriteItem', { RequestItems })).rejects.toMatchObject(invalid(message));
    }
    expect(await a.all('Scan')).toEqual([]);
  });

  test('keys past 16 MB are handed back, ready to send', async () => {
    const table = await createTable(db.engine);
    const Keys = await times(42, (n) => key(`${n}`));
    await Promise.all(Keys.map((each) => table.put(sized(409_600, each))));
    const asked = { Keys, ProjectionExpression: 'pk' };
    expect(await db.engine.send('BatchGetItem', { RequestItems: { [table.name]: asked } })).toEqual({
      Responses: { [table.name]: Keys.slice(0, 40) },
      UnprocessedKeys: { [table.name]: { ...asked, Keys: Keys.slice(40) } },
    });
  });
});
