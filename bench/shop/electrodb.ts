import { CreateTableCommand, DynamoDBClient, waitUntilTableExists } from '@aws-sdk/client-dynamodb';
import { DynamoDBDocumentClient } from '@aws-sdk/lib-dynamodb';
import { Entity, Service } from 'electrodb';
import { tables } from '../../examples/shop/db.gen.ts';
import { type Shop, withDate } from './shop.ts';

const text = { type: 'string', required: true } as const;
const number = { type: 'number', required: true } as const;
const model = <Name extends string>(entity: Name) => ({ service: 'shop', entity, version: '1' });
const keys = <const Partition extends string[], const Sort extends string[]>(
  index: string,
  pk: Partition,
  sk: Sort,
) => ({
  pk: { field: `${index}pk`, composite: pk },
  sk: { field: `${index}sk`, composite: sk },
});

/** The shop in a table of the same shape. It is spared the sparse index of unshipped orders, which no call reads. */
export async function electroShop(endpoint: string): Promise<Shop> {
  const sdk = new DynamoDBClient({ endpoint });
  const table = tables.shop.TableName;
  await sdk.send(new CreateTableCommand(tables.shop as never));
  await waitUntilTableExists({ client: sdk, maxWaitTime: 10, minDelay: 0.05 }, { TableName: table });
  const Customer = new Entity({
    model: model('customer'),
    attributes: { customerId: text, email: text, name: text },
    indexes: {
      byId: { collection: 'account', ...keys('', ['customerId'], []) },
      byEmail: { index: 'gsi1', ...keys('gsi1', ['email'], []) },
    },
  });
  const Order = new Entity({
    model: model('order'),
    attributes: {
      customerId: text,
      orderId: text,
      status: { type: ['open', 'shipped'] as const, required: true },
      placedAt: text,
      total: number,
    },
    indexes: {
      byId: { collection: 'account', ...keys('', ['customerId'], ['orderId']) },
      byStatus: { index: 'gsi1', ...keys('gsi1', ['status'], ['placedAt', 'orderId']) },
      byTotal: {
        index: 'lsi1',
        pk: { field: 'pk', composite: ['customerId'] },
        sk: { field: 'lsi1sk', composite: ['total'] },
      },
    },
  });
  const Line = new Entity({
    model: model('line'),
    attributes: { customerId: text, orderId: text, position: number, sku: text, quantity: number },
    indexes: {
      byId: keys('', ['customerId'], ['orderId', 'position']),
      bySku: { index: 'gsi1', ...keys('gsi1', ['sku'], ['orderId', 'position']) },
    },
  });
  const service = new Service({ Customer, Order, Line }, { client: DynamoDBDocumentClient.from(sdk), table });
  return {
    getCustomer: async (customerId) => (await Customer.get({ customerId }).go()).data ?? undefined,
    customerByEmail: async (email) => (await Customer.query.byEmail({ email }).go()).data[0],
    async account(customerId) {
      const { data } = await service.collections.account({ customerId }).go();
      return { Customer: data.Customer, Order: data.Order.map(withDate) };
    },
    oldestShipped: async (limit) =>
      (await Order.query.byStatus({ status: 'shipped' }).go({ limit })).data.map(withDate),
    createCustomer: (customer) => Customer.create(customer).go(),
    createOrder: async (order) =>
      withDate((await Order.create({ ...order, placedAt: order.placedAt.toISOString() }).go()).data),
    createLine: async (line) => (await Line.create(line).go()).data,
    ship: async (customerId, orderId) =>
      withDate(
        (await Order.patch({ customerId, orderId }).set({ status: 'shipped' }).go({ response: 'all_new' })).data,
      ),
    close: () => sdk.destroy(),
  };
}
