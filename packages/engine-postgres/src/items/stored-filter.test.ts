import fc from 'fast-check';
import { matches } from '../expressions/index.ts';
import { storedFilter } from './stored-filter.ts';
import { StoredItem } from './stored-item.ts';

const text = fc.constantFrom('a', 'b"a', 'a\\', 'M', 'S', ',"a":{"S":"a"}', '\0é');
const scalar = fc.oneof(
  text.map((S) => ({ S })),
  fc.constantFrom({ BOOL: true }, { BOOL: false }, { N: '1' }, { SS: ['a'] }),
);
const flat = fc.dictionary(text, scalar, { noNullPrototype: true });
const nested = fc.oneof(
  flat.map((M) => ({ M })),
  flat.map((M) => ({ L: [{ M }] })),
);
const item = fc.oneof(flat, fc.dictionary(text, fc.oneof(scalar, nested), { noNullPrototype: true }));
const path = fc.record({
  kind: fc.constant('path'),
  path: fc.oneof(fc.tuple(text), fc.tuple(text), fc.tuple(text, text)),
});
const value = fc.record({ kind: fc.constant('value'), value: scalar });
const leaf = fc.oneof(
  fc.record({ kind: fc.constantFrom('=', '=', '<>'), left: path, right: fc.oneof(value, value, path) }),
  fc.record({ kind: fc.constant('IN'), operand: path, candidates: fc.array(value, { minLength: 1, maxLength: 6 }) }),
);
const condition = fc.oneof(leaf, fc.record({ kind: fc.constantFrom('AND', 'OR'), conditions: fc.tuple(leaf, leaf) }));

test('a filter on stored text agrees with one on the item', () => {
  const agrees = (given, filter) =>
    storedFilter(filter)(StoredItem.fromRow({ size: 0, text: JSON.stringify(given) })) === matches(filter, given);
  fc.assert(fc.property(item, condition, agrees), { seed: 1, numRuns: 2000 });
});
