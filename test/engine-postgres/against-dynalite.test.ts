import { once } from 'node:events';
import fc from 'fast-check';
import { aws } from 'keyweave/aws';
import { describeOnServer } from '../support/postgres-server.ts';
import { B, definitions, index, keySchema, N, S, until, useDatabase } from './fixtures.ts';

const TableName = 'compared';
const pk = fc.constantFrom('a', 'b', 'é').map(S);
const number = fc.constantFrom('-10', '-0.5', '0', '2', '10', '1e2').map(N);
const text = fc.constantFrom('x', 'xy', 'Z', 'y').map(S);
const value = fc.oneof(
  number,
  text,
  fc.constantFrom(
    { BOOL: true },
    { NULL: true },
    B([0, 255]),
    { L: [N(1), S('x')] },
    { M: { k: N(1) } },
    { SS: ['x'] },
  ),
);
const Key = fc.record({ pk, sk: number });
const Item = fc.record({ pk, sk: number, g: text, a: value, b: value }, { requiredKeys: ['pk', 'sk'] });

const expression = (member, forms) =>
  fc.oneof(...forms.map(([source, operand]) => operand.map((each) => ({ [member]: source, values: each }))));
const none = fc.constant({});
const test1 = (operand) => fc.record({ ':t': operand });
const scalar = fc.oneof(number, text);
const conditions = (member) =>
  fc.oneof(
    none,
    expression(member, [
      ['attribute_exists(a)', none],
      ['attribute_not_exists(b) OR a = :t', test1(scalar)],
      ['a <> :t', test1(scalar)],
      ['NOT a < :t', test1(scalar)],
      ['a >= :t AND attribute_exists(g)', test1(scalar)],
      ['begins_with(b, :t)', test1(text)],
      ['contains(a, :t)', test1(text)],
      ['b IN (:t)', test1(scalar)],
    ]),
  );
const updates = expression('UpdateExpression', [
  ['SET a = :u', fc.record({ ':u': value })],
  ['SET g = :u REMOVE b', fc.record({ ':u': text })],
  ['SET b = if_not_exists(a, :u)', fc.record({ ':u': value })],
  ['SET a = a - :u', fc.record({ ':u': number })],
  ['ADD b :u REMOVE g', fc.record({ ':u': number })],
  ['SET a = list_append(a, :u)', fc.constant({ ':u': { L: [S('y')] } })],
]);
const ranges = expression('KeyConditionExpression', [
  ['pk = :p', fc.record({ ':p': pk })],
  ...['<', '<=', '=', '>', '>='].map((sign) => [`pk = :p AND sk ${sign} :s`, fc.record({ ':p': pk, ':s': number })]),
  ['pk = :p AND sk BETWEEN :s AND :e', fc.record({ ':p': pk, ':s': number, ':e': number })],
]);
const indexRange = fc.record({
  IndexName: fc.constant('gsi'),
  KeyConditionExpression: fc.constant('g = :g'),
  values: fc.record({ ':g': text }),
});

const request = (operation, ...parts) =>
  fc.tuple(...parts).map((all) => {
    const { values: _, ...input } = Object.assign({ TableName }, ...all);
    const values = Object.assign({}, ...all.map((part) => part.values));
    return [operation, Object.keys(values).length > 0 ? { ...input, ExpressionAttributeValues: values } : input];
  });
const old = fc.constant({ ReturnValues: 'ALL_OLD' });
const distinct = (entry) =>
  fc.uniqueArray(entry, { minLength: 1, maxLength: 5, selector: ({ pk, sk }) => pk.S + sk.N });
const step = fc.oneof(
  request('PutItem', fc.record({ Item }), conditions('ConditionExpression'), old),
  request('DeleteItem', fc.record({ Key }), conditions('ConditionExpression'), old),
  request(
    'UpdateItem',
    fc.record({ Key, ReturnValues: fc.constantFrom('ALL_OLD', 'ALL_NEW') }),
    updates,
    conditions('ConditionExpression'),
  ),
  request('GetItem', fc.record({ Key })),
  request(
    'Query',
    ranges,
    conditions('FilterExpression'),
    fc.record({ ScanIndexForward: fc.boolean(), Limit: fc.integer({ min: 1, max: 7 }) }),
  ),
  request('Query', indexRange),
  request('Scan', conditions('FilterExpression')),
  distinct(Item).map((items) => [
    'BatchWriteItem',
    { RequestItems: { [TableName]: items.map((Item) => ({ PutRequest: { Item } })) } },
  ]),
  distinct(Key).map((Keys) => ['BatchGetItem', { RequestItems: { [TableName]: { Keys } } }]),
);

/** Leaves out what DynamoDB does not promise: the wording of errors, and the order of all but a Query on the table. */
async function answer(engine, [operation, input]) {
  const byKey = (items) => items?.toSorted((left, right) => (left.pk.S + left.sk.N < right.pk.S + right.sk.N ? -1 : 1));
  try {
    const { Items, Responses, Item, Attributes, Count, ScannedCount } = await engine.send(operation, input);
    const ordered = operation === 'Query' && !input.IndexName;
    return {
      Items: ordered ? Items : byKey(Items),
      found: byKey(Responses?.[TableName]),
      Item,
      Attributes,
      Count,
      ScannedCount,
    };
  } catch (error) {
    return error.name;
  }
}

describeOnServer('random operations', () => {
  const db = useDatabase();

  test('get the same answers as from dynalite', async () => {
    const server = require('dynalite')({ createTableMs: 0 }).listen(0, '127.0.0.1');
    await once(server, 'listening');
    const endpoint = `http://127.0.0.1:${server.address().port}`;
    const dynalite = aws({
      endpoint,
      region: 'us-east-1',
      credentials: { accessKeyId: 'test', secretAccessKey: 'test' },
    });
    try {
      for (const engine of [db.engine, dynalite]) {
        await engine.send('CreateTable', {
          TableName,
          BillingMode: 'PAY_PER_REQUEST',
          KeySchema: keySchema('pk', 'sk'),
          AttributeDefinitions: definitions({ pk: 'S', sk: 'N', g: 'S' }),
          GlobalSecondaryIndexes: [index('gsi', ['g'], 'INCLUDE', ['a'])],
        });
        await until(async () => (await engine.send('DescribeTable', { TableName })).Table.TableStatus === 'ACTIVE');
      }
      const kinds = new Set();
      for (const each of fc.sample(step, { seed: 1, numRuns: Number(process.env.KEYWEAVE_TEST_STEPS ?? 800) })) {
        const [ours, theirs] = await Promise.all([answer(db.engine, each), answer(dynalite, each)]);
        expect([each, ours]).toEqual([each, theirs]);
        kinds.add(typeof ours === 'string' ? ours : 'answered');
      }
      expect(kinds).toEqual(new Set(['answered', 'ConditionalCheckFailedException', 'ValidationException']));
    } finally {
      await dynalite.close();
      await new Promise((resolve) => server.close(resolve));
    }
  });
});
