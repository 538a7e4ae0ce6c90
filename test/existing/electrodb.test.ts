import { Entity, Service } from 'electrodb';
import { defineTable, electroDb } from 'keyweave';
import { documentClient } from 'keyweave/aws';
import { testEngine } from 'keyweave/testing';
import * as z from 'zod';
import { generateClient } from '../support/client.ts';

const schema = z.object({ tenant: z.string(), a: z.string(), b: z.string(), rank: z.int(), status: z.string() });
const attributes = {
  ...Object.fromEntries(['tenant', 'a', 'b', 'status'].map((name) => [name, { type: 'string', required: true }])),
  rank: { type: 'number', required: true, padding: { length: 4, char: '0' } },
};
const byStatus = { index: 'gsi1', pk: ['status'], sk: ['rank', 'a'] };
const order = { tenant: 'Acme', a: 'X', b: 'Y', rank: 7, status: 'Open' };

/** The same entities, with these keys, in both libraries on one table. */
async function share(keys, collections = {}) {
  const engine = testEngine();
  const hasSortKey = Object.values(keys).every((key) => key.sk);
  const table = defineTable('shared', {
    pk: 'pk',
    ...(hasSortKey && { sk: 'sk' }),
    indexes: { gsi1: { pk: 'gsi1pk', sk: 'gsi1sk' } },
  });
  const [ours, theirs] = [{}, {}];
  for (const [entity, key] of Object.entries(keys)) {
    const model = { service: 'Shop', entity, version: '1' };
    const indexes = { byStatus: { ...byStatus, pad: { rank: 4 }, ...(key.casing === 'upper' && { casing: 'upper' }) } };
    ours[entity] = table.entity(entity, electroDb(model, { schema, key, indexes }));
    const index = (prefix, { pk, sk, casing, pad: _, ...rest }) => ({
      ...rest,
      pk: { field: `${prefix}pk`, composite: pk, casing },
      ...(sk && { sk: { field: `${prefix}sk`, composite: sk, casing } }),
    });
    theirs[entity] = new Entity(
      { model, attributes, indexes: { primary: index('', key), byStatus: index('gsi1', indexes.byStatus) } },
      { table: 'shared', client: documentClient(engine) },
    );
  }
  for (const [name, members] of Object.entries(collections))
    table.collection(
      name,
      members.map((member) => ours[member]),
    );
  const db = generateClient({ table }).createDb(engine);
  await db.push();
  const stored = async () => (await engine.send('Scan', { TableName: 'shared' })).Items.filter((item) => !item._layout);
  return { db, theirs, stored };
}

const key = { pk: ['tenant'], sk: ['a', 'b'] };

test.each([
  ['the default', key],
  ['an isolated collection', { ...key, collection: 'Col' }],
  ['a nested collection', { ...key, collection: ['Col', 'Sub'] }],
  ['a clustered collection', { ...key, collection: 'Col', type: 'clustered' }],
  ['a scope', { ...key, scope: 'Sc' }],
  ['no sort key', { pk: ['tenant', 'a', 'b'] }],
  ['no sort key and a scope', { pk: ['tenant', 'a', 'b'], scope: 'Sc' }],
  ['a constant sort key', { pk: ['tenant', 'a', 'b'], sk: [] }],
  ['case kept', { ...key, casing: 'none' }],
  ['upper case', { ...key, casing: 'upper' }],
])('with %s, each library stores the same item, and reads and changes the other’s', async (_, shape) => {
  const { db, theirs, stored } = await share({ Order: shape });
  const id = { tenant: 'Acme', a: 'X', b: 'Y' };
  await theirs.Order.create(order).go();
  const written = await stored();
  expect(await db.Order.get(id)).toEqual(order);
  await db.Order.update(id, { set: { status: 'Shipped' }, add: { rank: 5 } });
  const shipped = { ...order, status: 'Shipped', rank: 12 };
  expect((await theirs.Order.query.byStatus({ status: 'Shipped' }).go()).data).toEqual([shipped]);
  await db.Order.delete(id);

  await db.Order.create(order);
  expect(await stored()).toEqual(written);
  expect((await theirs.Order.get(id).go()).data).toEqual(order);
  await theirs.Order.patch(id).set({ status: 'Shipped', rank: 12 }).go();
  expect(await db.Order.byStatus({ status: 'Shipped' }).gt({ rank: 9 }).all()).toEqual([shipped]);
  expect((await theirs.Order.scan.go()).data).toEqual([shipped]);
});

test.each([
  ['isolated', { collection: 'Col' }, { collection: 'Col' }, {}],
  ['nested', { collection: 'Col' }, { collection: ['Col', 'Sub'] }, {}],
  ['clustered', { collection: 'Col', type: 'clustered' }, { collection: 'Col', type: 'clustered' }, { a: 'X' }],
])('both libraries read the same %s collection', async (_, first, second, more) => {
  const { db, theirs } = await share(
    { Order: { ...key, ...first }, Note: { ...key, ...second } },
    { Col: ['Order', 'Note'] },
  );
  await theirs.Order.create(order).go();
  await db.Note.create(order);
  await db.Note.create({ ...order, tenant: 'Other' });
  const expected = { Order: [order], Note: [order] };
  expect(await db.Col({ tenant: 'Acme', ...more }).all()).toEqual(expected);
  expect((await new Service(theirs).collections.Col({ tenant: 'Acme', ...more }).go()).data).toEqual(expected);
  expect(await db.Order.query({ tenant: 'Acme' }).all()).toEqual([order]);
});

test('a leading field matches whole values, and what the format could get wrong is refused', async () => {
  const { db, theirs } = await share({ Order: key });
  await theirs.Order.put([order, { ...order, a: 'X1' }]).go();
  expect(await db.Order.query({ tenant: 'acme', a: 'x' }).all()).toEqual([order]);
  await expect(db.Order.put({ ...order, a: 'x#b_y' })).rejects.toThrow('without "#"');
  await expect(db.Order.put({ ...order, rank: -1 })).rejects.toThrow('0 or more');
  await expect(db.Order.query({ tenant: 'Acme' }).gt({ a: 'X' }).all()).rejects.toThrow('not stored in order');
});
