// npm run keyweave -- estimate examples/shop/workload.ts --config examples/shop/keyweave.config.ts
import { defineWorkload } from 'keyweave';
import type { Db } from './db.gen.js';

const placedAt = new Date('2027-05-02');

export default defineWorkload<Db>({
  entities: {
    Customer: { count: 200_000 },
    Order: { count: 3_000_000, samples: [{ customerId: 'c100000', orderId: 'o100000', placedAt, total: 142.23 }] },
    Line: { count: 9_000_000 },
  },
  calls: [
    { call: 'Customer.get', perSecond: 100 },
    { call: 'Customer.byEmail', perSecond: 10, items: 1 },
    { call: 'Account', perSecond: 20, items: { Customer: 1, Order: 15, Line: 45 } },
    { call: 'Order.byStatus', perSecond: 2, items: 50 },
    { call: 'Order.create', perSecond: 5 },
    { call: 'Line.create', perSecond: 15 },
    { call: 'Order.update', perSecond: 5, changes: { set: { status: 'shipped' } } },
  ],
  peak: 2,
});
