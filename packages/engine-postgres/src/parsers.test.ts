// Generated input for the parsers. KEYWEAVE_FUZZ_RUNS makes the run longer.
import { onlyReads } from '@keyweave/core/engine/only-reads';
import { ServiceError } from '@keyweave/core/engine/service-error';
import { canonicalNumber } from '@keyweave/core/values/number';
import fc from 'fast-check';
import { applyUpdate, matches, parseExpressions, project } from './expressions/index.ts';
import { keyBranches } from './partiql/key-tests.ts';
import { parseStatement } from './partiql/statement.ts';

const RUNS = { seed: 11, numRuns: Number(process.env.KEYWEAVE_FUZZ_RUNS ?? 3000) };
const ITEM = { a: { N: '1' }, b: { L: [{ S: 'x' }] }, m: { M: { k: { SS: ['x'] } } } };
const VALUES = { ':n': { N: '1' }, ':s': { S: 'x' }, ':l': { L: [] }, ':t': { SS: ['x'] } };
const PARTITION = [{ name: 'a', type: 'N' }];
const SORT = [{ name: 's', type: 'S' }];
const KEY = { partition: PARTITION, sort: SORT, attributes: [...PARTITION, ...SORT] };

/** Valid texts with a few words replaced, added or dropped: random text rarely gets past its first token. */
function mutations(samples) {
  const word = fc.oneof(
    { arbitrary: fc.constantFrom(...samples.join(' ').split(' '), '__proto__', 'constructor', ''), weight: 9 },
    fc.string({ unit: 'binary', maxLength: 3 }),
  );
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(2), word), { maxLength: 3 });
  return fc.tuple(fc.constantFrom(...samples), edits).map(([sample, changes]) => {
    const words = sample.split(' ');
    for (const [place, dropped, added] of changes) words.splice(place % (words.length + 1), dropped, added);
    return words.join(' ');
  });
}

/** Each input must be taken, or refused in DynamoDB's terms, and a fair share must be taken. */
function fuzz(inputs, use) {
  let taken = 0;
  const property = fc.property(inputs, (input) => {
    try {
      use(input);
      taken++;
    } catch (error) {
      if (!(error instanceof ServiceError && error.name === 'ValidationException')) throw error;
    }
  });
  fc.assert(property, RUNS);
  expect(taken).toBeGreaterThan(RUNS.numRuns / 20);
}

function evaluate({ condition, update, projection }) {
  if (condition) matches(condition, ITEM);
  if (update) applyUpdate(update, ITEM, {});
  if (projection) project(ITEM, projection);
}

test.each([
  [
    'ConditionExpression',
    'NOT ( a < :n OR b [ 0 ] IN ( :s , :l ) ) AND size ( m . k ) BETWEEN :n AND :n',
    'contains ( m . k , :s ) OR attribute_exists ( #p ) AND begins_with ( a , :s )',
  ],
  [
    'UpdateExpression',
    'SET a = a + :n , b = list_append ( if_not_exists ( b , :l ) , :l ) REMOVE #p',
    'ADD a :n DELETE m . k :t SET b [ 7 ] = :s',
  ],
  ['ProjectionExpression', 'a , b [ 0 ] , m . k , #p'],
  ['KeyConditionExpression', 'a = :n AND begins_with ( #p , :s )', '( :n = a ) AND b BETWEEN :s AND :s'],
])('%s', (member, ...samples) => {
  fuzz(mutations(samples), (source) => {
    const values = Object.entries(VALUES).filter(([name]) => source.includes(name));
    const request = {
      [member]: source,
      ExpressionAttributeNames: source.includes('#p') ? { '#p': '__proto__' } : undefined,
      ExpressionAttributeValues: values.length > 0 ? Object.fromEntries(values) : undefined,
    };
    evaluate(parseExpressions(request, [member]));
  });
});

test('PartiQL, of which only a select counts as a read', () => {
  const statements = mutations([
    `SELECT a , m . k , b [ 0 ] FROM "t" . "i" WHERE a IN [ 1 , ? ] AND ( s >= 'x' OR NOT b IS NOT MISSING ) ORDER BY a DESC ;`,
    `INSERT INTO t VALUE { 'a' : - 1.5e3 , 'b' : [ TRUE , NULL , << 'x' >> , { } , ? ] } -- note`,
    `UPDATE t SET a = a + 1 , b = list_append ( b , [ ] ) SET m . k = set_add ( m . k , << 'y' >> ) REMOVE z WHERE a = 1 RETURNING ALL NEW *`,
    `DELETE FROM t WHERE size ( b ) BETWEEN 1 AND 2 AND begins_with ( s , 'x' ) /* note */ RETURNING ALL OLD *`,
    `EXISTS ( SELECT * FROM t WHERE 1 = a AND attribute_type ( b , 'L' ) = true )`,
  ]);
  fuzz(statements, (Statement) => {
    const parameters = Array.from(Statement.matchAll(/\?/g), () => ({ N: '2' }));
    const { kind, where, update } = parseStatement(Statement, parameters);
    if (onlyReads('ExecuteStatement', { Statement })) expect(kind).toBe('SELECT');
    keyBranches(KEY, where);
    evaluate({ condition: where, update });
  });
});

test.each(['(', 'NOT ', 'size(', 'a = [', "a = {'k':", 'a = <<', 'a[[['])(
  'PartiQL refuses a long run of %s',
  (opening) => {
    const source = `SELECT * FROM t WHERE ${opening.repeat(8000 / opening.length)}`;
    expect(() => parseStatement(source, [])).toThrow(ServiceError);
  },
);

test('key alternatives that multiply stay bounded', () => {
  const { where } = parseStatement(`SELECT * FROM t WHERE a = 1${" AND (s > 'a' OR s < 'b')".repeat(70)}`, []);
  const branches = keyBranches(KEY, where);
  expect(branches.flat().length).toBeLessThanOrEqual(2000);
  expect(branches.every(([first]) => first.attribute === 'a')).toBe(true);
});

test('a number keeps its value, in a form that is final', () => {
  const pieces = fc.constantFrom(...'0019.-+eE', '000', '125', '130', '9'.repeat(19), ' ', '_', '0x', 'NaN', '٣');
  fuzz(fc.string({ unit: pieces, maxLength: 7 }), (text) => {
    const canonical = canonicalNumber(text);
    expect(canonical).toMatch(/^(0|-?[1-9]\d*|-?(0|[1-9]\d*)\.\d*[1-9])$/);
    expect([Number(canonical), canonicalNumber(canonical)]).toEqual([Number(text) + 0, canonical]);
  });
});
