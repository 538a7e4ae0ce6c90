import { valuesEqual } from '@keyweave/core/values/compare';
import fc from 'fast-check';
import { fromDraft, toDraft } from '../../packages/console/web/lib/drafts.ts';

const text = fc.oneof(
  fc.string({ unit: 'binary', maxLength: 6 }),
  fc.constantFrom('__proto__', 'isLosslessNumber', 'a\r\nb', '{\n"S": 1\n}', ' ', 'S'),
);
const digits = fc
  .tuple(fc.bigInt({ min: -(10n ** 38n) + 1n, max: 10n ** 38n - 1n }), fc.integer({ min: -60, max: 60 }))
  .map(([whole, exponent]) => `${whole}e${exponent}`);
const bytes = fc.uint8Array({ maxLength: 6 }).map((array) => Buffer.from(array).toString('base64'));
const setOf = (member) => fc.uniqueArray(member, { minLength: 1, maxLength: 3 });
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    ...Object.entries({
      S: text,
      N: digits,
      B: bytes,
      BOOL: fc.boolean(),
      NULL: fc.constant(true),
      SS: setOf(text),
      NS: setOf(digits),
      BS: setOf(bytes),
      L: fc.array(tie('value'), { maxLength: 3 }),
      M: fc.array(fc.tuple(text, tie('value')), { maxLength: 3 }).map(Object.fromEntries),
    }).map(([tag, content]) => content.map((each) => ({ [tag]: each }))),
  ),
}));

test('any value comes back from its text exactly', () => {
  const property = fc.property(value, (given) => valuesEqual(fromDraft(toDraft(given), 'value'), given));
  fc.assert(property, { seed: 8, numRuns: 2000 });
});

test.each([
  ['N', '1,5', 'cannot be converted to a numeric value'],
  ['N', '1'.repeat(39), 'more than 38 significant digits'],
  ['B', 'not base64!', 'expected base64'],
  ['NS', '["1"]', 'expected a JSON list, such as [1, 2]'],
  ['json', '{"a": 1, "a": 2}', 'a name is used twice'],
  ['typed', '{"S": 1}', 'expected DynamoDB JSON'],
])('%s refuses %s, and names the attribute', (type, typed, cause) => {
  expect(() => fromDraft({ type, text: typed }, 'size')).toThrow(/^size: /);
  expect(() => fromDraft({ type, text: typed }, 'size')).toThrow(cause);
});
