import { decimal } from 'keyweave';
import * as z from 'zod';

/** A few awkward values of each type, so that items often meet in a key. */
export const TYPES = {
  text: { schema: z.string(), values: ['', 'a', 'A', 'a b', 'a#', 'a$', 'ab', '\u0000', '\uffff', '😀'] },
  number: { schema: z.number(), values: [-10, -1.5, -1, 0, 1e-7, 1, 1.5, 10, 1e21] },
  bigint: { schema: z.bigint(), values: [-(10n ** 30n), -1n, 0n, 9n, 10n, 10n ** 30n, 10n ** 30n + 1n] },
  date: { schema: z.date(), values: [-8e15, -1, 0, 1, 1e12, 8e15].map((time) => new Date(time)) },
  boolean: { schema: z.boolean(), values: [false, true] },
  bytes: {
    schema: z.instanceof(Uint8Array),
    values: [[0], [0, 0], [35], [255]].map((bytes) => Uint8Array.from(bytes)),
  },
  choice: { schema: z.enum(['x', 'xy', 'y']), values: ['x', 'xy', 'y'] },
  // The reference compares these as text, and they are in the same order as numbers.
  decimal: { schema: decimal(), values: ['-1', '0', '0.1', '0.10000000000000000000001', '2', '9.5'] },
  tenant: { schema: z.string(), values: ['t', 'T#1'] },
  handle: { schema: z.string(), values: ['ann', 'bob', 'cy'] },
  stock: { schema: z.int().min(0).max(5), values: [0, 1, 3, 5] },
  price: { schema: z.number(), values: [-0.3, 0, 0.1, 0.2, 9.99] },
  tags: { schema: z.set(z.string()), values: [[], ['p'], ['p', 'q']].map((members) => new Set(members)) },
  list: { schema: z.array(z.int()).max(4), values: [[], [1], [1, 2, 3]] },
  box: { schema: z.object({ x: z.int(), y: z.string().optional() }), values: [{ x: 1 }, { x: 2, y: 'p' }] },
  tally: { schema: z.record(z.string(), z.int()), values: [{}, { k: 1 }, { k: 2, 'a.b': 3 }] },
  either: {
    schema: z.discriminatedUnion('is', [
      z.object({ is: z.literal('pair'), of: z.tuple([z.date(), z.bigint()]) }),
      z.object({ is: z.literal('word'), of: z.string() }),
    ]),
    values: [
      { is: 'pair', of: [new Date(0), 1n] },
      { is: 'word', of: '' },
    ],
  },
};

const SCALARS = ['text', 'text', 'number', 'bigint', 'date', 'boolean', 'bytes', 'choice', 'decimal'];
const DOCUMENTS = ['list', 'box', 'tally', 'either'];
/** An index whose keys are several attributes each. */
const WIDE = { index: 'Wide', partition: ['t', 'zone'], sort: ['level', 'grade'] };
const MODES = ['required', 'optional', 'nullable', 'default'];
const SORT_KEYS = [
  { sk: 'X#{a}', sort: ['a'] },
  { sk: 'X#{a}#B#{b}', sort: ['a', 'b'] },
  { sk: 'X#{a}#C', sort: ['a'] },
];

export const sumOf = ({ stock, price }) => `${stock}/${price}`;
export const keepsRule = ({ stock, price }) => !(stock === 5 && price < 0);

/** A model as plain data, which the reference reads too. */
export function randomModel(dice, target) {
  const keyField = (type) => ({ type, mode: 'required', values: dice.some(TYPES[type].values, 2, 3) });
  const shared = { t: keyField('tenant'), a: keyField(dice.pick(SCALARS)) };
  const shards = dice.oneIn(4) ? 3 : undefined;
  const sortKeys = dice.some(SORT_KEYS, 1, 3);
  const related = sortKeys.findIndex(({ sort }) => sort.length === 1);
  const entities = sortKeys.map(({ sk, sort }, n) => {
    const field = (type, mode = dice.pick(MODES)) => ({ type, mode, values: TYPES[type].values });
    const fields = {
      ...shared,
      ...(sort.includes('b') && { b: keyField(dice.pick(SCALARS)) }),
      f: field(dice.pick(SCALARS)),
      g: field(dice.pick(SCALARS)),
      state: field('choice'),
      handle: field('handle'),
      stock: field('stock'),
      price: field('price'),
    };
    const derived = dice.oneIn(3);
    const timestamps = dice.oneIn(3);
    const keyable = [...Object.keys(fields), ...(derived ? ['sum'] : []), ...(timestamps ? ['updatedAt'] : [])];
    const documents = target.supports('documentEquality');
    Object.assign(fields, { tags: field('tags'), secret: field('price', 'optional') });
    if (documents) Object.assign(fields, Object.fromEntries(DOCUMENTS.map((type) => [type, field(type)])));
    const hasWideKey = n === 0 && target.supports('addIndex') && dice.oneIn(2);
    if (hasWideKey) {
      const mode = () => dice.pick(['required', 'optional', 'default']);
      Object.assign(fields, {
        zone: field('handle', mode()),
        level: field('price', mode()),
        grade: field('choice', mode()),
      });
    }
    return {
      name: `E${n}`,
      fields,
      key: { pk: 'P#{t}', sk, partition: ['t'], sort, shards },
      patterns: [...dice.times(0, 3, () => randomPattern(dice, keyable)), ...(hasWideKey ? [WIDE] : [])],
      derived,
      timestamps,
      versioned: dice.oneIn(3),
      expires: dice.oneIn(3),
      ruled: documents && dice.oneIn(5),
      renamed: dice.some(['f', 'stock', 'handle', 'tags'], 0, 2),
      encrypted: dice.oneIn(2),
      unique: target.supports('transactions') ? dice.some([['handle'], ['t', 'stock']], 0, dice.below(3)) : [],
    };
  });
  const indexes = entities[0].patterns.includes(WIDE) ? { Wide: { pk: WIDE.partition, sk: WIDE.sort } } : {};
  return { entities, shards, related: entities[related], table: { tenant: 't', indexes } };
}

function randomPattern(dice, keyable) {
  const local = dice.oneIn(5);
  const partition = local ? ['t'] : dice.some(keyable, 0, dice.pick([0, 1, 1, 2]));
  const others = keyable.filter((name) => !partition.includes(name));
  const sort = dice.some(others, local ? 1 : 0, 3);
  const template = (start, names) => [...start, ...names.map((name) => `{${name}}`)].join('#');
  return {
    partition,
    sort,
    ...(local ? { local } : { pk: template([dice.pick(['I', 'J'])], partition) }),
    ...(sort.length > 0 && { sk: template(dice.some(['K', 'K2'], 0, 1), sort) }),
    ...(!local && dice.oneIn(4) && { shards: 3 }),
    ...(dice.oneIn(4) && { when: { state: dice.some(TYPES.choice.values, 1, 2) } }),
    ...(dice.oneIn(4) && { project: dice.pick(['keys', ['price', 'tags']]) }),
  };
}

function schemaOf({ fields, expires, ruled }) {
  const shape = expires ? { until: z.date().optional() } : {};
  for (const [name, { type, mode, values }] of Object.entries(fields)) {
    const { schema } = TYPES[type];
    shape[name] = mode === 'required' ? schema : mode === 'default' ? schema.default(values[1]) : schema[mode]();
  }
  return ruled ? z.object(shape).refine(keepsRule) : z.object(shape);
}

export function declareModel(table, { entities, related }) {
  const options = ({ partition: _partition, sort: _sort, ...rest }) => rest;
  const declared = entities.map((entity) =>
    table.entity(entity.name, {
      schema: schemaOf(entity),
      key: options(entity.key),
      indexes: Object.fromEntries(entity.patterns.map((pattern, n) => [`by${n}`, options(pattern)])),
      unique: entity.unique,
      timestamps: entity.timestamps,
      storedAs: Object.fromEntries(entity.renamed.map((name) => [name, `${name}_`])),
      hidden: ['secret'],
      ...(related && { relations: { peer: { entity: related.name, key: { t: 't', a: 'a' } } } }),
      ...(entity.encrypted && { encrypted: ['secret'] }),
      ...(entity.versioned && { version: 'version' }),
      ...(entity.expires && { ttl: 'until' }),
      ...(entity.derived && { derived: { sum: { schema: z.string(), from: ['stock', 'price'], value: sumOf } } }),
    }),
  );
  table.collection('All', declared);
}
