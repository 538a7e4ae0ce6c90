import fc from 'fast-check';
import { decimal, stored } from 'keyweave';
import * as z from 'zod';
import * as mini from 'zod/mini';
import { describeEachEngine } from '../support/engines.ts';
import { refusalOf, thingModel, thingsOn } from './support.ts';

const Tree = z.object({
  name: z.string(),
  get children() {
    return z.array(Tree);
  },
  get next() {
    return Tree.nullable().optional();
  },
});
const Nested = z.lazy(() => z.union([z.bigint(), z.date(), z.array(Nested)]));
const Payment = z.discriminatedUnion('type', [
  z.object({ type: z.literal('card'), at: z.date() }),
  z.object({ type: z.literal('note'), at: z.string() }),
]);
const url = z.codec(z.url(), z.instanceof(URL), { decode: (text) => new URL(text), encode: (value) => value.href });
enum Level {
  Low,
  High,
}
const day = new Date('2024-05-01T10:00:00.000Z');
const iso = day.toISOString();
const M = (members) => ({ M: members });

const CASES = [
  ['a 30-digit bigint', z.bigint(), 10n ** 29n + 1n, { N: '100000000000000000000000000001' }],
  ['a 23-digit decimal', decimal(), '1234567890123.1234567891', { N: '1234567890123.1234567891' }],
  ['a date', z.date(), day, { S: iso }],
  ['an empty set', z.set(z.string()), new Set(), undefined],
  ['a set of decimals', z.set(decimal()), new Set(['0.1']), { NS: ['0.1'] }],
  ['epoch seconds', stored(z.date(), 'epochSeconds').optional(), day, { N: '1714557600' }],
  ['epoch milliseconds', stored(z.date().nullable(), 'epochMilliseconds'), day, { N: '1714557600000' }],
  ['a URL', stored(z.instanceof(URL), url), new URL('https://a.example/x'), { S: 'https://a.example/x' }],
  ['a flag as text', stored(z.boolean(), z.stringbool({ truthy: ['yes'], falsy: ['no'] })), false, { S: 'no' }],
  ['null', z.null(), null, { NULL: true }],
  ['mixed literals', z.literal(['a', 1, true, null]), 1, { N: '1' }],
  ['a native enum', z.enum(Level), Level.High, { N: '1' }],
  ['date-like text beside a date', z.union([z.string(), stored(z.date(), 'epochMilliseconds')]), iso, { S: iso }],
  [
    'one option of a discriminated union',
    Payment,
    { type: 'card', at: day },
    M({ type: { S: 'card' }, at: { S: iso } }),
  ],
  ['the other option', Payment, { type: 'note', at: iso }, M({ type: { S: 'note' }, at: { S: iso } })],
  [
    'the fuller of two objects',
    z.union([z.strictObject({ a: z.number() }), z.object({ a: z.number(), b: z.number() })]),
    { a: 1, b: 2 },
    M({ a: { N: '1' }, b: { N: '2' } }),
  ],
  ['a tuple', z.tuple([z.date(), z.string().optional()]), [day], { L: [{ S: iso }] }],
  ['a tuple with a rest', z.tuple([z.string()], z.bigint()), ['a', 1n], { L: [{ S: 'a' }, { N: '1' }] }],
  ['a record', z.record(z.string(), z.set(z.int())), { 'a.b': new Set() }, M({ 'a.b': { L: [] } })],
  ['a partial record', z.partialRecord(z.enum(['a', 'b']), z.date()), { b: day }, M({ b: { S: iso } })],
  ['a map', z.map(z.int(), z.date()), new Map([[1, day]]), { L: [{ L: [{ N: '1' }, { S: iso }] }] }],
  [
    'an intersection',
    z.object({ n: z.bigint() }).and(Payment),
    { n: 1n, type: 'card', at: day },
    M({ n: { N: '1' }, type: { S: 'card' }, at: { S: iso } }),
  ],
  [
    'a loose object',
    z.looseObject({ a: z.date() }),
    { a: day, b: [null] },
    M({ a: { S: iso }, b: { L: [{ NULL: true }] } }),
  ],
  [
    'a catchall',
    z.object({ a: z.string() }).catchall(z.date()),
    { a: iso, b: day },
    M({ a: { S: iso }, b: { S: iso } }),
  ],
  ['JSON', z.json(), { a: [1, 'x', null] }, M({ a: { L: [{ N: '1' }, { S: 'x' }, { NULL: true }] } })],
  [
    'recursion by getters',
    Tree,
    { name: 'a', children: [{ name: 'b', children: [], next: null }] },
    M({ name: { S: 'a' }, children: { L: [M({ name: { S: 'b' }, children: { L: [] }, next: { NULL: true } })] } }),
  ],
  ['recursion by z.lazy', Nested, [1n, [day]], { L: [{ N: '1' }, { L: [{ S: iso }] }] }],
  ['a read-only list', z.array(z.int()).readonly(), [1], { L: [{ N: '1' }] }],
  ['zod/mini', mini.optional(mini.record(mini.string(), mini.date())), { a: day }, M({ a: { S: iso } })],
];

const text = fc.oneof(fc.string({ unit: 'grapheme', maxLength: 4 }), fc.constantFrom(iso, '1.50', '1'));
const date = fc.date({ noInvalidDate: true });
const key = fc.constantFrom('a', 'b', 'x.y', 'valueOf', 'type');
const object = (members) => fc.record(members, { noNullPrototype: true });
const short = { maxLength: 2 };

/** A schema, and values that it accepts. */
const { typed } = fc.letrec((tie) => ({
  typed: fc.oneof({ maxDepth: 3, depthSize: 'large' }, tie('leaf'), tie('container'), tie('container')),
  leaf: fc.constantFrom(
    [z.string(), text],
    [z.number(), fc.integer().map((value) => value / 8)],
    [z.bigint(), fc.bigInt(-(10n ** 37n), 10n ** 37n)],
    [decimal(), fc.bigInt(1n, 10n ** 30n).map((value) => `${value}.0000001`)],
    [z.boolean(), fc.boolean()],
    [z.date(), date],
    [stored(z.date(), 'epochMilliseconds'), date],
    [z.instanceof(Uint8Array), fc.uint8Array({ minLength: 1, maxLength: 3 })],
    [z.literal(['a', 2, null]), fc.constantFrom('a', 2, null)],
    [z.set(z.date()), fc.array(date, { maxLength: 1 }).map((all) => new Set(all))],
  ),
  container: fc.tuple(fc.nat(8), tie('typed'), tie('typed')).map(
    ([kind, [a, as], [b, bs]]) =>
      [
        [z.array(a), fc.array(as, short)],
        [z.tuple([a, b]), fc.tuple(as, bs)],
        [z.object({ a, b: b.optional() }), fc.oneof(object({ a: as }), object({ a: as, b: bs }))],
        [z.record(z.string(), a), fc.dictionary(key, as, { maxKeys: 2, noNullPrototype: true })],
        [z.map(z.string(), a), fc.array(fc.tuple(text, as), short).map((pairs) => new Map(pairs))],
        [a.nullable(), fc.option(as)],
        [z.union([a, b]), fc.oneof(as, bs)],
        [z.union([z.object({ a, b }), z.object({ a: b })]), fc.oneof(object({ a: as, b: bs }), object({ a: bs }))],
        [
          z.discriminatedUnion('type', [z.object({ a, type: z.literal(1) }), z.object({ a: b, type: z.literal(2) })]),
          fc.oneof(object({ a: as, type: fc.constant(1) }), object({ a: bs, type: fc.constant(2) })),
        ],
      ][kind],
  ),
}));

describeEachEngine('stored types', (target) => {
  const open = thingsOn(target);

  test.each(CASES)('%s comes back as written', async (id, value, given, attribute) => {
    const { Thing, raw } = await open({ value });
    await Thing.put({ id, value: given });
    expect(await Thing.get({ id }, { consistent: true })).toEqual({ id, value: given });
    expect((await raw(id)).value).toEqual(attribute);
  });

  test('a codec takes its input, and stores it where its output has no stored form', async () => {
    const { Thing, raw } = await open({ links: z.array(url) });
    await Thing.put({ id: 'codec', links: ['https://a.example/'] });
    expect((await Thing.get({ id: 'codec' }, { consistent: true })).links[0].hostname).toBe('a.example');
    expect((await raw('codec')).links).toEqual({ L: [{ S: 'https://a.example/' }] });
  });

  test('options that differ only in their checks are kept apart', async () => {
    const value = z.union([z.object({ n: z.int().max(0) }), z.object({ n: z.int(), at: z.date() })]);
    const { Thing } = await open({ values: z.array(value) });
    const item = { id: 'checks', values: [{ n: 0 }, { n: 1, at: day }] };
    await Thing.put(item);
    expect(await Thing.get(item, { consistent: true })).toEqual(item);
  });

  test('any value of any schema that compiles comes back as zod gave it', async () => {
    const samples = fc.sample(typed, { seed: 24, numRuns: Number(process.env.KEYWEAVE_TEST_SCHEMAS ?? 60) });
    const storable = samples.filter(([value]) => refusalOf(thingModel('things', { value })) === undefined);
    expect(storable.length).toBeGreaterThan(samples.length / 2);
    for (const [seed, [value, values]] of storable.entries()) {
      const { Thing } = await open({ value: z.array(value) });
      const given = fc.sample(values, { seed, numRuns: 8 });
      await Thing.put({ id: 'random', value: given });
      expect((await Thing.get({ id: 'random' }, { consistent: true })).value).toEqual(z.array(value).parse(given));
    }
  });
});
