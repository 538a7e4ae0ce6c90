import { normaliseItem, normaliseValue } from './attribute-values.ts';

const nested = (containers) => Array.from({ length: containers }).reduce((inner) => ({ L: [inner] }), { S: 'leaf' });

test('gives a canonical copy, and leaves the input alone', () => {
  const raw = { n: { N: '01.50', S: null, Other: 1 }, m: { M: { b: { B: 'AB==' }, s: { NS: ['1e1', '-0'] } } } };
  const before = structuredClone(raw);
  expect(normaliseItem(raw)).toEqual({ n: { N: '1.5' }, m: { M: { b: { B: 'AA==' }, s: { NS: ['10', '0'] } } } });
  expect(raw).toEqual(before);
});

test('accepts empty text, binary and containers, U+0000, and any name', () => {
  const json = '{"__proto__":{"M":{"__proto__":{"S":""}}},"constructor":{"L":[]},"\\u0000":{"SS":[""]},"b":{"B":""}}';
  expect(JSON.stringify(normaliseItem(JSON.parse(json)))).toBe(json);
});

test('nesting stops at 32 levels, however deep the input goes', () => {
  expect(normaliseItem({ a: nested(31) })).toEqual({ a: nested(31) });
  expect(() => normaliseItem({ a: nested(32) })).toThrow('Nesting Levels');
  expect(() => normaliseValue(nested(100_000))).toThrow('Nesting Levels');
});

test('a name takes up to 65,535 bytes', () => {
  expect(Object.keys(normaliseItem({ ['€'.repeat(21_845)]: { NULL: true } }))).toHaveLength(1);
  expect(() => normaliseItem({ [`a${'€'.repeat(21_845)}`]: { NULL: true } })).toThrow('name is too large');
});

test.each([
  [{}, 'is empty'],
  [null, 'is empty'],
  [{ s: 'a' }, 'is empty'],
  [{ L: new Array(1) }, 'is empty'],
  [{ S: 'a', N: '1' }, 'more than one'],
  [{ NULL: false }, 'value of true'],
  [{ N: 'one' }, 'numeric value'],
  [{ SS: [] }, 'An string set  may not be empty'],
  [{ L: [{ NS: [] }] }, 'An number set  may not be empty'],
  [{ BS: [] }, 'Binary sets should not be empty'],
  [{ SS: ['a', 'a'] }, 'Input collection [a, a] contains duplicates.'],
  [{ NS: ['1', '1.0'] }, 'duplicates'],
  [{ BS: ['AA==', 'AB=='] }, 'duplicates'],
  [{ S: '\ud83d' }, 'lone surrogate'],
  [{ SS: ['\ude00'] }, 'lone surrogate'],
  [{ M: { '\ud83d': { S: 'a' } } }, 'lone surrogate'],
  [{ M: { '': { S: 'a' } } }, 'Empty attribute name'],
])('%j is invalid', (raw, cause) => {
  expect(() => normaliseValue(raw)).toThrow(
    expect.objectContaining({ name: 'ValidationException', message: expect.stringContaining(cause) }),
  );
});

test.each([
  ...['a', [], { S: 1 }, { N: 1 }, { BOOL: 'true' }, { M: [] }, { L: {} }, { SS: 'a' }, { NS: [1] }].map((raw) => [
    raw,
  ]),
  ...['A', 'AA', 'A===', 'AA=A', 'AA-_', 'AAA\n'].map((B) => [{ B }]),
])('%j is malformed', (raw) => {
  expect(() => normaliseValue(raw)).toThrow(expect.objectContaining({ name: 'SerializationException' }));
});
