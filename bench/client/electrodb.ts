import { DynamoDBDocumentClient } from '@aws-sdk/lib-dynamodb';
import { type DocumentClient, Entity } from 'electrodb';
import type { Calls, CannedReply, Contender } from './contender.ts';
import { marshalledReply, type Params } from './marshalling.ts';
import { clientWithTable } from './peer-table.ts';

const table = 'electrodb';

export const contender: Contender = {
  throughSdk: async (config) => calls(DynamoDBDocumentClient.from(await clientWithTable(config, table))),
  alone: (reply) => calls(marshallingClient(reply)),
};

/** The older interface, with which ElectroDB builds no commands. */
function marshallingClient(reply: CannedReply): DocumentClient {
  const method = (operation: string) => (params: Params) => ({
    promise: () => marshalledReply(reply, operation, params),
  });
  const unused = ['delete', 'batchWrite', 'batchGet', 'scan', 'createSet', 'transactWrite', 'transactGet'];
  return {
    ...Object.fromEntries(unused.map((name) => [name, method(name)])),
    put: method('PutItem'),
    get: method('GetItem'),
    update: method('UpdateItem'),
    query: method('Query'),
  } as unknown as DocumentClient;
}

function calls(client: DocumentClient): Calls {
  const text = { type: 'string', required: true } as const;
  const number = { type: 'number', required: true } as const;
  const Order = new Entity(
    {
      model: { service: 'shop', entity: 'order', version: '1' },
      attributes: {
        customerId: text,
        orderId: text,
        status: { type: ['open', 'shipped'] as const, required: true },
        placedAt: text,
        total: number,
        currency: text,
        quantity: number,
        gift: { type: 'boolean', required: true },
        note: text,
        warehouse: text,
        tags: { type: 'list', items: { type: 'string' }, required: true },
        address: { type: 'map', properties: { street: text, city: text, zip: text }, required: true },
      },
      indexes: {
        byCustomer: { pk: { field: 'pk', composite: ['customerId'] }, sk: { field: 'sk', composite: ['orderId'] } },
        byStatus: {
          index: 'gsi1',
          pk: { field: 'gsi1pk', composite: ['status'] },
          sk: { field: 'gsi1sk', composite: ['placedAt', 'orderId'] },
        },
        byWarehouse: {
          index: 'gsi2',
          pk: { field: 'gsi2pk', composite: ['warehouse'] },
          sk: { field: 'gsi2sk', composite: ['placedAt', 'orderId'] },
        },
      },
    },
    { client, table },
  );
  return {
    put: async (order) => (await Order.put(order).go()).data,
    get: async (key) => (await Order.get(key).go()).data,
    update: async (key, changes) => (await Order.patch(key).set(changes).go({ response: 'all_new' })).data,
    query: async (customerId) => (await Order.query.byCustomer({ customerId }).go()).data,
  };
}
