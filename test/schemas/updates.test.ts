import { decimal, defineTable, exists, gt, gte, not, stored, ulid, uuidv7 } from 'keyweave';
import * as z from 'zod';
import { generateClient } from '../support/client.ts';
import { describeEachEngine } from '../support/engines.ts';
import { thingsOn } from './support.ts';

const invalid = { code: 'InvalidInput' };

describeEachEngine('paths into stored types', (target) => {
  const open = thingsOn(target);

  test('records and tuples are updated, tested and selected by path', async () => {
    const key = { id: 'paths' };
    const { Thing } = await open({
      stock: z.record(z.string(), z.object({ count: z.int().min(0) })),
      point: z.tuple([z.string(), z.number()], z.boolean()),
    });
    await Thing.put({ ...key, stock: { a: { count: 1 }, b: { count: 2 } }, point: ['x', 1, true] });
    const changes = {
      set: { 'stock["c.d"]': { count: 3 }, 'point[0]': 'y' },
      add: { 'stock.a.count': 4, 'point[1]': 1 },
      remove: ['stock.b', 'point[2]'],
      if: { 'stock.b.count': gt(1), 'point[0]': 'x' },
    };
    const after = { ...key, stock: { a: { count: 5 }, 'c.d': { count: 3 } }, point: ['y', 2] };
    expect(await Thing.update(key, changes)).toEqual(after);
    expect(await Thing.get(key, { select: ['stock.a'], consistent: true })).toEqual({ stock: { a: { count: 5 } } });
  });

  test('no update stores what the schema would refuse', async () => {
    const key = { id: 'refused' };
    const { Thing } = await open({
      full: z.record(z.enum(['a', 'b']), z.int()),
      codes: z.record(z.string().length(2), z.int()).refine((codes) => Object.keys(codes).length < 2),
      point: z.tuple([z.string(), z.int().max(5)]),
      either: z.discriminatedUnion('type', [
        z.object({ type: z.literal('a'), n: z.int() }),
        z.object({ type: z.literal('b') }),
      ]),
      both: z.object({ n: z.int() }).and(z.object({ n: z.int().max(1) })),
      price: decimal({ scale: 2, min: 0 }),
      extra: z.unknown(),
    });
    const item = {
      ...key,
      full: { a: 1, b: 2 },
      codes: { de: 1 },
      point: ['x', 5],
      either: { type: 'b' },
      both: { n: 1 },
      price: '1',
      extra: 1,
    };
    await Thing.put(item);
    const cyclic = { self: {} };
    cyclic.self = cyclic;
    for (const changes of [
      { remove: ['full.a'] },
      { set: { 'full.c': 1 } },
      { set: { 'codes.deu': 1 } },
      { set: { 'codes.fr': 1 } },
      { remove: ['point[0]'] },
      { set: { 'point[2]': 1 } },
      { append: { point: [1] } },
      { add: { 'point[1]': 1 } },
      { set: { 'either.type': 'a' } },
      { set: { 'both.n': 2 } },
      { add: { price: '-1.01' } },
      { add: { price: '0.001' } },
      { add: { price: 1 } },
      { set: { price: '1'.repeat(39) } },
      { set: { extra: new Date() } },
      { set: { extra: cyclic } },
    ]) {
      await expect(Thing.update(key, changes)).rejects.toMatchObject(invalid);
    }
    expect(await Thing.get(key, { consistent: true })).toEqual(item);
    await expect(Thing.update(key, { set: { price: '2' }, if: { 'either.type': 'a' } })).rejects.toMatchObject({
      code: 'ConditionFailed',
    });
    expect((await Thing.update(key, { set: { price: '2' }, if: { 'either.type': 'b' } })).price).toBe('2');
  });

  test('paths go to any depth of a recursive type', async () => {
    const key = { id: 'tree' };
    const Tree = z.object({ n: z.int().max(9), children: z.lazy(() => z.array(Tree)) });
    const { Thing } = await open({ tree: Tree });
    const leaf = (n) => ({ n, children: [] });
    await Thing.put({ ...key, tree: { n: 1, children: [{ n: 2, children: [leaf(3)] }] } });
    const { tree } = await Thing.update(key, { add: { 'tree.children[0].children[0].n': 1 } });
    expect(tree.children[0].children).toEqual([leaf(4)]);
    await expect(Thing.update(key, { append: { 'tree.children[0].children': [leaf(10)] } })).rejects.toMatchObject(
      invalid,
    );
  });

  test('an entity can hold items of its own schema', async () => {
    const table = defineTable(target.tableName());
    const schema = z.object({
      id: z.string(),
      get parts() {
        return z.array(schema).default([]);
      },
    });
    table.entity('Part', { schema, key: { pk: '{id}', sk: 'P' } });
    const db = generateClient({ table }).createDb(target.engine);
    await db.push();
    await db.Part.put({ id: 'a', parts: [{ id: 'b' }] });
    const { parts } = await db.Part.update({ id: 'a' }, { append: { 'parts[0].parts': [{ id: 'c' }] } });
    expect(parts).toEqual([{ id: 'b', parts: [{ id: 'c', parts: [] }] }]);
  });

  test('an upsert changes the inside of a read-only default, and old items read it too', async () => {
    const { Thing } = await open({ counts: z.record(z.string(), z.int()).readonly().default({ a: 1 }) });
    expect((await Thing.upsert({ id: 'frozen' }, { add: { 'counts.a': 1 } })).counts).toEqual({ a: 2 });
    await (await open({})).Thing.put({ id: 'before' });
    const changes = { add: { 'counts.b': 1 }, if: { 'counts.a': 1, 'counts.constructor': not(exists()) } };
    expect((await Thing.update({ id: 'before' }, changes)).counts).toEqual({ a: 1, b: 1 });
  });

  test('nested fields are stored under their aliases', async () => {
    const key = { id: 'alias' };
    const { Thing, raw } = await open(
      { lines: z.array(z.object({ price: z.int() })) },
      { storedAs: { lines: 'l', 'lines.price': 'p' } },
    );
    await Thing.put({ ...key, lines: [{ price: 1 }] });
    expect((await Thing.update(key, { add: { 'lines[0].price': 1 } })).lines).toEqual([{ price: 2 }]);
    expect((await raw(key.id)).l).toEqual({ L: [{ M: { p: { N: '2' } } }] });
  });

  test('decimals add exactly in one request, and sort by value in keys', async () => {
    const { Thing } = await open(
      { price: decimal(), balance: decimal({ min: 0 }).default('0.1') },
      { indexes: { byPrice: { local: true, sk: '{price}' } }, key: { pk: 'T', sk: '{id}' } },
    );
    const prices = ['-10', '-9.5', '0', '0.10000000000000000000001', '0.10000000000000000000002', '9', '10'];
    for (const price of prices.toReversed()) await Thing.put({ id: price, price });
    const pricesOf = async (query) => (await query.consistent().all()).map(({ price }) => price);
    expect(await pricesOf(Thing.byPrice())).toEqual(prices);
    expect(await pricesOf(Thing.byPrice().gt({ price: prices[3] }))).toEqual(prices.slice(4));
    expect(await pricesOf(Thing.byPrice({ price: '9.00' }))).toEqual(['9']);
    expect(await pricesOf(Thing.byPrice().where({ price: gte('9.0') }))).toEqual(['9', '10']);
    const changes = { add: { balance: '0.20' } };
    expect(Thing.params('update', { id: '9' }, changes).input.UpdateExpression).toMatch(/^ADD /);
    expect((await Thing.update({ id: '9' }, changes)).balance).toBe('0.3');
    await Thing.update({ id: '9' }, { add: { price: '1.5' } });
    expect((await pricesOf(Thing.byPrice())).slice(-2)).toEqual(['10', '10.5']);
  });

  test('a date in seconds loses its milliseconds on a write, but not as a bound', async () => {
    const { Thing } = await open(
      { at: stored(z.date().default(new Date(12_900)), 'epochSeconds') },
      { indexes: { byTime: { local: true, sk: '{at}' } } },
    );
    expect((await Thing.create({ id: 'a' })).at).toEqual(new Date(12_000));
    const query = Thing.byTime({ id: 'a' }).consistent();
    expect(await query.gte({ at: new Date(12_500) }).count()).toBe(0);
    expect(await query.lt({ at: new Date(12_500) }).count()).toBe(1);
    expect(await query.where({ at: gte(new Date(12_500)) }).count()).toBe(0);
  });

  test('generated ids rise, and never stand in for what an old item lacks', async () => {
    const { Thing } = await open({ a: uuidv7(), b: ulid() });
    const items = await Promise.all(Array.from({ length: 20 }, (_, n) => Thing.put({ id: `id${n}` })));
    for (const ids of [items.map(({ a }) => a), items.map(({ b }) => b)]) expect([...new Set(ids)].sort()).toEqual(ids);
    await (await open({})).Thing.put({ id: 'old' });
    await expect(Thing.get({ id: 'old' }, { consistent: true })).rejects.toMatchObject({ code: 'CorruptItem' });
  });

  // dynalite itself loses such a key.
  (target.name === 'dynalite' ? test.skip : test)('__proto__ is a key like any other', async () => {
    const key = { id: 'proto' };
    const { Thing } = await open({ counts: z.record(z.string(), z.int()), json: z.json() });
    const json = '[{"a":{"__proto__":{"x":1}}}]';
    await Thing.put({ ...key, counts: JSON.parse('{"__proto__":1}'), json: JSON.parse(json) });
    const item = await Thing.update(key, { add: { 'counts.__proto__': 1, 'counts.constructor': 1 } });
    expect(Object.entries(item.counts).sort()).toEqual([
      ['__proto__', 2],
      ['constructor', 1],
    ]);
    expect(JSON.stringify(item.json)).toBe(json);
    await expect(Thing.update(key, { set: { counts: JSON.parse('{"__proto__":"x"}') } })).rejects.toMatchObject(
      invalid,
    );
  });
});
