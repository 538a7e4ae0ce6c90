import { gt, upgrade } from 'keyweave';
import * as z from 'zod';
import type { Target } from '../support/engines.ts';
import {
  BY_STATUS,
  failure,
  intercepted,
  keyOf,
  MOVED,
  NEW_KEY,
  OLD_KEY,
  problemsOf,
  RENAME,
  RENAMED,
  Releases,
  racedBy,
  type Version,
} from './support.ts';

const order = (n: number, quantity = n) => ({ ...keyOf(n), status: 'open', quantity });

export function upgrades(target: Target): void {
  /** Six orders in the first shape, and a pushed release that has not migrated them. */
  async function unmigrated(version: Version, first?: Version, more?: (n: number) => object) {
    const releases = new Releases(target);
    const old = await releases.first(6, first, more);
    const start = releases.build(version);
    await start().push({ backfill: false });
    return { releases, old, start, db: start() };
  }

  describe.each([
    ['a renamed field', RENAMED],
    ['a changed key', MOVED],
  ])('%s, before the migration', (_, version) => {
    test('reads by key upgrade in memory', async () => {
      const { db, releases } = await unmigrated(version);
      const before = await releases.stored();
      expect(await db.Order.get(keyOf(1))).toEqual(order(1));
      expect(await db.Order.get(keyOf(1), { select: ['quantity'] })).toMatchObject({ quantity: 1 });
      expect(await db.with({ coalesce: true }).Order.get(keyOf(2))).toEqual(order(2));
      expect(await db.Order.getMany([keyOf(2), keyOf(9), keyOf(3)])).toEqual([order(2), undefined, order(3)]);
      expect(await releases.stored()).toEqual(before);
    });

    test('every kind of write finds the old item', async () => {
      const { db } = await unmigrated(version);
      await expect(db.Order.create(order(0))).rejects.toMatchObject(failure('AlreadyExists'));
      expect(await db.Order.update(keyOf(1), { add: { quantity: 10 }, if: { quantity: 1 } })).toEqual(order(1, 11));
      expect(await db.Order.upsert(keyOf(2), { add: { quantity: 10 } })).toEqual(order(2, 12));
      await db.Order.deleteMany([keyOf(3)]);
      await db.transact((tx: typeof db) => {
        tx.Order.delete(keyOf(4));
        tx.Order.put(order(5, 50));
      });
      expect((await db.migrate()).tables[0]).toMatchObject({ changed: 0, problems: [] });
      expect(new Set(await db.Order.scan().all())).toEqual(
        new Set([order(0), order(1, 11), order(2, 12), order(5, 50)]),
      );
    });

    test('a query of a partition is whole, and a scan that could not be is refused', async () => {
      const { db } = await unmigrated(version);
      await db.Order.create(order(7));
      const query = db.Order.query({ customerId: 'c1' });
      expect(await query.all()).toEqual([order(1), order(4), order(7)]);
      expect(
        await db.Order.query({ customerId: 'c2' })
          .where({ quantity: gt(2) })
          .count(),
      ).toBe(1);
      await expect(db.Order.scan().where({ quantity: 3 }).all()).rejects.toMatchObject(failure('IndexNotReady'));
    });

    test('what an index finds can be read and deleted', async () => {
      const keysOnly = { pk: 'KEYS#{status}', sk: '{orderId}', project: 'keys' };
      const indexes = { ...BY_STATUS, keysOnly };
      const { db, releases } = await unmigrated({ ...version, indexes }, { indexes });
      expect((await db.Order.byStatus({ status: 'open' }).all())[5]).toEqual(order(5));
      expect((await db.Order.keysOnly({ status: 'open' }).all())[5]).toMatchObject(keyOf(5));
      expect(await db.Order.byStatus({ status: 'open' }).deleteAll()).toBe(6);
      expect(await releases.stored()).toEqual([]);
    });
  });

  test('a query moves nothing until the new key has been pushed', async () => {
    const releases = new Releases(target);
    const old = await releases.first(6);
    const query = releases.next(MOVED).Order.query({ customerId: 'c1' });
    await expect(query.all()).rejects.toMatchObject(failure('IndexNotReady'));
    expect(await old.Order.query({ customerId: 'c1' }).count()).toBe(2);
  });

  test('once a process has seen the migration done, a request is one request', async () => {
    const { start } = await unmigrated(MOVED);
    await start().migrate();
    const sent: string[] = [];
    const db = start(intercepted(target.engine, (name) => sent.push(name)));
    await db.Order.get(keyOf(0));
    sent.length = 0;
    await db.Order.get(keyOf(1));
    await db.Order.update(keyOf(1), { add: { quantity: 1 } });
    await db.Order.query({ customerId: 'c1' }).all();
    expect(sent).toEqual(['GetItem', 'UpdateItem', 'Query']);
  });

  test('a move loses neither an update nor a delete that comes between its read and its write', async () => {
    const { db, start, releases } = await unmigrated(MOVED);
    const race = () => Promise.all([db.Order.update(keyOf(1), { add: { quantity: 10 } }), db.Order.delete(keyOf(2))]);
    await start(racedBy(target.engine, 'TransactWriteItems', race)).migrate();
    expect(await db.Order.getMany([keyOf(1), keyOf(2)])).toEqual([order(1, 11), undefined]);
    expect([(await releases.stored()).length, await problemsOf(db)]).toEqual([5, []]);
  });

  test('unique markers follow an item to its new key', async () => {
    const [email, unique] = [z.string(), ['email']];
    const { db } = await unmigrated(
      { ...MOVED, fields: { quantity: z.number(), email }, unique },
      { fields: { qty: z.number(), email }, unique },
      (n) => ({ email: `e${n}` }),
    );
    await expect(db.Order.create({ ...order(9), email: 'e3' })).rejects.toMatchObject(failure('UniqueViolation'));
    await db.Order.delete(keyOf(3));
    await db.Order.create({ ...order(9), email: 'e3' });
    await db.migrate();
    await db.Order.update(keyOf(4), { set: { email: 'new' } });
    await db.Order.create({ ...order(10), email: 'e4' });
    expect(await problemsOf(db)).toEqual([]);
  });

  test('where old and new keys overlap, an item that has yet to move is not taken for another', async () => {
    const releases = new Releases(target);
    const old = await releases.first(0);
    const ids = ['a', 'xa', 'xb', 'xxa'];
    await old.Order.putMany(ids.map((orderId) => ({ customerId: 'c', orderId, status: 'open', qty: 1 })));
    const key = { ...OLD_KEY, sk: 'O#x{orderId}' };
    const db = releases.next({ key, upgrades: [upgrade({ key: OLD_KEY })] });
    expect(await db.Order.get({ customerId: 'c', orderId: 'b' })).toBeUndefined();
    expect(await db.Order.getMany([{ customerId: 'c', orderId: 'b' }])).toEqual([undefined]);
    await db.Order.update({ customerId: 'c', orderId: 'a' }, { add: { qty: 1 } });
    expect((await db.push()).pending).toEqual([]);
    const all = await db.Order.query({ customerId: 'c' }).all();
    expect(all.map(({ orderId, qty }: Record<string, unknown>) => `${orderId}=${qty}`)).toEqual([
      'a=2',
      'xa=1',
      'xb=1',
      'xxa=1',
    ]);
  });

  test('two items that would get one key are both kept, and reported', async () => {
    const { db, releases } = await unmigrated({
      key: { ...NEW_KEY, sk: 'ORDER' },
      upgrades: [upgrade({ key: OLD_KEY })],
    });
    const { ok, tables } = await db.migrate();
    expect([ok, tables[0].problems.map(({ kind }: { kind: string }) => kind)]).toEqual([
      false,
      ['blocked', 'blocked', 'blocked'],
    ]);
    expect(await releases.stored()).toHaveLength(6);
    await expect(db.Order.get({ customerId: 'c1' })).rejects.toMatchObject(failure('IndexNotReady'));
  });

  test('an item whose upgrade throws is left as it was, and holds up no other', async () => {
    const quantity = ({ qty }: { qty: number }) => {
      if (qty === 2) throw new Error('no');
      return qty;
    };
    const { db, old } = await unmigrated({ ...RENAMED, upgrades: [upgrade({ ...RENAME, set: { quantity } })] });
    expect((await db.migrate()).tables[0]).toMatchObject({ changed: 5, problems: [{ kind: 'invalid' }] });
    await expect(db.Order.get(keyOf(2))).rejects.toMatchObject(failure('CorruptItem', /upgrade 1/));
    expect(await old.Order.get(keyOf(2))).toMatchObject({ qty: 2 });
    await db.Order.put(order(2));
    expect((await db.migrate()).ok).toBe(true);
  });

  test('upgrades chain, for items that stopped at any step', async () => {
    const { db: second, releases } = await unmigrated(MOVED);
    await second.Order.update(keyOf(1), { add: { quantity: 10 } });
    const text = {
      from: z.object({ quantity: z.number() }),
      set: { quantity: (old: { quantity: number }) => `${old.quantity}` },
    };
    const db = releases.next({
      fields: { quantity: z.string() },
      key: { pk: 'B#{customerId}', sk: '{orderId}' },
      upgrades: [...(MOVED.upgrades as unknown[]), upgrade({ ...text, key: NEW_KEY })],
    });
    const read = () => db.Order.getMany([keyOf(1), keyOf(2)]);
    const expected = [{ quantity: '11' }, { quantity: '2' }];
    expect(await read()).toMatchObject(expected);
    await db.push();
    expect(await read()).toMatchObject(expected);
    expect(await problemsOf(db)).toEqual([]);
    await expect(second.push()).rejects.toMatchObject(failure('LayoutConflict'));
  });

  test('an item that a writer moves behind the scan stops expiring too', async () => {
    const until = z.date();
    const { db, start, releases } = await unmigrated(
      { ...MOVED, fields: { quantity: z.number(), until } },
      { fields: { qty: z.number(), until }, ttl: 'until' },
      () => ({ until: new Date('2100-01-01') }),
    );
    const race = () => db.Order.update(keyOf(1), { add: { quantity: 1 } });
    const engine = racedBy(target.engine, 'TransactWriteItems', race);
    await start(engine).migrate({ segments: 1 });
    expect((await releases.stored()).filter((item) => '_ttl' in item)).toEqual([]);
  });

  test('an older release fails loudly on an upgraded item, and what it puts is upgraded again', async () => {
    const { db, old } = await unmigrated(RENAMED);
    await db.migrate();
    await expect(old.Order.get(keyOf(1))).rejects.toMatchObject(failure('StaleClient'));
    await expect(old.Order.update(keyOf(1), { add: { qty: 1 } })).rejects.toMatchObject(failure('StaleClient'));
    await old.Order.put({ ...keyOf(1), status: 'open', qty: 7 });
    expect(await db.Order.update(keyOf(1), { add: { quantity: 1 } })).toEqual(order(1, 8));
  });

  test('a table refuses a changed key that has no upgrade, even without the lock file', async () => {
    const releases = new Releases(target);
    await releases.first(1);
    const forgetful = Object.assign(new Releases(target), { name: releases.name });
    await expect(forgetful.next({ key: NEW_KEY }).push()).rejects.toMatchObject(
      failure('LayoutConflict', /primary key/),
    );
  });
}
