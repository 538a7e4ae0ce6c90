// Rules that AWS does not document, and that recordings of the service show.
import { describeOnServer } from '../support/postgres-server.ts';
import { createTable, definitions, index, invalid, N, S, useDatabase, where } from './fixtures.ts';

describeOnServer("DynamoDB's unwritten rules", () => {
  const db = useDatabase();
  const pk = S('a');
  const KeyConditions = { pk: { ComparisonOperator: 'EQ', AttributeValueList: [pk] } };
  const indexed = () => createTable(db.engine, { pk: 'S', g: 'S' }, { GlobalSecondaryIndexes: [index('gsi', ['g'])] });

  test('KeyConditions, alone of the legacy parameters, goes with a filter and a projection expression', async () => {
    const table = await createTable(db.engine, { pk: 'S', sk: 'N' });
    for (const n of [1, 2, 3]) await table.put({ pk, sk: N(n), n: N(n * 10) });
    const mixed = { KeyConditions, FilterExpression: 'n > :n', ExpressionAttributeValues: { ':n': N(10) } };
    expect(await table.all('Query', { ...mixed, ProjectionExpression: 'sk' })).toEqual([{ sk: N(2) }, { sk: N(3) }]);
    for (const more of [{ AttributesToGet: ['sk'] }, { KeyConditionExpression: 'pk = :n' }]) {
      await expect(table.send('Query', { ...mixed, ...more })).rejects.toMatchObject(invalid('both expression and'));
    }
  });

  test('a query of a table without a sort key has one page, but one of an index without a sort key has more', async () => {
    const table = await indexed();
    for (const name of 'ab') await table.put({ pk: S(name), g: pk });
    const page = await table.send('Query', { KeyConditions, Limit: 1 });
    expect(page).toEqual({ Items: [{ pk, g: pk }], Count: 1, ScannedCount: 1 });
    await expect(table.send('Query', { KeyConditions, ExclusiveStartKey: { pk } })).rejects.toMatchObject(
      invalid('ExclusiveStartKey'),
    );
    expect(await table.all('Query', { IndexName: 'gsi', Limit: 1, ...where('g = :g', { g: pk }) })).toHaveLength(2);
  });

  test.each([
    ['GetItem', { Key: { pk }, ProjectionExpression: 'pk.x' }, ': Key: pk'],
    ['Query', { KeyConditions, FilterExpression: 'attribute_exists(g[0])' }, 'IndexKey: g'],
    ['Scan', { ProjectionExpression: 'm.x, g.x' }, 'IndexKey: g'],
  ])('%s may not look inside a key attribute', async (operation, input, reason) => {
    await expect((await indexed()).send(operation, input)).rejects.toMatchObject(invalid(reason));
  });

  test('UPDATED_NEW shows the element that took the place of a removed one', async () => {
    const table = await indexed();
    await table.put({ pk, l: { L: [N(1), N(2), N(3)] }, old: N(0) });
    const update = { Key: { pk }, UpdateExpression: 'REMOVE l[1], #old', ExpressionAttributeNames: { '#old': 'old' } };
    const { Attributes } = await table.send('UpdateItem', { ...update, ReturnValues: 'UPDATED_NEW' });
    expect(Attributes).toEqual({ l: { L: [N(3)] } });
  });

  test('a transaction blames only the first key that does not fit', async () => {
    const { name: TableName } = await indexed();
    const TransactItems = [pk, N(1), N(2)].map((key) => ({ Put: { TableName, Item: { pk: key } } }));
    const error = await db.engine.send('TransactWriteItems', { TransactItems }).catch((thrown) => thrown);
    expect(error.details.CancellationReasons.map(({ Code }) => Code)).toEqual(['None', 'ValidationError', 'None']);
  });

  const Create = index('again', ['g']);
  const AttributeDefinitions = definitions({ g: 'S' });
  test.each([
    [{ GlobalSecondaryIndexUpdates: [{ Create }] }, 'not defined in AttributeDefinitions'],
    [{ AttributeDefinitions, GlobalSecondaryIndexUpdates: [{ Create, Delete: { IndexName: 'gsi' } }] }, 'Only one of'],
    [
      { AttributeDefinitions, GlobalSecondaryIndexUpdates: [{ Create: index('again', ['g'], 'INCLUDE', ['x', 'x']) }] },
      'Duplicate element in NonKeyAttributes: x',
    ],
    [{ ProvisionedThroughput: { ReadCapacityUnits: 1e12 + 1, WriteCapacityUnits: 1 } }, 'less than or equal to'],
  ])('UpdateTable refuses %j', async (input, reason) => {
    await expect((await indexed()).send('UpdateTable', input)).rejects.toMatchObject(invalid(reason));
  });

  test('a contradicting definition of a key that the new index does not use is passed over', async () => {
    const { TableDescription } = await (await indexed()).addIndex(index('byN', ['n']), { pk: 'N', n: 'N' });
    expect(TableDescription.AttributeDefinitions).toEqual(definitions({ pk: 'S', g: 'S', n: 'N' }));
  });

  test('a table is on demand since its creation, and is described without its keys as it goes', async () => {
    const table = await indexed();
    const { Table } = await table.send('DescribeTable');
    expect(Table.BillingModeSummary.LastUpdateToPayPerRequestDateTime).toEqual(Table.CreationDateTime);
    const { KeySchema, AttributeDefinitions, GlobalSecondaryIndexes, CreationDateTime, ...rest } = Table;
    expect(await table.send('DeleteTable')).toEqual({ TableDescription: { ...rest, TableStatus: 'DELETING' } });
  });
});
