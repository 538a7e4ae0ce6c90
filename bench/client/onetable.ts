// biome-ignore-all lint/suspicious/noTemplateCurlyInString: OneTable's key templates are written so.
import { Table } from 'dynamodb-onetable';
import { Dynamo } from 'dynamodb-onetable/Dynamo';
import type { Calls, Contender } from './contender.ts';
import { clientWithTable } from './peer-table.ts';

const name = 'onetable';

export const contender: Contender = {
  throughSdk: async (config) => calls(await clientWithTable(config, name)),
  // OneTable marshals by itself. Replacing these methods leaves out only the SDK's commands.
  alone: (reply) =>
    calls(
      Object.assign(new Dynamo({}), {
        put: async () => ({ ...reply('PutItem') }),
        get: async () => ({ ...reply('GetItem') }),
        update: async () => ({ ...reply('UpdateItem') }),
        find: async () => ({ ...reply('Query') }),
      }),
    ),
};

function calls(client: object): Calls {
  const text = { type: String, required: true } as const;
  const number = { type: Number, required: true } as const;
  const schema = {
    format: 'onetable:1.1.0',
    version: '0.0.1',
    indexes: {
      primary: { hash: 'pk', sort: 'sk' },
      gsi1: { hash: 'gsi1pk', sort: 'gsi1sk' },
      gsi2: { hash: 'gsi2pk', sort: 'gsi2sk' },
    },
    models: {
      Order: {
        pk: { type: String, value: 'CUSTOMER#${customerId}' },
        sk: { type: String, value: 'ORDER#${orderId}' },
        gsi1pk: { type: String, value: 'STATUS#${status}' },
        gsi1sk: { type: String, value: '${placedAt}#${orderId}' },
        gsi2pk: { type: String, value: 'WAREHOUSE#${warehouse}' },
        gsi2sk: { type: String, value: '${placedAt}#${orderId}' },
        customerId: text,
        orderId: text,
        status: { ...text, enum: ['open', 'shipped'] },
        placedAt: text,
        total: number,
        currency: text,
        quantity: number,
        gift: { type: Boolean, required: true },
        note: text,
        warehouse: text,
        tags: { type: Array, required: true },
        address: { type: Object, required: true, schema: { street: text, city: text, zip: text } },
      },
    },
    params: { timestamps: false },
  } as const;
  const Order = new Table({ client, name, schema, partial: true }).getModel('Order');
  return {
    put: (order) => Order.create(order, { exists: null }),
    get: (key) => Order.get(key),
    update: (key, changes) => Order.update({ ...key, ...changes }),
    query: (customerId) => Order.find({ customerId }),
  };
}
