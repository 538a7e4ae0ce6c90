import { beginsWith, contains, oneOf } from 'keyweave';
import * as z from 'zod';
import { codeOf, column, open, testWith } from './harness.ts';

const key = { pk: 'THING#{id}', sk: 'THING' };
const id = z.string();
const pair = z.object({ low: z.int(), high: z.int() });
const isOrdered = (value) => !value || value.low <= value.high;
const numbers = z.array(z.int());

/** A schema, a value that it accepts, and an update that would take the value outside it. */
const BREACHES = [
  [z.number().multipleOf(5), 5, { add: { v: 1 } }],
  [z.number().positive().brand('Price'), 1, { add: { v: -1 } }],
  [z.number().lt(1).nullable(), null, { add: { v: 1 } }],
  [z.number().min(5).optional(), undefined, { add: { v: 1 } }],
  [
    z
      .number()
      .optional()
      .refine((n) => n !== 2),
    1,
    { add: { v: 1 } },
  ],
  [z.number().pipe(z.number().max(1)), 1, { add: { v: 1 } }],
  [z.coerce.number().max(1), 1, { add: { v: 1 } }],
  [z.preprocess(Number, z.number().max(1)), 1, { add: { v: 1 } }],
  [z.lazy(() => z.number().max(1)), 1, { add: { v: 1 } }],
  [z.number().max(1).catch(0), 1, { add: { v: 1 } }],
  [z.union([z.number().max(1), z.string()]), 1, { add: { v: 1 } }],
  [z.literal([1, 5]), 1, { add: { v: 1 } }],
  [z.int(), Number.MAX_SAFE_INTEGER, { add: { v: 1 } }],
  [z.uint32(), 0, { add: { v: -1 } }],
  [z.uint64(), 0n, { add: { v: -1n } }],
  [z.bigint().max(1n), 1n, { add: { v: 1n } }],
  [z.bigint(), 1n, { add: { v: 0.5 } }],
  [numbers.nonempty(), [1], { remove: ['v[0]'] }],
  [numbers.max(1).readonly(), [1], { prepend: { v: [2] } }],
  [numbers.default([]).refine((list) => !list.includes(2)), [1], { set: { 'v[0]': 2 } }],
  [numbers.pipe(numbers.max(1)), [1], { append: { v: [2] } }],
  [z.tuple([z.int(), z.int()]), [1, 2], { remove: ['v[0]'] }],
  [z.tuple([z.int(), z.int()]), [1, 2], { append: { v: [3] } }],
  [z.tuple([z.int(), z.int().optional(), z.string().optional()]), [1, 2, 'x'], { remove: ['v[1]'] }],
  [z.set(z.int()).min(1), new Set([1]), { delete: { v: [1] } }],
  [z.set(z.int().max(1)), new Set([1]), { add: { v: [2] } }],
  [pair.optional().refine(isOrdered), { low: 1, high: 1 }, { add: { 'v.low': 1 } }],
  [pair.pipe(pair.refine(isOrdered)), { low: 1, high: 1 }, { set: { 'v.low': 2 } }],
  [z.array(pair.refine(isOrdered)), [{ low: 1, high: 1 }], { set: { 'v[0].high': 0 } }],
  [z.record(z.enum(['a', 'b']), z.int()), { a: 1, b: 2 }, { remove: ['v.a'] }],
  [z.record(z.string().max(1), z.int()), {}, { add: { 'v.long': 1 } }],
  [z.record(z.string(), z.int().min(2)), {}, { add: { 'v.a': 1 } }],
  [
    z.discriminatedUnion('kind', [
      z.object({ kind: z.literal('a'), n: z.int() }),
      z.object({ kind: z.literal('b'), s: z.string() }),
    ]),
    { kind: 'a', n: 1 },
    { set: { 'v.kind': 'b' } },
  ],
];

export function ruleCases(target) {
  testWith(target, 'documentEquality')(
    'no operator takes a value outside its schema, however that is written',
    async () => {
      const { db } = await open(target, (table) => {
        for (const [n, [v]] of BREACHES.entries())
          table.entity(`E${n}`, { schema: z.object({ id, v }), key: { pk: '{id}', sk: `E${n}` } });
      });
      const accepted = [];
      for (const [n, [, v, changes]] of BREACHES.entries()) {
        await db[`E${n}`].put({ id: '1', v });
        const code = await db[`E${n}`].update({ id: '1' }, changes).then(
          () => 'Stored',
          (error) => error.code,
        );
        if (code !== 'InvalidInput') accepted.push([n, changes, code]);
      }
      expect(accepted).toEqual([]);
    },
  );

  test('an optional field with a default is indexed as it is read', async () => {
    const schema = z.object({ id, a: z.string().default('x').optional(), b: z.string().optional().default('x') });
    const indexes = { byA: { pk: 'A#{a}' }, byB: { pk: 'B#{b}' } };
    const { db } = await open(target, (table) => table.entity('Thing', { schema, key, indexes }));
    await db.Thing.put({ id: '1', a: 'y', b: 'y' });
    for (const field of ['a', 'b']) {
      expect(await codeOf(db.Thing.update({ id: '1' }, { remove: [field] }))).toBe('InvalidInput');
    }
    await db.Thing.put({ id: '1' });
    expect([await db.Thing.byA({ a: 'x' }).count(), await db.Thing.byB({ b: 'x' }).count()]).toEqual([1, 1]);
  });

  test('text operators follow the normalisation of a field', async () => {
    const word = z.string().trim().toLowerCase();
    const schema = z.object({ id, name: word, tags: z.set(word) });
    const { db } = await open(target, (table) => table.entity('Thing', { schema, key }));
    await db.Thing.putMany([
      { id: '1', name: 'New York', tags: new Set(['Big']) },
      { id: '2', name: 'Newark', tags: new Set() },
    ]);
    for (const condition of [
      { name: beginsWith('NEW ') },
      { name: contains(' ') },
      { name: contains('YORK') },
      { tags: contains(' BIG') },
    ]) {
      expect(column(await db.Thing.scan().consistent().where(condition).all(), 'id')).toEqual(['1']);
    }
    expect(() => oneOf('text')).toThrow('a list');
  });

  test('without markers, entities whose keys differ only by their schemas stay apart', async () => {
    const uuid = '0f8fad5b-d9cb-469f-a165-70867728950e';
    const parts = { Profile: ['PROFILE'], Session: ['{v}', z.uuid(), uuid] };
    const others = { Tab: ['T#{v}', z.enum(['a', 'b']), 'a'], Top: ['T#top'], Num: ['T#{v}', z.number(), 1] };
    const all = Object.entries({ ...parts, ...others });
    const { db } = await open(
      target,
      (table) => {
        for (const [name, [sk, v = z.string()]] of all)
          table.entity(name, { schema: z.object({ id, v }), key: { pk: '{id}', sk } });
      },
      { table: { marker: false } },
    );
    for (const [name, [, , v = name]] of all) await db[name].put({ id: '1', v });
    for (const [name, [, , v = name]] of all) {
      for (const query of [db[name].query({ id: '1' }), db[name].scan()]) {
        expect([await query.consistent().all(), await query.consistent().count()]).toEqual([[{ id: '1', v }], 1]);
      }
    }
  });

  test("a field that could pass for another entity's marker is refused", async () => {
    const declare = (type) => (table) => {
      table.entity('Order', { schema: z.object({ id }), key, marker: { type: 'order' } });
      table.entity('Event', { schema: z.object({ id, type }), key: { pk: 'EVENT#{id}', sk: 'EVENT' } });
    };
    await expect(open(target, declare(z.string()))).rejects.toThrow('could pass for');
    await expect(open(target, declare(z.enum(['click', 'order'])))).rejects.toThrow('could pass for');
    await open(target, declare(z.enum(['click', 'view'])), { push: false });
  });
}
