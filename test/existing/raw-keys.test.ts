import fc from 'fast-check';
import { defineTable } from 'keyweave';
import * as z from 'zod';
import { generateClient } from '../support/client.ts';
import { describeEachEngine } from '../support/engines.ts';

const seed = 7;
const textOf = (constraints) => fc.string({ unit: fc.constantFrom(...'aAb #$!_-0é￿😀'), maxLength: 3, ...constraints });
const compare = (a, b) => (typeof a === 'string' ? Buffer.compare(Buffer.from(a), Buffer.from(b)) : a - b);
const dates = fc.oneof(
  fc.integer({ min: -2, max: 2 }).map((days) => new Date(days * 864e5)),
  fc.constantFrom(new Date(-8e15), new Date(8e15)),
);
const KINDS = {
  text: { schema: z.string(), values: textOf() },
  wide: { schema: z.string(), values: fc.oneof(textOf({ minLength: 2, maxLength: 2 }), textOf()), width: 2 },
  number: { schema: z.number(), values: fc.constantFrom(-10, -1.5, 0, 2, 10, 100, 1e21) },
  padded: { schema: z.number(), values: fc.constantFrom(-1, 0, 1.5, 2, 10, 99, 100), pad: 2 },
  date: { schema: z.date(), values: dates },
  boolean: { schema: z.boolean(), values: fc.boolean() },
};
const TESTS = {
  gt: (order) => order > 0,
  gte: (order) => order >= 0,
  lt: (order) => order < 0,
  lte: (order) => order <= 0,
};
const refused = (error) => (error.code === 'InvalidInput' ? undefined : Promise.reject(error));
const ids = (items) => items.map(({ id }) => id).sort();

describeEachEngine('raw keys', (target) => {
  async function open(declare, options) {
    const table = defineTable(target.tableName(), options);
    declare(table);
    const db = generateClient({ table }).createDb(target.engine);
    await db.push();
    return db;
  }
  const stored = async (db, entity) =>
    (await target.engine.send('Scan', { TableName: db[entity].scan().params().TableName })).Items.filter(
      (item) => !item._layout,
    );

  test.each([
    ['text', 'text', 'X#{a}#{b}', {}],
    ['text', 'number', '{a}-{b}', {}],
    ['wide', 'text', '{a}_{b}', {}],
    ['padded', 'date', '{a}0{b}#end', {}],
    ['date', 'padded', '{a}:{b}', {}],
    ['number', 'wide', 'n{a}.{b}', {}],
    ['boolean', 'text', '{a}#{b}', { separator: false }],
    ['wide', 'text', 'X#{a}#{b}', { case: 'lower' }],
  ])('%s and %s in %s %j: every answer is right, or is refused', async (first, second, sk, format) => {
    const kinds = { a: KINDS[first], b: KINDS[second] };
    const sizes = (option) =>
      Object.fromEntries(Object.entries(kinds).flatMap(([name, kind]) => (kind[option] ? [[name, kind[option]]] : [])));
    const db = await open(
      (table) =>
        table.entity('Row', {
          schema: z.object({ id: z.int(), a: kinds.a.schema, b: kinds.b.schema }),
          key: { pk: 'P', sk, raw: { pad: sizes('pad'), width: sizes('width'), ...format } },
          keyOnly: format.case ? [] : ['a', 'b'],
        }),
      { marker: false },
    );
    const fold = (value) => (format.case ? value.toLowerCase() : value);
    const order = (item, bound) =>
      Object.keys(bound).reduce((result, field) => result || compare(fold(item[field]), fold(bound[field])), 0);
    const pair = fc.record({ a: kinds.a.values, b: kinds.b.values }, { noNullPrototype: true });
    const rows = [];
    for (const [id, key] of fc.sample(pair, { seed, numRuns: 50 }).entries()) {
      if (rows.some((row) => order(row, key) === 0)) continue;
      // `create` would fail if a different tuple had taken this key.
      if (await db.Row.create({ id, ...key }).catch(refused)) rows.push({ id, ...key });
    }
    expect(rows.length).toBeGreaterThan(3);
    expect((await db.Row.query().all()).sort((x, y) => x.id - y.id)).toEqual(rows);

    let answered = 0;
    const verbs = fc.constantFrom(...Object.keys(TESTS), 'equal', 'beginsWith');
    const question = fc.asyncProperty(pair, verbs, fc.nat(2), async ({ a, b }, verb, shape) => {
      const [given, bound] = [
        [{}, { a }],
        [{ a }, { b }],
        [{}, { a, b }],
      ][shape];
      const last = Object.keys(bound).at(-1);
      const ask = async () =>
        (verb === 'equal' ? db.Row.query({ ...given, ...bound }) : db.Row.query(given)[verb](bound)).all();
      const found = await ask().catch(refused);
      if (!found) return;
      answered++;
      const matches = (row) => {
        if (verb !== 'beginsWith') return (TESTS[verb] ?? ((result) => result === 0))(order(row, bound));
        return (shape < 2 || order(row, { a }) === 0) && fold(row[last]).startsWith(fold(bound[last]));
      };
      expect(ids(found)).toEqual(ids(rows.filter((row) => order(row, given) === 0 && matches(row))));
    });
    await fc.assert(question, { seed, numRuns: 80 });
    expect(answered).toBeGreaterThan(4);
  });

  test('without markers, keys tell entities apart, also where one goes on from another', async () => {
    const db = await open(
      (table) => {
        const key = (sk) => ({ pk: 'u#{user}', sk, raw: true });
        const user = z.string();
        table.entity('Profile', { schema: z.object({ user }), key: key('PROFILE'), keyOnly: ['user'] });
        table.entity('Device', { schema: z.object({ user, id: z.uuid() }), key: key('{id}') });
        table.entity('Post', { schema: z.object({ user, n: z.int() }), key: { ...key('p#{n}'), pk: 'u#{user}#post' } });
      },
      { marker: false },
    );
    await db.Profile.put({ user: 'a' });
    await db.Post.put({ user: 'a', n: 1 });
    await expect(db.Profile.put({ user: 'a#post' })).rejects.toThrow('without "#"');
    expect(await db.Device.query({ user: 'a' }).all()).toEqual([]);
    expect(await db.Profile.scan().all()).toEqual([{ user: 'a' }]);
    expect(await db.Post.scan().count()).toBe(1);
  });

  const declareLine = (table) =>
    table.entity('Line', {
      schema: z.object({
        id: z.string(),
        buyer: z.string(),
        rank: z.int(),
        agent: z.string().optional(),
        note: z.string(),
      }),
      key: { pk: 'l#{id}', sk: 'LINE', raw: true },
      indexes: {
        byBuyer: { index: 'GSI1', pk: 'c#{buyer}', sk: '{rank}#{buyer}', raw: { pad: { rank: 3 } } },
        byAgent: { index: 'GSI2', pk: 'a#{agent}', raw: true },
      },
      keyOnly: ['id', 'buyer', 'rank', 'agent'],
      storedAs: { note: 'Note' },
    });
  const lineTable = { marker: false, indexes: { GSI1: { pk: 'p1', sk: 's1' }, GSI2: { pk: 'p2', project: 'keys' } } };

  test('fields that live only in index keys are read, selected and updated there', async () => {
    const db = await open(declareLine, lineTable);
    await db.Line.create({ id: '1', buyer: 'x', rank: 7, note: 'n' });
    await db.Line.update({ id: '1' }, { set: { buyer: 'y', agent: 'g' } });
    await Promise.all([1, 2].map((rank) => db.Line.update({ id: '1' }, { add: { rank } })));
    const key = { pk: { S: 'l#1' }, sk: { S: 'LINE' } };
    expect(await stored(db, 'Line')).toEqual([
      { ...key, p1: { S: 'c#y' }, s1: { S: '010#y' }, p2: { S: 'a#g' }, Note: { S: 'n' } },
    ]);
    expect(await db.Line.query({ id: '1' }).select('rank').all()).toEqual([{ rank: 10 }]);
    if (target.supports('immediateIndexes'))
      expect(await db.Line.byAgent({ agent: 'g' }).all()).toEqual([{ id: '1', agent: 'g' }]);
    expect(await db.Line.update({ id: '1' }, { remove: ['agent'] })).toEqual({
      id: '1',
      buyer: 'y',
      rank: 10,
      note: 'n',
    });
    await expect(db.Line.delete({ id: '1' }, { if: { buyer: 'y' } })).rejects.toThrow('only inside the key');
  });

  test('an update does not undo a change to another field of the same key', async () => {
    const table = defineTable(target.tableName(), lineTable);
    declareLine(table);
    const { createDb } = generateClient({ table });
    const db = createDb(target.engine);
    await db.push();
    await db.Line.create({ id: '1', buyer: 'x', rank: 7, note: 'n' });
    let interrupt = () => db.Line.update({ id: '1' }, { set: { rank: 8 } });
    const send = async (operation, ...rest) => {
      const output = await target.engine.send(operation, ...rest);
      if (operation === 'GetItem') await interrupt?.();
      interrupt = undefined;
      return output;
    };
    expect(await createDb({ send }).Line.update({ id: '1' }, { set: { buyer: 'y' } })).toMatchObject({
      buyer: 'y',
      rank: 8,
    });
  });

  test('a key that does not fit its template is a corrupt item', async () => {
    const db = await open(declareLine, lineTable);
    const Item = { pk: { S: 'l#1' }, sk: { S: 'LINE' }, p1: { S: 'c#y' }, s1: { S: '7#y' }, Note: { S: 'n' } };
    await target.engine.send('PutItem', { TableName: db.Line.scan().params().TableName, Item });
    await expect(db.Line.get({ id: '1' })).rejects.toMatchObject({
      code: 'CorruptItem',
      details: { fields: ['rank'] },
    });
  });
});

test.each([
  ['an escaped key', { key: { pk: '{a}', sk: 'S' }, keyOnly: ['a'] }, 'can give a back'],
  ['a key that drops case', { key: { pk: '{a}', sk: 'S', raw: { case: 'lower' } }, keyOnly: ['a'] }, 'can give a back'],
  ['a field in no key', { keyOnly: ['b'] }, 'can give b back'],
  [
    'a sparse index',
    { indexes: { x: { index: 'GSI1', pk: '{b}', raw: true, when: { a: 'x' } } }, keyOnly: ['b'] },
    'can give b back',
  ],
  ['padded text', { key: { pk: '{a}', sk: 'S', raw: { pad: { a: 3 } } } }, 'would get one key'],
  [
    'an index that keeps the case that the primary key drops',
    { key: { pk: '{a}', sk: 'S', raw: { case: 'lower' } }, indexes: { x: { pk: '{a}#{b}' } } },
    'ignores the case of a',
  ],
])('generate refuses %s', (_, options, message) => {
  const table = defineTable('refusals', { indexes: { GSI1: { pk: 'p1' } } });
  const schema = z.object({ a: z.string(), b: z.string() });
  table.entity('Row', { schema, key: { pk: '{a}', sk: 'S', raw: true }, ...options });
  const errors = [expect.objectContaining({ message: expect.stringContaining(message) })];
  expect(() => generateClient({ table })).toThrow(expect.objectContaining({ errors }));
});
