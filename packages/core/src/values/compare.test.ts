import fc from 'fast-check';
import { compareScalars, compareText, itemsEqual, valuesEqual } from './compare.ts';

test('values of different types or content differ', () => {
  const one = { N: '1' };
  const values = [
    ...[undefined, { S: '1' }, { S: '' }, one, { B: '' }, { BOOL: true }, { BOOL: false }, { NULL: true }],
    ...[{ L: [] }, { L: [one, { N: '2' }] }, { L: [{ N: '2' }, one] }, { M: {} }, { M: { constructor: one } }],
    ...[{ M: { a: one } }, { SS: ['1'] }, { SS: ['1', '2'] }, { NS: ['1'] }, { NS: ['2'] }, { BS: [''] }],
  ];
  for (const a of values) for (const b of values) expect(valuesEqual(a, structuredClone(b))).toBe(a === b);
});

test('the order of sets and maps, and the spelling of numbers, do not count', () => {
  const a = { s: { SS: ['a', 'b'] }, n: { NS: ['1', '20'] }, x: { N: '1.0' } };
  expect(itemsEqual(a, { x: { N: '1' }, n: { NS: ['2e1', '1'] }, s: { SS: ['b', 'a'] } })).toBe(true);
  expect(itemsEqual(a, undefined)).toBe(false);
});

test('text orders by its UTF-8 bytes', () => {
  const text = fc.string({ unit: fc.constantFrom('\0', 'a', 'é', '\ud7ff', '\uff5e', '😀', '😁', '𐀀'), maxLength: 3 });
  fc.assert(
    fc.property(text, text, (a, b) => Math.sign(compareText(a, b)) === Buffer.from(a).compare(Buffer.from(b))),
    { seed: 8, numRuns: 2000 },
  );
});

test('binary orders by unsigned bytes, numbers by value, and other pairs not at all', () => {
  expect(compareScalars({ B: '/w==' }, { B: 'AAA=' })).toBeGreaterThan(0);
  expect(compareScalars({ N: '9' }, { N: '10' })).toBeLessThan(0);
  expect(compareScalars({ N: '1' }, { S: '1' })).toBeUndefined();
  expect(compareScalars({ BOOL: true }, { BOOL: true })).toBeUndefined();
});
