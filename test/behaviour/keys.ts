import { gt, or } from 'keyweave';
import * as z from 'zod';
import { codeOf, column, type Db, open, pagesOf, range, testWith } from './harness.ts';

export function keyCases(target) {
  let db: Db;
  beforeAll(async () => {
    ({ db } = await open(target, (table) => {
      const entity = (name, shape, pk, sk) => table.entity(name, { schema: z.object(shape), key: { pk, sk } });
      const text = z.string();
      entity('Pair', { a: text, b: text, note: text }, 'PAIR#{a}#{b}', '{a}#{b}');
      const Order = entity('Order', { shop: text, id: text }, 'SHOP#{shop}', 'ORDER#{id}');
      const Line = entity('Line', { shop: text, id: text, n: z.int() }, 'SHOP#{shop}', 'ORDER#{id}#LINE#{n}');
      table.collection('WithLines', [Order, Line]);
      entity('Offer', { price: z.number(), id: text }, 'OFFERS', '{price}#{id}');
      entity('Visit', { day: z.int(), id: text }, 'VISITS', 'V#{day}#{id}');
      entity('Tag', { name: text.trim().toLowerCase() }, 'TAGS', '{name}');
    }));
    await db.Visit.putMany([1, 2, 3, 20].flatMap((day) => ['a', 'm', 'z'].map((id) => ({ day, id }))));
  });
  const visits = async (query) => (await query.all()).map(({ day, id }) => day + id).join(' ');

  test.each([
    ['M1: letter case keeps items apart', ['Acme', '1'], ['acme', '1']],
    ['M2: a separator in a value keeps items apart', ['x#y', 'z'], ['x', 'y#z']],
    ['an escape in a value keeps items apart', ['#', ''], ['$23', '$']],
  ])('%s', async (_, ...pairs) => {
    for (const [a, b] of pairs) await db.Pair.create({ a, b, note: a });
    for (const [a, b] of pairs) expect(await db.Pair.query({ a, b }).all()).toEqual([{ a, b, note: a }]);
  });

  test('M3: an order comes with its own lines alone', async () => {
    for (const id of ['1', '10', '1 ', '1#LINE', '']) {
      await db.Order.put({ shop: 's', id });
      await db.Line.putMany([10, 2].map((n) => ({ shop: 's', id, n })));
    }
    const key = { shop: 's', id: '1' };
    const Line = [2, 10].map((n) => ({ ...key, n }));
    expect(await db.WithLines(key).all()).toEqual({ Order: [key], Line });
    expect(await db.WithLines(key).count()).toBe(3);
    expect(await db.Line.query(key).all()).toEqual(Line);
    expect(await db.WithLines({ shop: 's' }).gt({ id: '' }).lt({ id: '1 ' }).all()).toEqual({ Order: [key], Line });
    expect(column(await db.Order.query({ shop: 's' }).all(), 'id')).toEqual(['', '1', '1 ', '1#LINE', '10']);
  });

  test('M4: numbers in a composite key sort by value', async () => {
    const prices = [-10, -2, -0.5, 0, 2, 9.99, 10, 100];
    await db.Offer.putMany(prices.map((price) => ({ price, id: 'x' })));
    expect(column(await db.Offer.query().all(), 'price')).toEqual(prices);
    expect(column(await db.Offer.query().between({ price: 2 }, { price: 10 }).all(), 'price')).toEqual([2, 9.99, 10]);
  });

  test('M5: a bound on a leading field covers all of its items', async () => {
    const all = db.Visit.query();
    expect(await visits(all.gt({ day: 2 }))).toBe('3a 3m 3z 20a 20m 20z');
    expect(await visits(all.lte({ day: 2 }))).toBe('1a 1m 1z 2a 2m 2z');
    expect(await visits(all.lt({ day: 2 }))).toBe('1a 1m 1z');
    expect(await visits(all.between({ day: 2 }, { day: 2 }))).toBe('2a 2m 2z');
    expect(await visits(all.between({ day: 3 }, { day: 2 }))).toBe('');
  });

  test('M6: a bound on the second field stays within the first', async () => {
    expect(await visits(db.Visit.query({ day: 2 }).gt({ id: 'm' }))).toBe('2z');
    expect(await visits(db.Visit.query({ day: 2 }).lt({ id: 'm' }))).toBe('2a');
    expect(await db.Visit.query({ day: 2 }).gt({ id: 'm' }).count()).toBe(1);
  });

  test('M7: a sort field without the one before it is refused', async () => {
    expect(await codeOf(db.Visit.query({ id: 'm' }).all())).toBe('InvalidInput');
    expect(await codeOf(db.Visit.query().gt({ id: 'm' }).all())).toBe('InvalidInput');
    expect(await codeOf(db.Visit.query({ day: undefined }).all())).toBe('InvalidInput');
  });

  test('keys, bounds, prefixes and conditions are normalised as the field is', async () => {
    await db.Tag.putMany([' New York ', 'Newark'].map((name) => ({ name })));
    expect(await db.Tag.get({ name: 'NEWARK' }, { consistent: true })).toEqual({ name: 'newark' });
    expect(await db.Tag.query().beginsWith({ name: 'New ' }).all()).toEqual([{ name: 'new york' }]);
    expect(await db.Tag.query().gt({ name: 'NEW YORK' }).all()).toEqual([{ name: 'newark' }]);
    expect(await db.Tag.query().where({ name: 'NEWARK' }).count()).toBe(1);
  });

  test('a key past the size limit is refused', async () => {
    expect(await codeOf(db.Tag.put({ name: 'x'.repeat(1025) }))).toBe('InvalidInput');
  });

  test.each([undefined, false])('a number key and no sort key, with marker %s', async (marker) => {
    const schema = z.object({ Id: z.number(), Maker: z.string().optional(), Price: z.number() });
    const { db } = await open(
      target,
      (table) => table.entity('Product', { schema, indexes: { byMaker: { index: 'ByMaker' } } }),
      { table: { pk: 'Id', marker, indexes: { ByMaker: { pk: 'Maker', sk: 'Price' } } } },
    );
    const ids = [-1.5, 0, 1e-7, 1e21, 7];
    await db.Product.putMany(ids.map((Id, Price) => ({ Id, Maker: 'm', Price })));
    expect(db.Product.key({ Id: 7 })).toEqual({ Id: { N: '7' } });
    expect(column(await db.Product.getMany(ids.map((Id) => ({ Id }))), 'Id')).toEqual(ids);
    expect(await db.Product.update({ Id: 7 }, { remove: ['Maker'], add: { Price: 1 } })).toEqual({ Id: 7, Price: 5 });
    expect(await codeOf(db.Product.update({ Id: 8 }, { set: { Price: 1 } }))).toBe('NotFound');
    const pages = await pagesOf(db.Product.byMaker({ Maker: 'm' }).gt({ Price: 0 }).lt({ Price: 9 }), { limit: 1 });
    expect(pages.flatMap((page) => column(page.items, 'Id'))).toEqual([0, 1e-7, 1e21]);
    expect(await db.Product.scan().count()).toBe(5);
    expect((await db.Product.scan().all()).length).toBe(5);
  });

  test('a condition can test a field that is itself a key attribute', async () => {
    const schema = z.object({ forum: z.string(), n: z.int() });
    const { db } = await open(target, (table) => table.entity('Post', { schema }), { table: { pk: 'forum', sk: 'n' } });
    await db.Post.putMany(range(3).map((n) => ({ forum: 'f', n })));
    expect(
      await db.Post.scan()
        .where({ n: gt(0) })
        .count(),
    ).toBe(2);
    // DynamoDB allows no filter on the keys of the index being queried.
    const query = db.Post.query({ forum: 'f' }).where(or({ n: 0 }, { n: gt(1) }));
    expect([await query.select('n').all(), await query.count()]).toEqual([[{ n: 0 }, { n: 2 }], 2]);
  });

  test("a tenant's client can use an index whose sort key is the tenant's field", async () => {
    const schema = z.object({ team: z.string(), user: z.string() });
    const { db } = await open(
      target,
      (table) => table.entity('Seat', { schema, indexes: { byUser: { index: 'Inverse' } } }),
      {
        table: { pk: 'team', sk: 'user', tenant: 'team', indexes: { Inverse: { pk: 'user', sk: 'team' } } },
      },
    );
    await db.Seat.putMany(['a', 'b'].map((team) => ({ team, user: 'u' })));
    expect(await db.tenant('b').Seat.byUser({ user: 'u' }).all()).toEqual([{ team: 'b', user: 'u' }]);
  });

  testWith(target, 'addIndex')('an index with several attributes in each key', async () => {
    const schema = z.object({ Id: z.int(), Maker: z.string(), Kind: z.string(), Year: z.int(), Price: z.number() });
    const { db } = await open(
      target,
      (table) => table.entity('Product', { schema, indexes: { byMaker: { index: 'ByMaker' } } }),
      { table: { pk: 'Id', indexes: { ByMaker: { pk: ['Maker', 'Kind'], sk: ['Year', 'Price'] } } } },
    );
    const partition = { Maker: 'm', Kind: 'k' };
    await db.Product.putMany(range(9).map((Id) => ({ Id, ...partition, Year: Id % 3, Price: -Id })));
    const ids = async (query) => (await pagesOf(query, { limit: 2 })).flatMap((page) => column(page.items, 'Id'));
    expect(await ids(db.Product.byMaker(partition).gt({ Year: 0 }))).toEqual([7, 4, 1, 8, 5, 2]);
    expect(await ids(db.Product.byMaker({ ...partition, Year: 1 }).lt({ Price: -1 }))).toEqual([7, 4]);
  });
}
