import { decimal, defineTable, stored } from 'keyweave';
import * as z from 'zod';
import { thingModel } from '../schemas/support.ts';
import { generateClient } from '../support/client.ts';

const engine = { send: () => Promise.reject(new Error('No request is expected')), close: async () => {} };
const ODD_TEXTS = [
  "'",
  '"',
  '`',
  '\\',
  '\\"',
  '*/',
  '\n',
  '\r',
  '\u2028',
  '\0',
  '$',
  '$&',
  '</script>',
  "'); throw 1; ('",
  'é😀',
  'a.b[0]',
];

test.each(ODD_TEXTS)('%j stays text wherever a model has it', (odd) => {
  const field = `f${odd}`;
  const table = defineTable('things', { marker: `m${odd}` });
  table.entity('Thing', {
    schema: z.object({
      [field]: z.string().describe(odd),
      choice: z.enum([odd, `$${'{1}'}`]).default(odd),
      nested: z.record(z.string(), z.object({ [field]: z.array(z.string()).default([odd]) })),
    }),
    key: { pk: `${odd}{${field}}`, sk: `${odd}$` },
    indexes: { sparse: { pk: `${odd}{choice}`, when: { choice: odd } } },
    storedAs: { choice: `c${odd}` },
  });
  const { Thing } = generateClient({ [`t${odd}`]: table }).createDb(engine);
  const { Item } = Thing.params('put', { [field]: 'v', nested: { k: {} } }).input;
  expect(Item).toMatchObject({
    pk: { S: `${odd}v` },
    sk: { S: `${odd}$` },
    [`c${odd}`]: { S: odd },
    [`m${odd}`]: { S: 'Thing' },
  });
  expect(Item.gsi1pk.S.startsWith(odd)).toBe(true);
  const { [`c${odd}`]: _, ...old } = Item;
  expect(Thing.parse(old)).toEqual({ [field]: 'v', choice: odd, nested: { k: { [field]: [odd] } } });
});

test.each(['constructor', 'toString', 'value', 'item', 'kw', 'class'])('a field can be named %s', (name) => {
  const { Thing } = generateClient(thingModel('things', { [name]: z.int() })).createDb(engine);
  const item = { id: 'a', [name]: 1 };
  expect({ ...Thing.parse(Thing.params('put', item).input.Item) }).toEqual(item);
});

describe('a client whose model has changed', () => {
  const shape = { n: z.string(), at: z.date(), list: z.array(z.object({ a: z.int() })) };
  const openAfter = (change, options?) => {
    const model = thingModel('things', shape);
    const client = generateClient(model);
    Object.assign(model, thingModel('things', { ...shape, ...change }, options));
    return () => client.createDb(engine);
  };

  test.each([
    ['a new field', { added: z.string() }],
    ['a new nested field', { list: z.array(z.object({ a: z.int(), b: z.int() })) }],
    ['an optional field', { n: z.string().optional() }],
    ['a decimal', { n: decimal() }],
    ['a stored form', { at: stored(z.date(), 'epochSeconds') }],
    ['a new pattern', {}, { indexes: { byN: { pk: '{n}' } } }],
  ])('is stale after %s', (...[, change, options]) => {
    expect(openAfter(change, options)).toThrow(expect.objectContaining({ code: 'StaleClient' }));
  });

  test('applies a new check without being generated again', () => {
    const { Thing } = openAfter({ n: z.string().min(2) })();
    expect(() => Thing.params('put', { id: 'a', n: 'x', at: new Date(), list: [] })).toThrow(/Thing\.n/);
  });
});
