import { decimal, defineTable, stored } from 'keyweave';
import * as z from 'zod';
import { refusalOf, thingModel } from './support.ts';

const ALIKE = /stored alike.*literal field/;
const endless = () => z.object({ next: z.lazy(endless).optional() });

test.each([
  ['text or a date', z.union([z.string(), z.date()]), ALIKE],
  ['a number or a bigint', z.union([z.number(), z.bigint()]), ALIKE],
  ['text or a decimal', z.union([z.string(), decimal()]), ALIKE],
  ['a list or a set', z.union([z.array(z.string()), z.set(z.string())]), ALIKE],
  [
    'objects that differ only deep inside',
    z.union([z.object({ a: z.array(z.date()) }), z.object({ a: z.array(z.string()) })]),
    ALIKE,
  ],
  [
    'an option whose default would be added to the other',
    z.union([z.strictObject({ a: z.int() }), z.object({ a: z.int(), b: z.int().default(1) })]),
    ALIKE,
  ],
  ['a class', z.instanceof(URL), /instance of URL.*stored\(/],
  ['a symbol', z.symbol(), /z.symbol cannot be stored/],
  ['text as epoch seconds', stored(z.string(), 'epochSeconds'), /not a stored form/],
  ['a default outside epoch seconds', stored(z.date(), 'epochSeconds').default(new Date(1)), /Put it inside/],
  ['a transform of unknown type', z.string().transform(JSON.parse), /transform.*\.pipe/],
  ['gaps in a list', z.array(z.string().optional()), /nullable/],
  ['a set of objects', z.set(z.object({})), /z.array/],
  ['a schema that copies itself', endless(), /32 levels/],
])('%s is refused, with a remedy', (_, value, message) => {
  expect(refusalOf(thingModel('things', { value }))).toMatch(message);
});

test.each([
  [
    z.discriminatedUnion('id', [z.object({ id: z.literal('a') }), z.object({ id: z.literal('b') })]),
    /entity for each option/,
  ],
  [z.looseObject({ id: z.string() }), /z.record/],
  [z.object({ id: z.string() }).and(z.object({})), /\.extend/],
])('an entity that is no plain object gets a remedy (%#)', (schema, message) => {
  const table = defineTable('things');
  table.entity('Thing', { schema, key: { pk: '{id}', sk: 'T' } });
  expect(refusalOf({ table })).toMatch(message);
});

test('a union of strings can be a key', () => {
  expect(refusalOf(thingModel('things', { id: z.union([z.uuid(), z.literal('me')]) }))).toBeUndefined();
});
