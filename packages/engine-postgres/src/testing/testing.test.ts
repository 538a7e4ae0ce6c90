import { setTimeout } from 'node:timers/promises';
import { defineTable, withHook } from 'keyweave';
import { testDb, testEngine } from 'keyweave/testing';
import * as z from 'zod';
import { createDb } from '../../../../examples/shop/db.gen.ts';
import { generateClient } from '../../../../test/support/client.ts';

const customer = (name) => ({ customerId: 'c1', email: 'c1@example.com', name });

test('each database starts with no tables, whether or not the last was closed', async () => {
  const first = await testDb(createDb);
  await first.Customer.put(customer('first'));
  expect(await testEngine().send('ListTables', {})).toEqual({ TableNames: [] });
  expect((await first.Customer.get({ customerId: 'c1' })).name).toBe('first');
  await first.close();
  expect(await testEngine().send('ListTables', {})).toEqual({ TableNames: [] });
  expect(await (await testDb(createDb)).Customer.scan().all()).toEqual([]);
});

test('databases in use at once keep their own items under one table name and key', async () => {
  const seen = await Promise.all(
    ['a', 'b', 'c', 'd', 'e'].map(async (name, position) => {
      const db = await testDb(createDb);
      await db.Customer.create(customer(name));
      for (let number = 0; number <= position; number++) {
        await db.Order.create({ customerId: 'c1', orderId: `${number}`, placedAt: new Date(0), total: 1 });
      }
      const found = await db.Customer.byEmail({ email: 'c1@example.com' }).all();
      const orders = await db.Order.scan().count();
      await db.close();
      return `${found.map((each) => each.name)}${orders}`;
    }),
  );
  expect(seen).toEqual(['a1', 'b2', 'c3', 'd4', 'e5']);
});

test('deleting a table, and its purge, leave the same table of another database alone', async () => {
  const engine = testEngine();
  const [doomed, kept] = [createDb(engine), await testDb(createDb)];
  await doomed.push();
  await Promise.all([doomed, kept].map((db) => db.Customer.put(customer('x'))));
  await engine.send('DeleteTable', { TableName: 'shop' });
  await expect(doomed.Customer.get({ customerId: 'c1' })).rejects.toMatchObject({ code: 'TableNotFound' });
  await engine.close();
  expect(await kept.Customer.scan().count()).toBe(1);
});

test('testDb hands its options to the client', async () => {
  const db = await testDb(createDb, { tablePrefix: 'ci-' });
  expect(db.Customer.scan().params().TableName).toBe('ci-shop');
});

test('later databases of a model are as its first push left them, settings and readiness included', async () => {
  const app = defineTable('app', {
    stream: 'both',
    tags: { team: 'a' },
    backups: { days: 3 },
    deletionProtection: true,
  });
  const Login = app.entity('Login', {
    schema: z.object({ id: z.string(), token: z.string(), until: z.date().optional() }),
    key: { pk: 'LOGIN#{id}', sk: 'LOGIN' },
    indexes: { byToken: { pk: 'TOKEN#{token}' } },
    unique: ['token'],
    ttl: 'until',
  });
  const client = generateClient({ app, Login });
  for (const tablePrefix of ['', '', 'other-', 'other-']) {
    const db = await testDb(client.createDb, { tablePrefix });
    expect(await db.diff()).toEqual([]);
    await db.Login.create({ id: 'a', token: 't' });
    await expect(db.Login.create({ id: 'b', token: 't' })).rejects.toMatchObject({ code: 'UniqueViolation' });
    expect(await db.Login.byToken({ token: 't' }).count()).toBe(1);
    expect(await db.push()).toEqual({ steps: [], pending: [] });
  }
});

test("a hook of the caller's own sees the whole push of every database", async () => {
  const seen = [[], []];
  for (const operations of seen) {
    const note = ({ operation }, send) => operations.push(operation) && send();
    await testDb((engine) => createDb(withHook(engine, note)));
  }
  expect(seen[0]).toContain('CreateTable');
  expect(seen[1]).toEqual(seen[0]);
});

test('an earlier database goes on with its background work when it is used again', async () => {
  const engine = testEngine();
  await createDb(engine).push();
  const table = { TableName: 'shop' };
  await engine.send('UpdateTimeToLive', { ...table, TimeToLiveSpecification: { AttributeName: 'at', Enabled: true } });
  testEngine();
  await setTimeout(1100);
  const Key = { pk: { S: 'a' }, sk: { S: 'a' } };
  await engine.send('PutItem', { ...table, Item: { ...Key, at: { N: `${Math.floor(Date.now() / 1000) - 1}` } } });
  while ((await engine.send('GetItem', { ...table, Key })).Item) await setTimeout(50);
  expect(await createDb(engine).Customer.scan().count()).toBe(0);
});
