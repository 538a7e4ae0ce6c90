import type { Engine } from 'keyweave';
import { createDb } from '../../examples/shop/db.gen.ts';
import type { Shop } from './shop.ts';

export async function keyweaveShop(engine: Engine): Promise<Shop> {
  const db = createDb(engine);
  await db.push();
  return {
    getCustomer: (customerId) => db.Customer.get({ customerId }),
    customerByEmail: (email) => db.Customer.byEmail({ email }).first(),
    account: (customerId) => db.Account({ customerId }).all(),
    oldestShipped: async (limit) => (await db.Order.byStatus({ status: 'shipped' }).page({ limit })).items,
    createCustomer: (customer) => db.Customer.create(customer),
    createOrder: (order) => db.Order.create(order),
    createLine: (line) => db.Line.create(line),
    ship: (customerId, orderId) => db.Order.update({ customerId, orderId }, { set: { status: 'shipped' } }),
    close: () => db.close(),
  };
}
