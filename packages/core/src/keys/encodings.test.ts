import fc from 'fast-check';
import { keyBoolean, keyBytes, keyDate, partitionNumber, partitionText, sortNumber, sortText } from './encodings.ts';

const byBytes = (a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b));
const byValue = (a, b) => (a < b ? -1 : a > b ? 1 : 0);
const awkward = fc.constantFrom(...'\0 !"#$%023a\uffff😀');
const text = fc.oneof(fc.string({ unit: awkward, maxLength: 3 }), fc.string({ unit: 'binary', maxLength: 3 }));
const near = fc.integer({ min: -120, max: 120 });

const TYPES = [
  { values: text, compare: byBytes, sort: sortText, partition: partitionText },
  {
    values: fc.oneof(
      fc.double({ noNaN: true, noDefaultInfinity: true }),
      near,
      near.map((n) => n / 100),
    ),
    compare: byValue,
    sort: sortNumber,
    partition: partitionNumber,
  },
  { values: fc.oneof(fc.bigInt(), near.map(BigInt)), compare: byValue, sort: sortNumber, partition: partitionNumber },
  {
    values: fc.oneof(
      fc.date({ noInvalidDate: true }),
      ...['0000-01-01', '+010000-01-01'].map((edge) => near.map((n) => new Date(Date.parse(edge) + n))),
    ),
    compare: byValue,
    sort: keyDate,
    partition: keyDate,
  },
  { values: fc.boolean(), compare: byValue, sort: keyBoolean, partition: keyBoolean },
  { values: fc.uint8Array({ maxLength: 2 }), compare: byBytes, sort: keyBytes, partition: keyBytes },
];

// Fields are often equal, so that a later one has to decide.
const fieldOfTwoTuples = fc
  .constantFrom(...TYPES)
  .chain((type) =>
    fc.tuple(type.values, type.values, fc.boolean()).map(([a, b, same]) => ({ type, pair: [a, same ? a : b] })),
  );
const twoTuples = fc.array(fieldOfTwoTuples, { minLength: 1, maxLength: 4 });
const orderOf = (fields) => fields.map(({ type, pair }) => type.compare(...pair)).find(Boolean) ?? 0;
const keysOf = (fields, kind) => [0, 1].map((n) => fields.map(({ type, pair }) => type[kind](pair[n])).join('#'));
const RUNS = { seed: 1, numRuns: 10_000 };

test('sort keys are in the order of their tuples', () => {
  fc.assert(
    fc.property(twoTuples, (fields) => byBytes(...keysOf(fields, 'sort')) === orderOf(fields)),
    RUNS,
  );
});

test('partition keys are equal only if their tuples are', () => {
  fc.assert(
    fc.property(twoTuples, (fields) => (byBytes(...keysOf(fields, 'partition')) === 0) === (orderOf(fields) === 0)),
    RUNS,
  );
});

test('no field is empty or holds a separator, so that keys of different lengths differ too', () => {
  fc.assert(
    fc.property(fieldOfTwoTuples, ({ type, pair: [value] }) =>
      [type.sort(value), type.partition(value)].every((key) => /^[^#]+$/.test(key)),
    ),
    RUNS,
  );
});

test('a prefix of a sort key is a prefix of its text', () => {
  const startsAlike = (whole, start) => sortText(whole).startsWith(sortText(start)) === whole.startsWith(start);
  fc.assert(fc.property(text, text.filter(Boolean), startsAlike), RUNS);
});

// These are stored data. A change here loses users' items.
test.each([
  [partitionText, 'c1', 'c1'],
  [partitionText, 'A b#$é', 'A b$23$24é'],
  [partitionText, '', '$'],
  [sortText, 'A b#$%\0é', 'A$20b$23$24%$00é'],
  [sortText, '', '$'],
  [partitionNumber, -1.5, '-1.5'],
  [partitionNumber, -0, '0'],
  [partitionNumber, 1e21, '1e+21'],
  [partitionNumber, 10n ** 21n, '1000000000000000000000'],
  [sortNumber, -0, 'O'],
  [sortNumber, 142.23, 'P502.14223'],
  [sortNumber, 1e-7, 'P493.1'],
  [sortNumber, -1.5, 'N499.84~'],
  [sortNumber, -100n, 'N497.8~'],
  [keyDate, new Date(0), '1970-01-01T00:00:00.000Z'],
  [keyDate, new Date(-8.64e15 + 1), '-0000000000000001'],
  [keyDate, new Date(8.64e15), '~8640000000000000'],
  [keyBoolean, false, 'false'],
  [keyBytes, Uint8Array.of(0, 171), '00ab'],
  [keyBytes, Uint8Array.of(), '$'],
])('%p writes %p as %p', (encoding, value, key) => expect(encoding(value)).toBe(key));

test.each([
  [sortText, '\ud83d'],
  [partitionText, 1],
  [sortNumber, Number.NaN],
  [partitionNumber, '1'],
  [keyDate, new Date(Number.NaN)],
])('%p refuses %p', (encoding, value) => expect(() => encoding(value)).toThrow('expected'));
