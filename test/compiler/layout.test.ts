import fc from 'fast-check';
import { decimal, defineTable } from 'keyweave';
import * as z from 'zod';
import { refusalOf } from '../schemas/support.ts';
import { generateClient } from '../support/client.ts';

const schema = z.object({
  id: z.string(),
  name: z.string(),
  uuid: z.uuid(),
  n: z.number(),
  price: decimal(),
  at: z.date(),
  state: z.enum(['open', 'shut']),
});

function modelOf(entities) {
  const table = defineTable('things');
  for (const [name, options] of Object.entries(entities))
    table.entity(name, { schema, key: { pk: `${name}#{id}`, sk: name }, ...options });
  return { table };
}

/** Compiles entities given by their patterns, and says which index each is in. */
function layOut(patterns, previous?) {
  const entities = Object.entries(patterns).map(([name, indexes]) => [name, { indexes }]);
  const { lock } = generateClient(
    modelOf(Object.fromEntries(entities)),
    previous && JSON.parse(JSON.stringify(previous.lock)),
  );
  const places = Object.entries(lock.tables.things.entities).flatMap(([entity, locked]) =>
    Object.entries(locked.patterns).map(([name, { index }]) => [`${entity}.${name}`, index]),
  );
  return { lock, places: Object.fromEntries(places) };
}

const byName = { pk: 'NAME#{name}', sk: '{at}' };
const byState = { pk: 'STATE#{state}', sk: '{at}' };

test('the order in which entities and collections are declared changes nothing', () => {
  const build = (names) => {
    const table = defineTable('things');
    const entities = Object.fromEntries(
      names.map((name) => [
        name,
        table.entity(name, { schema, key: { pk: '{id}', sk: name }, indexes: { byName, byState } }),
      ]),
    );
    for (const name of names) table.collection(`With${name}`, [entities[name]]);
    const { source, lock } = generateClient({ ...entities, table });
    return [source, JSON.stringify(lock)];
  };
  const names = ['A', 'B', 'C', 'D'];
  const first = build(names);
  for (const order of fc.sample(fc.shuffledSubarray(names, { minLength: 4 }), { seed: 1, numRuns: 5 }))
    expect(build(order)).toEqual(first);
});

describe('packing', () => {
  test.each([
    ['different partitions', byName, byState, 'gsi1'],
    ['different sort prefixes', { ...byName, sk: 'A#{at}' }, { ...byName, sk: 'B#{at}' }, 'gsi1'],
    ['ranges that overlap', byName, byName, 'gsi2'],
    ['different projections', byName, { ...byState, project: 'keys' }, 'gsi2'],
    ['a local and a global pattern', byName, { local: true, sk: '{at}' }, 'lsi1'],
  ])('with %s', (_, first, second, index) => {
    expect(layOut({ A: { first }, B: { second } }).places).toEqual({ 'A.first': 'gsi1', 'B.second': index });
  });

  test('thirty entities with three patterns each need three indexes', () => {
    const patterns = (n) => Object.fromEntries(['a', 'b', 'c'].map((name) => [name, { pk: `${name}${n}#{name}` }]));
    const { places } = layOut(Object.fromEntries(Array.from({ length: 30 }, (_, n) => [`E${n}`, patterns(n)])));
    expect(new Set(Object.values(places)).size).toBe(3);
  });
});

describe('the lock', () => {
  const first = layOut({ B: { byName, byState } });

  test('keeps patterns in place when others come before them, or they are reordered or renamed', () => {
    const { places } = layOut({ A: { byName }, B: { added: { pk: 'N#{n}' }, byState, renamed: byName } }, first);
    expect(places).toMatchObject({ 'B.renamed': 'gsi1', 'B.byState': 'gsi2', 'B.added': 'gsi3' });
    expect(places['A.byName']).not.toBe('gsi1');
  });

  test('is unchanged by a second run', () => {
    expect(layOut({ B: { byName, byState } }, first).lock).toEqual(first.lock);
  });

  test('keeps a retired slot from its entity, and from keys that old items could have', () => {
    const retired = layOut({ B: { byState } }, layOut({ B: { byState } }, first));
    const { places } = layOut({ A: { byName }, B: { byState, added: { pk: 'N#{n}' } } }, retired);
    expect([places['A.byName'], places['B.added']]).not.toContain('gsi1');
    expect(layOut({ B: { byState, byName } }, retired).places['B.byName']).toBe('gsi1');
  });

  test('moves a pattern whose keys change', () => {
    expect(layOut({ B: { byName: { ...byName, sk: '{n}' }, byState } }, first).places['B.byName']).toBe('gsi3');
  });
});

describe('two entities in one partition', () => {
  const verdict = (a, b) =>
    refusalOf(modelOf({ A: { key: { pk: 'P#{id}', sk: a } }, B: { key: { pk: 'P#{id}', sk: b } } }));

  test.each([
    ['X#{name}', 'X#{name}', 'X#x'],
    ['{name}', 'PROFILE', 'PROFILE'],
    ['ORDER{name}', 'ORDERLINE{name}', 'ORDERLINEx'],
    ['{state}#{name}', 'open#{name}', 'open#x'],
  ])('collide with %s and %s, as in %s', (a, b, example) => {
    expect(verdict(a, b)).toContain(`can get the same key, such as pk 'P#x' with sk '${example}'`);
  });

  test.each([
    ['ORDER#{name}', 'ORDER#{name}#LINE#{n}'],
    ['ORDER#{name}', 'ORDERLINE#{name}'],
    ['ORDER#{name}#NOTE', 'ORDER#{name}#INVOICE'],
    ['{at}', 'PROFILE'],
    ['{n}', 'PROFILE'],
    ['{price}', 'PROFILE'],
    ['{uuid}', 'PROFILE'],
    ['{state}#{name}', 'META#{name}'],
    ['V#{n}', 'V#LATEST'],
  ])('do not with %s and %s', (a, b) => {
    expect(verdict(a, b)).toBeUndefined();
  });
});
