// biome-ignore-all lint/suspicious/noTemplateCurlyInString: OneTable's key templates are written so.
// The same application in each library's words: many entities like the client part's order, and four calls on each.

export type Files = Record<string, string>;

/** Each entity has its own id, enum and map, so that no library can treat two of them as one. */
function each(entities: number, text: string): string {
  return Array.from({ length: entities }, (_, number) => text.replaceAll('_N', `${number}`)).join('\n');
}

const KEY = "customerId: 'c1', id_N: 'o1'";
const ITEM = `{ ${KEY}, status: 'open', placedAt: '2026', total: 1, currency: 'EUR', quantity: 1, gift: false, note: '', warehouse: 'north', tags: ['a'], address: { street: 'Mill Lane', city: 'Leeds', zip_N: 'LS1' } }`;

/** The annotations fail to compile unless each call's result has the entity's own type. */
function callsFile(entities: number, imports: string, calls: string): string {
  const body = `export async function use_N(): Promise<(string | undefined)[]> {${calls}
  // @ts-expect-error: it would be allowed on \`any\`.
  got?.missing;
  return [put.id_N, got?.id_N, updated.id_N, found[0]?.id_N];
}`;
  return `${imports}\n${each(entities, body)}`;
}

export function keyweaveApp(entities: number): Files {
  const schema = `export const schema_N = z.object({
  customerId: z.string(), id_N: z.string(), status: z.enum(['open', 'done_N']), placedAt: z.string(), total: z.number(),
  currency: z.string(), quantity: z.number(), gift: z.boolean(), note: z.string(), warehouse: z.string(),
  tags: z.array(z.string()), address: z.object({ street: z.string(), city: z.string(), zip_N: z.string() }),
});`;
  const entity = `export const Order_N = shop.entity('Order_N', {
  schema: schemas.schema_N,
  key: { pk: 'CUSTOMER#{customerId}', sk: 'ORDER_N#{id_N}' },
  indexes: {
    byStatus: { pk: 'STATUS_N#{status}', sk: '{placedAt}#{id_N}' },
    byWarehouse: { pk: 'WAREHOUSE_N#{warehouse}', sk: '{placedAt}#{id_N}' },
  },
});`;
  return {
    'schemas.ts': `import * as z from 'zod';
const before = process.cpuUsage();
${each(entities, schema)}
Object.assign(globalThis, { usedByZod: process.cpuUsage(before) });`,
    'model.ts': `import { defineTable } from 'keyweave';
import * as schemas from './schemas.js';
export const shop = defineTable('shop');
${each(entities, entity)}`,
    'client.ts': `import type { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { aws } from 'keyweave/aws';
import { createDb } from './db.gen.js';
export function open(client: DynamoDBClient) {
  const db = createDb(aws({ client }));
  return () => db.Order0.get({ customerId: 'c1', id0: 'o1' });
}`,
    'calls.ts': callsFile(
      entities,
      "import type { Db } from './db.gen.js';\ndeclare const db: Db;",
      `
  const put = await db.Order_N.put(${ITEM});
  const got = await db.Order_N.get({ ${KEY} });
  const updated = await db.Order_N.update({ ${KEY} }, { set: { quantity: 2 } });
  const found = await db.Order_N.byStatus({ status: 'open' }).all();`,
    ),
  };
}

export function electroDbApp(entities: number): Files {
  const [text, number] = ["{ type: 'string', required: true }", "{ type: 'number', required: true }"];
  const index = (name: string, partition: string): string =>
    `{ index: '${name}', pk: { field: '${name}pk', composite: ['${partition}'] }, sk: { field: '${name}sk', composite: ['placedAt', 'id_N'] } }`;
  const entity = `export const Order_N = new Entity({
  model: { service: 'shop', entity: 'order_N', version: '1' },
  attributes: {
    customerId: ${text}, id_N: ${text}, status: { type: ['open', 'done_N'] as const, required: true }, placedAt: ${text},
    total: ${number}, currency: ${text}, quantity: ${number}, gift: { type: 'boolean', required: true }, note: ${text},
    warehouse: ${text}, tags: { type: 'list', items: { type: 'string' }, required: true },
    address: { type: 'map', properties: { street: ${text}, city: ${text}, zip_N: ${text} }, required: true },
  },
  indexes: {
    byCustomer: { pk: { field: 'pk', composite: ['customerId'] }, sk: { field: 'sk', composite: ['id_N'] } },
    byStatus: ${index('gsi1', 'status')},
    byWarehouse: ${index('gsi2', 'warehouse')},
  },
}, { table: 'shop' });`;
  return {
    'model.ts': `import { Entity } from 'electrodb';\n${each(entities, entity)}`,
    'calls.ts': callsFile(
      entities,
      "import * as db from './model.js';",
      `
  const put = (await db.Order_N.put(${ITEM}).go()).data;
  const got = (await db.Order_N.get({ ${KEY} }).go()).data;
  const updated = (await db.Order_N.patch({ ${KEY} }).set({ quantity: 2 }).go({ response: 'all_new' })).data;
  const found = (await db.Order_N.query.byStatus({ status: 'open' }).go()).data;`,
    ),
  };
}

export function oneTableApp(entities: number): Files {
  const [text, number] = ['{ type: String, required: true }', '{ type: Number, required: true }'];
  const key = (template: string): string => `{ type: String, value: '${template}' }`;
  const model = `Order_N: {
  pk: ${key('CUSTOMER#${customerId}')}, sk: ${key('ORDER_N#${id_N}')},
  gsi1pk: ${key('STATUS_N#${status}')}, gsi1sk: ${key('${placedAt}#${id_N}')},
  gsi2pk: ${key('WAREHOUSE_N#${warehouse}')}, gsi2sk: ${key('${placedAt}#${id_N}')},
  customerId: ${text}, id_N: ${text}, status: { type: String, required: true, enum: ['open', 'done_N'] }, placedAt: ${text},
  total: ${number}, currency: ${text}, quantity: ${number}, gift: { type: Boolean, required: true }, note: ${text},
  warehouse: ${text}, tags: { type: Array, required: true },
  address: { type: Object, required: true, schema: { street: ${text}, city: ${text}, zip_N: ${text} } },
},`;
  return {
    'client.ts': `import { Table } from 'dynamodb-onetable';
const schema = {
  format: 'onetable:1.1.0',
  version: '0.0.1',
  indexes: { primary: { hash: 'pk', sort: 'sk' }, gsi1: { hash: 'gsi1pk', sort: 'gsi1sk' }, gsi2: { hash: 'gsi2pk', sort: 'gsi2sk' } },
  models: { ${each(entities, model)} },
};
export function open(client) {
  const table = new Table({ client, name: 'shop', schema, partial: true });
  return () => table.getModel('Order0').get({ customerId: 'c1', id0: 'o1' });
}`,
  };
}
