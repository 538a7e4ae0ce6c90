import { compile } from '@keyweave/codegen/compile';
import { type Lock, withoutRetired } from '@keyweave/codegen/plan/lock';
import { upgrade } from 'keyweave';
import * as z from 'zod';
import { BASE, BY_STATUS, MOVED, NEW_KEY, OLD_KEY, orders, RENAME, RENAMED, type Version } from './support.ts';

const qty = z.number();

function compiled(...versions: Version[]) {
  let lock: Lock | undefined;
  const results = versions.map((version) => {
    const result = compile(orders('shop', version), lock, './model');
    lock = JSON.parse(JSON.stringify(result.lock));
    return result;
  });
  return results.at(-1) as (typeof results)[number];
}

/** The classes of the last version's changes. One that `generate` refuses is marked. */
function classes(...versions: Version[]): string[] {
  return [...new Set(compiled(...versions).changes.map((change) => change.class + (change.remedy ? '!' : '')))].sort();
}

const withField = (field: z.ZodType): Version => ({ fields: { qty, field } });

test.each<[string, Version, Version, string[]]>([
  ['nothing', {}, {}, []],
  ['a new optional field', {}, withField(z.string().optional()), ['harmless']],
  ['a removed field', withField(z.string()), {}, ['harmless']],
  ['a wider enum', withField(z.enum(['a'])), withField(z.enum(['a', 'b'])), []],
  ['a version and timestamps', {}, { version: 'version', timestamps: true }, ['harmless']],
  ['a rename with storedAs', {}, { fields: { quantity: qty }, storedAs: { quantity: 'qty' } }, []],
  ['a renamed pattern', { indexes: BY_STATUS }, { indexes: { other: BY_STATUS.byStatus } }, []],
  ['a retired pattern', { indexes: BY_STATUS }, {}, ['harmless']],
  ['a new pattern', {}, { indexes: BY_STATUS }, ['backfill']],
  [
    'a sparser pattern',
    { indexes: BY_STATUS },
    { indexes: { byStatus: { ...BY_STATUS.byStatus, when: { status: 'open' } } } },
    ['backfill'],
  ],
  ['a new default', {}, withField(z.string().default('a')), ['backfill']],
  [
    'a default on an optional field',
    withField(z.string().optional()),
    withField(z.string().default('a')),
    ['backfill'],
  ],
  ['a generated default', {}, withField(z.number().default(() => Math.random())), ['backfill']],
  ['a unique field', {}, { unique: ['qty'] }, ['backfill']],
  ['a ttl', withField(z.date()), { ...withField(z.date()), ttl: 'field' }, ['backfill']],
  ['a new required field', {}, withField(z.string()), ['rewrite!']],
  ['a field made required', withField(z.string().optional()), withField(z.string()), ['rewrite!']],
  ['a retyped field', withField(z.string()), withField(z.number()), ['rewrite!']],
  ['a retyped nested field', withField(z.object({ a: z.string() })), withField(z.object({ a: qty })), ['rewrite!']],
  ['a narrower enum', withField(z.enum(['a', 'b'])), withField(z.enum(['a'])), ['rewrite!']],
  [
    'a renamed optional field',
    { fields: { a: qty.optional() } },
    { fields: { b: qty.optional() } },
    ['harmless', 'rewrite!'],
  ],
  ['a changed key', {}, { key: NEW_KEY }, ['rewrite!']],
  ['a sharded key', {}, { key: { ...OLD_KEY, shards: 4 } }, ['rewrite!']],
  ['a changed marker', {}, { marker: { kind: 'order' } }, ['rewrite!']],
  ['a rename with its upgrade', {}, RENAMED, ['rewrite']],
  ['a key with its upgrade', {}, MOVED, ['rewrite']],
  [
    'an upgrade with the wrong key',
    {},
    { key: NEW_KEY, upgrades: [upgrade({ key: { ...OLD_KEY, sk: 'X#{orderId}' } })] },
    ['rewrite!'],
  ],
  ['an upgrade from the wrong type', { fields: { qty: z.string() } }, RENAMED, ['rewrite', 'rewrite!']],
  ['an upgrade taken out', RENAMED, { fields: { quantity: qty } }, ['rewrite!']],
  ['a local index', {}, { indexes: { byQty: { local: true, sk: '{qty}' } } }, ['backfill', 'new-table!']],
  ["the table's key", {}, { settings: { pk: 'PK', sk: 'SK' } }, ['new-table!']],
])('%s', (_, before, after, expected) => {
  expect(classes(before, after)).toEqual(expected);
  expect(classes(before, after, after)).toEqual([]);
});

test('a field that comes back as another type is still noticed', () => {
  expect(classes(withField(z.string()), {}, withField(qty.optional()))).toEqual(['rewrite!']);
});

test('an entity that leaves the model is noticed', () => {
  const { table, Order } = orders('shop');
  const Note = table.entity('Note', { schema: z.object(BASE), key: { pk: 'NOTE#{orderId}', sk: 'NOTE' } });
  const { lock } = compile({ table, Order, Note }, undefined, './model');
  expect(compile(orders('shop'), lock, './model').changes).toMatchObject([
    { remedy: expect.stringMatching(/renamed/) },
  ]);
});

test('no entity can take the keys that another has yet to move from', () => {
  const { table, Order } = orders('shop', { ...MOVED, upgrades: [upgrade({ ...RENAME, key: OLD_KEY })] });
  const Offer = table.entity('Offer', { schema: z.object(BASE), key: OLD_KEY });
  expect(() => compile({ table, Order, Offer }, undefined, './model')).toThrow(
    expect.objectContaining({
      errors: [expect.objectContaining({ message: expect.stringMatching(/Order still has/) })],
    }),
  );
});

test('the place of a retired pattern is reserved until it is freed', () => {
  const { lock } = compiled({ indexes: BY_STATUS }, {});
  const next = orders('shop', { indexes: { byQty: { pk: 'QTY#{qty}', sk: '{orderId}' } } });
  const place = (previous: Lock) =>
    compile(next, previous, './model').lock.tables.shop?.entities.Order?.patterns.byQty?.index;
  expect([place(lock), place(withoutRetired(lock))]).toEqual(['gsi2', 'gsi1']);
});
