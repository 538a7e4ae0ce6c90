import { postgres } from 'keyweave/postgres';
import { createTestDatabase, type TestDatabase } from '../support/postgres-server.ts';

export { sql } from '../support/sql.ts';

export const S = (text) => ({ S: text });
export const N = (number) => ({ N: String(number) });
export const B = (bytes) => ({ B: Buffer.from(bytes).toString('base64') });

/** A database for the enclosing suite, with two engines on it that share nothing, as two processes would. */
export function useDatabase() {
  const state = {};
  let database: TestDatabase;
  beforeAll(async () => {
    database = await createTestDatabase();
    const { url } = database;
    Object.assign(state, { url, engine: postgres({ url }), other: postgres({ url }) });
  });
  afterAll(async () => {
    await Promise.all([state.engine.close(), state.other.close()]);
    await database.drop();
  });
  return state;
}

export function keySchema(partition, ...sort) {
  const elements = (names, KeyType) => names.map((AttributeName) => ({ AttributeName, KeyType }));
  return [...elements([partition].flat(), 'HASH'), ...elements(sort, 'RANGE')];
}

export function index(IndexName, key, ProjectionType = 'ALL', NonKeyAttributes = undefined) {
  return { IndexName, KeySchema: keySchema(...key), Projection: { ProjectionType, NonKeyAttributes } };
}

export function definitions(types) {
  return Object.entries(types).map(([AttributeName, AttributeType]) => ({ AttributeName, AttributeType }));
}

let tables = 0;

/** Creates a table keyed by `pk` and, if `types` has one, `sk`. */
export async function createTable(engine, types = { pk: 'S' }, members = {}) {
  const { TableDescription } = await engine.send('CreateTable', {
    TableName: `table${++tables}`,
    BillingMode: 'PAY_PER_REQUEST',
    KeySchema: types.sk ? keySchema('pk', 'sk') : keySchema('pk'),
    AttributeDefinitions: definitions(types),
    ...members,
  });
  return on(engine, TableDescription.TableName);
}

export function on(engine, name) {
  const send = (operation, input, options) => engine.send(operation, { TableName: name, ...input }, options);
  return {
    name,
    send,
    put: (Item, input) => send('PutItem', { Item, ...input }),
    get: async (Key) => (await send('GetItem', { Key })).Item,
    add: (Key, amount = 1) =>
      send('UpdateItem', {
        Key,
        UpdateExpression: 'ADD n :amount',
        ExpressionAttributeValues: { ':amount': N(amount) },
        ReturnValues: 'ALL_NEW',
      }),
    addIndex: (Create, types) =>
      send('UpdateTable', { AttributeDefinitions: definitions(types), GlobalSecondaryIndexUpdates: [{ Create }] }),
    indexesActive: () =>
      until(async () => {
        const { Table } = await send('DescribeTable');
        return Table.GlobalSecondaryIndexes.every(({ IndexStatus }) => IndexStatus === 'ACTIVE');
      }),
    async all(operation, input) {
      const items = [];
      let ExclusiveStartKey: unknown;
      do {
        const page = await send(operation, { ...input, ExclusiveStartKey });
        items.push(...page.Items);
        ExclusiveStartKey = page.LastEvaluatedKey;
      } while (ExclusiveStartKey);
      return items;
    },
  };
}

export function where(KeyConditionExpression, values) {
  const ExpressionAttributeValues = Object.fromEntries(
    Object.entries(values).map(([name, value]) => [`:${name}`, value]),
  );
  return { KeyConditionExpression, ExpressionAttributeValues };
}

/** `item`, whose values are all ASCII strings, padded to this size. */
export function sized(bytes, item) {
  const used = Object.entries(item).reduce((sum, [name, value]) => sum + name.length + value.S.length, 0);
  return { ...item, pad: S('x'.repeat(bytes - used - 'pad'.length)) };
}

export function times(count, make) {
  return Promise.all(Array.from({ length: count }, (_, position) => make(position)));
}

export async function until(holds) {
  const deadline = Date.now() + 20_000;
  while (!(await holds())) {
    if (Date.now() > deadline) throw new Error(`Timed out waiting for ${holds}`);
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
}

export function refusal(name, message) {
  return { name, message: expect.stringContaining(message) };
}

export const invalid = (message) => refusal('ValidationException', message);
