import { itemSize, valueSize } from './size.ts';

test.each([
  [1, ['0', '-0', '0.00']],
  [2, ['1', '12', '100', '0.15', '0.0000001', '1E125']],
  [3, ['123', '1010', '1.5', '-42']],
  [4, ['1.234', '100.5', '123456']],
  [5, ['3.14159']],
  [20, ['9'.repeat(38)]],
])('numbers of %i bytes', (bytes, numbers) => {
  expect(numbers.map((N) => valueSize({ N }))).toEqual(numbers.map(() => bytes));
});

test.each([
  [{ S: '' }, 0],
  [{ S: 'aé€😀' }, 10],
  [{ B: 'AAE=' }, 2],
  [{ BOOL: false }, 1],
  [{ NULL: true }, 1],
  [{ L: [] }, 3],
  [{ M: { é: { S: 'ab' } } }, 8],
  [{ SS: ['a', 'bc'] }, 3],
  [{ NS: ['0', '123'] }, 4],
  [{ BS: ['AA==', 'AAAA'] }, 4],
])('%j takes %i bytes', (value, bytes) => expect(valueSize(value)).toBe(bytes));

test('an item is its names and values', () => {
  expect(itemSize({ id: { S: 'a1' }, n: { N: '123' }, t: { L: [{ S: 'x' }, { BOOL: true }] } })).toBe(16);
  expect(itemSize(JSON.parse('{"__proto__":{"S":"a"}}'))).toBe(10);
});
