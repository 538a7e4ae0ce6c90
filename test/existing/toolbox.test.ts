import * as tb from 'dynamodb-toolbox';
import { defineTable, toolbox } from 'keyweave';
import { documentClient } from 'keyweave/aws';
import { testEngine } from 'keyweave/testing';
import * as z from 'zod';
import { generateClient } from '../support/client.ts';

const text = (name) => ({ name, type: 'string' });
const id = { customerId: 'C1', orderId: 'o 1' };
const order = { ...id, status: 'open', total: 12.5, tags: new Set(['gift']), seal: new Uint8Array([0, 255]) };

async function share() {
  const engine = testEngine();
  const table = defineTable('shared', { pk: 'PK', sk: 'SK', indexes: { GSI1: { pk: 'GSI1PK', sk: 'SK' } } });
  const schema = z.object({
    customerId: z.string(),
    orderId: z.string(),
    status: z.string(),
    total: z.number(),
    tags: z.set(z.string()),
    seal: z.instanceof(Uint8Array),
  });
  table.entity(
    'Order',
    toolbox('ORDER', {
      schema,
      key: { pk: 'CUSTOMER#{customerId}', sk: 'ORDER#{orderId}' },
      indexes: { byStatus: { index: 'GSI1', pk: 'STATUS#{status}' } },
      keyOnly: ['customerId', 'orderId', 'status'],
      storedAs: { total: 't' },
    }),
  );
  const db = generateClient({ table }).createDb(engine);
  const theirTable = new tb.Table({
    name: 'shared',
    partitionKey: text('PK'),
    sortKey: text('SK'),
    indexes: { GSI1: { type: 'global', partitionKey: text('GSI1PK'), sortKey: text('SK') } },
    documentClient: documentClient(engine),
  });
  const Order = new tb.Entity({
    name: 'ORDER',
    table: theirTable,
    schema: tb.item({
      customerId: tb.string().key().savedAs('PK').transform(tb.prefix('CUSTOMER')),
      orderId: tb.string().key().savedAs('SK').transform(tb.prefix('ORDER')),
      status: tb.string().savedAs('GSI1PK').transform(tb.prefix('STATUS')),
      total: tb.number().savedAs('t'),
      tags: tb.set(tb.string()),
      seal: tb.binary(),
    }),
  });
  await db.push();
  return { db, Order, theirTable };
}

test('Keyweave reads and changes what Toolbox wrote', async () => {
  const { db, Order, theirTable } = await share();
  const { ToolboxItem } = await Order.build(tb.PutItemCommand).item(order).send();
  const created = new Date(ToolboxItem.created);
  expect(await db.Order.get(id)).toEqual({ ...order, created, modified: new Date(ToolboxItem.modified) });
  const { modified } = await db.Order.update(id, { set: { status: 'shipped' }, add: { total: 1 } });
  const query = theirTable.build(tb.QueryCommand).entities(Order).query({ index: 'GSI1', partition: 'STATUS#shipped' });
  expect((await query.send()).Items).toEqual([
    { ...order, status: 'shipped', total: 13.5, created: created.toISOString(), modified: modified.toISOString() },
  ]);
});

test('Toolbox reads and changes what Keyweave wrote', async () => {
  const { db, Order, theirTable } = await share();
  const { created } = await db.Order.create(order);
  const times = { created: created.toISOString(), modified: created.toISOString() };
  expect((await Order.build(tb.GetItemCommand).key(id).send()).Item).toEqual({ ...order, ...times });
  expect((await theirTable.build(tb.ScanCommand).entities(Order).send()).Items).toHaveLength(1);
  await Order.build(tb.UpdateItemCommand)
    .item({ ...id, status: 'shipped' })
    .send();
  expect(await db.Order.byStatus({ status: 'shipped' }).all()).toMatchObject([{ ...id, status: 'shipped', created }]);
});
