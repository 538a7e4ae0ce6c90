import { once } from 'node:events';
import { exists, gt, not, or } from 'keyweave';
import * as z from 'zod';
import { codeOf, column, type Db, open, range, type Store, testWith } from './harness.ts';

function declare(table) {
  table.entity('Task', {
    schema: z.object({
      id: z.string(),
      team: z.string(),
      status: z.enum(['open', 'closed']).default('open'),
      price: z.number().default(0),
      day: z.int().default(1),
      bid: z.number().optional(),
      note: z.string().optional(),
    }),
    key: { pk: 'TEAM#{team}', sk: 'TASK#{id}' },
    indexes: {
      byPrice: { pk: 'PRICE#{team}', sk: '{price}#{day}' },
      byBid: { pk: 'BID#{team}', sk: '{bid}' },
      byStatus: { pk: 'STATUS#{team}', sk: '{status}#{day}' },
      open: { pk: 'OPEN#{team}', sk: '{price}', when: { status: 'open' } },
      byId: { pk: 'ID#{id}', sk: '{team}' },
    },
  });
  table.entity('Cart', {
    schema: z.object({
      id: z.string(),
      stock: z.int().min(0).default(0),
      lines: z.array(z.object({ sku: z.string(), n: z.int().min(1) })).default([]),
      recent: z.array(z.string()).max(2).default([]),
      tags: z.set(z.string()).default(new Set()),
      labels: z.set(z.string()).nullable().default(null),
      address: z.object({ city: z.string().min(1), zip: z.string().optional() }).optional(),
    }),
    key: { pk: 'CART#{id}', sk: 'CART' },
  });
  table.entity('Span', {
    schema: z.object({ id: z.string(), from: z.int(), to: z.int() }).refine((span) => span.from <= span.to),
    key: { pk: 'SPAN#{id}', sk: 'SPAN' },
  });
}

export function writeCases(target) {
  let store: Store;
  let db: Db;
  let key: object;
  let team: string;
  let count = 0;
  beforeAll(async () => {
    store = await open(target, declare);
    ({ db } = store);
  });
  beforeEach(() => {
    team = `team${++count}`;
    key = { team, id: `id${count}` };
  });
  const found = (pattern, fields = {}) => db.Task[pattern]({ team, ...fields }).all();

  test('M8: an add moves the index key with the field', async () => {
    await db.Task.create({ ...key, price: 3 });
    expect((await db.Task.update(key, { add: { price: 50 } })).price).toBe(53);
    expect(column(await found('byPrice', { price: 53 }), 'price')).toEqual([53]);
    await db.Task.update(key, { set: { price: 0.1 } });
    await db.Task.update(key, { add: { price: 0.2 } });
    expect(column(await found('byPrice', { price: 0.3 }), 'price')).toEqual([0.3]);
  });

  test('M9: setIfAbsent leaves both the field and the index key', async () => {
    await db.Task.create({ ...key, price: 100, bid: 100 });
    await db.Task.update(key, { setIfAbsent: { price: 7, bid: 7 } });
    expect(await found('byPrice', { price: 100 })).toMatchObject([{ price: 100 }]);
    expect(await found('byBid', { bid: 100 })).toMatchObject([{ bid: 100 }]);
  });

  test('M10: changing one field of a composite index key rewrites the key', async () => {
    await db.Task.create({ ...key, day: 5 });
    await db.Task.update(key, { set: { status: 'closed' } });
    expect(await found('byStatus', { status: 'open' })).toEqual([]);
    expect(await found('byStatus', { status: 'closed', day: 5 })).toMatchObject([key]);
  });

  test('M11: items leave a sparse index, move in it and come back', async () => {
    await db.Task.putMany(range(3).map((price) => ({ team, id: `${price}`, price })));
    await db.Task.update({ team, id: '0' }, { set: { status: 'closed' } });
    await db.Task.update({ team, id: '1' }, { set: { price: 9 } });
    await db.Task.update({ team, id: '0' }, { set: { price: 5 } });
    expect(column(await found('open'), 'id')).toEqual(['2', '1']);
    await db.Task.update({ team, id: '0' }, { set: { status: 'open' } });
    expect(column(await found('open'), 'id')).toEqual(['2', '0', '1']);
  });

  test('M12: an item is in an index while it has the optional field', async () => {
    await db.Task.create(key);
    expect(await found('byBid')).toEqual([]);
    await db.Task.update(key, { set: { bid: 0 } });
    expect(await found('byBid')).toMatchObject([key]);
    await db.Task.update(key, { remove: ['bid'] });
    expect(await found('byBid')).toEqual([]);
  });

  test('M13: an upsert that creates an item puts it in every index', async () => {
    const task = { ...key, status: 'open', price: 2, day: 1, note: 'first' };
    const changes = (note) => ({ add: { price: 2 }, setIfAbsent: { note }, set: { note: undefined } });
    expect(await db.Task.upsert(key, changes('first'))).toEqual(task);
    expect(await db.Task.byId({ id: key.id }).all()).toEqual([task]);
    expect(await db.Task.upsert(key, changes('second'))).toEqual({ ...task, price: 4 });
    expect(await codeOf(db.Span.upsert(key, { set: { from: 1 } }))).toBe('InvalidInput');
  });

  test('M14: create refuses an existing item even if its own condition holds', async () => {
    await db.Task.create({ ...key, note: 'first' });
    const options = { if: or({ note: 'first' }, { note: not(exists()) }) };
    expect(await codeOf(db.Task.create({ ...key, note: 'second' }, options))).toBe('AlreadyExists');
    expect(await codeOf(db.Task.create(key))).toBe('AlreadyExists');
    expect((await db.Task.get(key, { consistent: true })).note).toBe('first');
  });

  test('M15: an update of a missing item writes nothing', async () => {
    const before = await store.stored();
    for (const changes of [{}, { set: { note: 'x' } }, { add: { price: 1 } }, { set: { note: 'x' }, if: { day: 1 } }]) {
      expect(await codeOf(db.Task.update(key, changes))).toBe('NotFound');
    }
    expect(await store.stored()).toEqual(before);
  });

  test('conditions guard each write, and the old item comes back on request', async () => {
    const task = await db.Task.create(key);
    const guard = { if: { price: gt(0) } };
    expect(await codeOf(db.Task.put(key, guard))).toBe('ConditionFailed');
    expect(await codeOf(db.Task.update(key, { add: { price: 1 }, ...guard }))).toBe('ConditionFailed');
    expect(await codeOf(db.Task.delete(key, guard))).toBe('ConditionFailed');
    for (const options of [
      { if: undefined },
      { if: { price: undefined } },
      { iff: {} },
      { if: { price: { gt: 0 } } },
    ]) {
      expect(await codeOf(db.Task.delete(key, options))).toBe('InvalidInput');
    }
    expect(await db.Task.put({ ...key, price: 1 }, { return: 'old' })).toEqual(task);
    expect(await db.Task.delete(key, { ...guard, return: 'old' })).toEqual({ ...task, price: 1 });
    expect(await db.Task.delete(key, { return: 'old' })).toBeUndefined();
    expect(await codeOf(db.Task.delete(key, guard))).toBe('NotFound');
  });

  testWith(target, 'documentEquality')('every operator works on nested paths', async () => {
    const line = (sku, n = 1) => ({ sku, n });
    await db.Cart.create({ ...key, lines: [line('a'), line('b')], tags: new Set(['x']), address: { city: 'A' } });
    await db.Cart.update(key, { prepend: { lines: [line('first')] }, add: { tags: ['y'] } });
    await db.Cart.update(key, { append: { lines: [line('last')] }, setIfAbsent: { 'address.zip': '1' } });
    const changes = {
      add: { 'lines[2].n': 4 },
      remove: ['lines[0]', 'lines[3]'],
      set: { 'address.city': 'B' },
      delete: { tags: ['x', 'y'], labels: ['x'] },
    };
    expect(await db.Cart.update(key, changes)).toMatchObject({
      lines: [line('a'), line('b', 5)],
      tags: new Set(),
      labels: null,
      address: { city: 'B', zip: '1' },
    });
  });

  test('no update stores an item that the schema refuses', async () => {
    const cart = await db.Cart.create({ ...key, stock: 1, recent: ['a', 'b'] });
    for (const changes of [
      { add: { stock: -2 } },
      { add: { stock: 0.5 } },
      { append: { recent: ['c'] } },
      { append: { lines: [{ sku: 'a', n: 0 }] } },
      { set: { 'address.zip': '1' } },
      { set: { 'lines[0]': { sku: 'a', n: 1 } } },
      { set: { unknown: 1 } },
      { remove: ['stock'] },
      { set: { stock: 1 }, add: { stock: 1 } },
    ]) {
      expect([changes, await codeOf(db.Cart.update(key, changes))]).toEqual([changes, 'InvalidInput']);
    }
    expect(await db.Cart.get(key, { consistent: true })).toEqual(cart);
  });

  test('an `if` that fails is reported before a result that the schema would refuse', async () => {
    const cart = await db.Cart.create(key);
    const take = { add: { stock: -1 }, if: { stock: gt(0) } };
    expect(await codeOf(db.Cart.update(key, take))).toBe('ConditionFailed');
    expect(await codeOf(db.Cart.upsert({ id: key.id }, take))).toBe('ConditionFailed');
    expect(await codeOf(db.Cart.update(key, { ...take, if: { stock: 0 } }))).toBe('InvalidInput');
    if (target.supports('transactions'))
      expect(await codeOf(db.transact((tx) => tx.Cart.update(key, take)))).toBe('ConditionFailed');
    expect(await db.Cart.get(key, { consistent: true })).toEqual(cart);
  });

  test('a rule across fields holds against a rival writer', async () => {
    await db.Span.create({ ...key, from: 0, to: 10 });
    const raced = store.racedBy(() => db.Span.update(key, { set: { to: 3 } }));
    expect(await codeOf(raced.Span.update(key, { set: { from: 7 } }))).toBe('InvalidInput');
  });

  test('an index key follows a rival change to its other field', async () => {
    await db.Task.create(key);
    await store.racedBy(() => db.Task.update(key, { set: { day: 2 } })).Task.update(key, { set: { price: 8 } });
    expect(await found('byPrice', { price: 8, day: 2 })).toMatchObject([key]);
  });

  test('racing clients lose no add, and never pass a bound', async () => {
    const clients = range(8).map(() => store.createDb(store.engine));
    await Promise.all(clients.map((client) => client.Task.upsert(key, { add: { price: 1 } })));
    expect(await found('byPrice', { price: 8 })).toMatchObject([{ price: 8 }]);
    await db.Cart.create({ ...key, stock: 5 });
    const outcomes = await Promise.allSettled(clients.map((client) => client.Cart.update(key, { add: { stock: -1 } })));
    expect(outcomes.filter(({ status }) => status === 'fulfilled')).toHaveLength(5);
  });

  test('a plain get, put, update or delete is one request, which params shows', async () => {
    const changes = { set: { note: 'x', bid: 1 }, if: { day: 1 } };
    expect(
      await store.requests(async () => {
        await db.Task.create(key);
        await db.Task.put(key);
        await db.Task.get(key);
        await db.Task.update(key, changes);
        await db.Task.delete(key);
        await db.Cart.put(key);
        await db.Cart.update(key, { add: { stock: 1, tags: ['x'] }, append: { lines: [{ sku: 'a', n: 1 }] } });
      }),
    ).toEqual(['PutItem', 'PutItem', 'GetItem', 'UpdateItem', 'DeleteItem', 'PutItem', 'UpdateItem']);
    for (const { operation, input } of [db.Task.params('put', key), db.Task.params('update', key, changes)]) {
      await store.engine.send(operation, input);
    }
    expect(await found('byBid')).toMatchObject([{ note: 'x' }]);
    expect(() => db.Task.params('update', key, { add: { price: 1 } })).toThrow('not a single request');
  });

  test('an aborted client sends nothing', async () => {
    const aborted = db.with({ signal: AbortSignal.abort() });
    const attempt = async () => expect(await codeOf(aborted.Task.put(key))).toBe('Aborted');
    expect(await store.requests(attempt)).toEqual([]);
  });

  test('a timeout or a signal stops a request that hangs', async () => {
    const stuck = store.createDb({
      send: (_operation, _input, { signal }) => once(signal, 'abort').then(() => Promise.reject(signal.reason)),
    });
    expect(await codeOf(stuck.with({ timeoutMs: 5 }).Task.get(key))).toBe('Aborted');
    const controller = new AbortController();
    const scan = stuck.with({ signal: controller.signal, timeoutMs: 600_000 }).Task.scan().all();
    setImmediate(() => controller.abort());
    expect(await codeOf(scan)).toBe('Aborted');
  });

  test('measure adds up the capacity of what it runs', async () => {
    await db.Cart.put({ ...key, recent: ['x'.repeat(5000)] });
    const { result, capacity } = await db.measure(async (db) => {
      await db.Cart.get(key);
      await db.Cart.delete({ id: 'missing' });
      return db.Cart.get(key, { consistent: true, select: ['id'] });
    });
    expect(result).toEqual({ id: key.id });
    expect(capacity).toMatchObject({ read: 3, write: 1, requests: 3 });
  });

  testWith(target, 'indexCapacity')('measure tells the table from its indexes', async () => {
    const { capacity } = await db.measure((db) => db.Task.put(key));
    expect(capacity).toMatchObject({ write: 5, table: { write: 1 } });
    expect(column(Object.values(capacity.indexes), 'write')).toEqual([1, 1, 1, 1]);
  });

  testWith(target, 'addIndex')('push gives old items the keys of a new pattern', async () => {
    const schema = z.object({ id: z.int(), day: z.int().optional() });
    const key = { pk: 'R#{id}', sk: 'R' };
    const old = await open(target, (table) => table.entity('Return', { schema, key }));
    await old.db.Return.putMany([...range(30).map((id) => ({ id, day: -id })), { id: 99 }]);
    const next = {
      schema: schema.extend({ shop: z.string().default('main') }),
      key,
      indexes: { byDay: { pk: '{shop}', sk: '{day}' } },
    };
    const { db } = await open(target, (table) => table.entity('Return', next), { after: old, push: false });
    expect(await codeOf(db.Return.byDay({ shop: 'main' }).all())).toBe('IndexNotReady');
    await db.push();
    expect(column(await db.Return.byDay({ shop: 'main' }).desc().all(), 'id')).toEqual(range(30));
  });
}
