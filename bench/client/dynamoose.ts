import { DynamoDB } from '@aws-sdk/client-dynamodb';
import dynamoose from 'dynamoose';
import type { Calls, Contender } from './contender.ts';

export const contender: Contender = {
  throughSdk: (config) => {
    const { table, calls } = open(new DynamoDB(config), true);
    return table.initialize().then(() => calls);
  },
  // Dynamoose marshals by itself.
  alone(reply) {
    const client = {
      putItem: async () => reply('PutItem'),
      getItem: async () => reply('GetItem'),
      updateItem: async () => reply('UpdateItem'),
      query: async () => reply('Query'),
    };
    const { table, calls } = open(client as unknown as DynamoDB, false);
    void table.initialize();
    return calls;
  },
};

/** Dynamoose has no key templates, so its table and indexes are keyed by plain fields, which is less work. */
function open(client: DynamoDB, create: boolean): { table: { initialize(): Promise<void> }; calls: Calls } {
  const text = { type: String, required: true };
  const number = { type: Number, required: true };
  const index = (name: string) => ({ name, type: 'global', rangeKey: 'placedAt' }) as const;
  const schema = new dynamoose.Schema({
    customerId: { ...text, hashKey: true },
    orderId: { ...text, rangeKey: true },
    status: { ...text, enum: ['open', 'shipped'], index: index('gsi1') },
    placedAt: text,
    total: number,
    currency: text,
    quantity: number,
    gift: { type: Boolean, required: true },
    note: text,
    warehouse: { ...text, index: index('gsi2') },
    tags: { type: Array, schema: [String], required: true },
    address: { type: Object, schema: { street: text, city: text, zip: text }, required: true },
  });
  const Order = dynamoose.model(create ? 'Order' : 'OrderAlone', schema);
  const instance = new dynamoose.Instance();
  instance.aws.ddb.set(client);
  const waitForActive = { enabled: create, check: { timeout: 10_000, frequency: 50 } };
  const table = new instance.Table('dynamoose', [Order], { create, waitForActive, initialize: false });
  const mustExist = { condition: new dynamoose.Condition('orderId').exists(), return: 'item' } as const;
  const calls: Calls = {
    put: (order) => Order.create(order, { overwrite: true }),
    get: (key) => Order.get(key),
    update: (key, changes) => Order.update(key, changes, mustExist),
    query: (customerId) => Order.query('customerId').eq(customerId).exec(),
  };
  return { table, calls };
}
