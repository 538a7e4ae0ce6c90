import { sessionOf } from '@keyweave/core/client/connect';
import { estimate } from '@keyweave/core/estimate/estimate';
import { aws } from 'keyweave/aws';
import { postgres, serve } from 'keyweave/postgres';
import { testClock } from 'keyweave/testing';
import { createDb } from '../../examples/shop/db.gen.js';
import workload from '../../examples/shop/workload.ts';
import { createTestDatabase, describeOnServer } from '../support/postgres-server.ts';

const SECONDS = 4;
const range = (count) => Array.from({ length: count }, (_, position) => position);
const customerId = (number) => `c${100_000 + (number % 20)}`;
const orderKey = (number) => ({ customerId: customerId(number), orderId: `o${100_000 + number}` });
const placedAt = (number) => new Date(Date.UTC(2027, 4, 1, number));
const order = (number) => ({ ...orderKey(number), placedAt: placedAt(number), total: 10 + number * 1.37 });
const line = (number) => ({
  ...orderKey(Math.floor(number / 3)),
  position: 1 + (number % 3),
  sku: `sku-${number % 97}`,
  quantity: 1 + (number % 5),
});
const email = (number) => `${customerId(number)}@example.com`;

// New orders go to customers of their own, so that an account stays the size that the workload states.
const newcomer = (item) => ({ ...item, customerId: item.customerId.replace('c', 'n') });
const CALLS = {
  'Customer.get': (db, number) => db.Customer.get({ customerId: customerId(number) }),
  'Customer.byEmail': (db, number) => db.Customer.byEmail({ email: email(number) }).all(),
  Account: (db, number) => db.Account({ customerId: customerId(number) }).all(),
  'Order.byStatus': (db) => db.Order.byStatus({ status: 'open' }).page({ limit: 49 }),
  'Order.create': (db, number) => db.Order.create(newcomer(order(number))),
  'Line.create': (db, number) => db.Line.create(newcomer(line(number))),
  'Order.update': (db, number) => db.Order.update(newcomer(orderKey(number)), { set: { status: 'shipped' } }),
};

describeOnServer("the shop's workload", () => {
  const clock = testClock();
  let database;
  let engine;
  let db;
  beforeAll(async () => {
    database = await createTestDatabase();
    engine = postgres({ url: database.url, clock });
    db = createDb(engine);
    await db.push();
    await db.Customer.putMany(range(20).map((n) => ({ customerId: customerId(n), email: email(n), name: 'Customer' })));
    await db.Order.putMany(range(20 * 15).map(order));
    await db.Line.putMany(range(20 * 45).map(line));
  });
  afterAll(async () => {
    await db.close();
    await database.drop();
  });

  test('is estimated to within 2% of what the ledger counts, in the table and in each index', async () => {
    await clock.advance(60_000);
    for (const { call, perSecond } of workload.calls)
      await Promise.all(range(perSecond * SECONDS).map((number) => CALLS[call](db, number)));
    const { Usage } = await engine.send('DescribeUsage', { TableName: 'shop', From: clock.now() / 1000 });
    const { capacity } = estimate(sessionOf(db), workload);
    expect(new Set(capacity.map(({ index }) => index))).toEqual(new Set(Usage.map(({ IndexName }) => IndexName)));
    for (const { index, read, write } of capacity) {
      const lines = Usage.filter(({ IndexName }) => IndexName === index);
      const counted = (units) => lines.reduce((sum, each) => sum + each[units], 0) / SECONDS;
      expect(Math.abs(read - counted('ReadUnits'))).toBeLessThanOrEqual(0.02 * counted('ReadUnits'));
      expect(Math.abs(write - counted('WriteUnits'))).toBeLessThanOrEqual(0.02 * counted('WriteUnits'));
    }
  });

  test('is measured alike on postgres() and through aws()', async () => {
    const server = await serve(engine, { port: 0 });
    const remote = createDb(aws({ endpoint: server.url }));
    const measure = async (on, number) =>
      (
        await on.measure(async (measured) => {
          for (const call of Object.values(CALLS)) await call(measured, number);
        })
      ).capacity;
    try {
      const direct = await measure(db, 100);
      expect(direct.write).toBeGreaterThan(0);
      expect(await measure(remote, 101)).toEqual(direct);
    } finally {
      await remote.close();
      await server.close();
    }
  });
});
