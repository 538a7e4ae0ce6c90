import { gt } from 'keyweave';
import { exampleEngine } from '../engine.js';
import { createDb, type Db } from './db.gen.js';

const db = createDb(await exampleEngine());
await db.push();

async function show(title: string, work: (db: Db) => Promise<object | object[] | undefined>): Promise<void> {
  const { result, capacity } = await db.measure(work);
  const indexes = Object.keys(capacity.indexes).join(', ') || 'none';
  console.log(
    `\n${title}\n${capacity.read} read units, ${capacity.write} write units, ${capacity.requests} request(s); indexes: ${indexes}`,
  );
  console.table([result].flat());
}

const may = (day: number): Date => new Date(Date.UTC(2027, 4, day));

await db.Customer.put({ customerId: 'c1', email: 'c1@example.com', name: 'First customer' });
await db.Customer.put({ customerId: 'c2', email: 'c2@example.com', name: 'Second customer' });
await db.Order.put({ customerId: 'c1', orderId: '1', placedAt: may(2), total: 142.23 });
await db.Order.put({ customerId: 'c1', orderId: '10', placedAt: may(9), total: 9.99 });
await db.Order.put({ customerId: 'c2', orderId: '11', placedAt: may(20), total: 310 });
await db.Line.put({ customerId: 'c1', orderId: '1', position: 1, sku: 'kettle', quantity: 1 });
await db.Line.put({ customerId: 'c1', orderId: '1', position: 2, sku: 'mug', quantity: 4 });
await db.Line.put({ customerId: 'c1', orderId: '10', position: 1, sku: 'mug', quantity: 1 });

await show('A customer by email', (db) => db.Customer.byEmail({ email: 'c1@example.com' }).first());
await show("A customer's orders, dearest first", (db) => db.Order.byTotal({ customerId: 'c1' }).desc().all());
await show('Open orders over 100, placed in May', (db) =>
  db.Order.byStatus({ status: 'open' })
    .between({ placedAt: may(1) }, { placedAt: may(31) })
    .where({ total: gt(100) })
    .all(),
);
await show('Order 1 with its lines, in one query', async (db) => {
  const { Order, Line } = await db.OrderWithLines({ customerId: 'c1', orderId: '1' }).all();
  return [...Order, ...Line];
});
await show('Every line for one product', (db) => db.Line.bySku({ sku: 'mug' }).all());
await show('Ship order 1, and add 5 for postage', (db) =>
  db.Order.update({ customerId: 'c1', orderId: '1' }, { set: { status: 'shipped' }, add: { total: 5 } }),
);
await show('What that customer is still waiting for', (db) => db.Order.unshipped({ customerId: 'c1' }).all());

await db.close();
