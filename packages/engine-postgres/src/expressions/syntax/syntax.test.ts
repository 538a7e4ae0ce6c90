import fc from 'fast-check';
import { parseExpressions } from '../index.ts';
import { cached } from './cache.ts';
import { parseCondition } from './condition.ts';
import { RESERVED_WORDS } from './reserved-words.ts';
import { parseUpdate } from './update.ts';

const RUNS = { seed: 7, numRuns: 500 };

const node = (kinds, members) => fc.record({ kind: fc.constantFrom(...kinds), ...members });
const name = fc.constantFrom('a', 'b_1', 'android', 'notes', '#0', '#and');
const path = fc.tuple(name, fc.array(fc.oneof(name, fc.nat()), { maxLength: 2 })).map(([top, rest]) => [top, ...rest]);
const value = fc.constantFrom(':v', ':1', ':or');
const leaf = fc.oneof(node(['path'], { path }), node(['value'], { value }));
const operand = fc.oneof(leaf, node(['size'], { operand: leaf }));

const { condition, term } = fc.letrec((tie) => ({
  condition: fc.oneof(
    { maxDepth: 4, depthSize: 'large' },
    node(['=', '<>', '<', '<=', '>', '>=', 'begins_with', 'contains'], { left: operand, right: operand }),
    node(['BETWEEN'], { operand, lower: operand, upper: operand }),
    node(['IN'], { operand, candidates: fc.array(operand, { minLength: 1, maxLength: 3 }) }),
    node(['attribute_exists', 'attribute_not_exists'], { path }),
    node(['NOT'], { condition: tie('condition') }),
    node(['AND', 'OR'], { conditions: fc.array(tie('condition'), { minLength: 2, maxLength: 3 }) }),
  ),
  term: fc.oneof(
    { maxDepth: 3 },
    leaf,
    node(['if_not_exists'], { path, fallback: tie('term') }),
    node(['list_append'], { left: tie('term'), right: tie('term') }),
  ),
}));
const action = fc.oneof(
  node(['SET'], { path, term: fc.oneof(term, node(['+', '-'], { left: term, right: term })) }),
  node(['REMOVE'], { path }),
  node(['ADD', 'DELETE'], { path, value }),
);

const BINDING = { OR: 1, AND: 2, NOT: 3 };
const printPath = ([top, ...rest]) =>
  top + rest.map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`)).join('');

// Writes only the brackets that precedence calls for.
function print(tree, outerBinding = 0) {
  const { kind } = tree;
  if (BINDING[kind] <= outerBinding) return `(${print(tree)})`;
  if (kind === 'NOT') return `not ${print(tree.condition, BINDING.AND)}`;
  if (tree.conditions) return tree.conditions.map((inner) => print(inner, BINDING[kind])).join(` ${kind} `);
  if (kind === 'path') return printPath(tree.path);
  if (kind === 'value') return tree.value;
  if (kind === 'BETWEEN') return `${print(tree.operand)} Between ${print(tree.lower)} and ${print(tree.upper)}`;
  if (kind === 'IN') return `${print(tree.operand)} IN(${tree.candidates.map((candidate) => print(candidate))})`;
  const operands = [tree.operand, tree.left, tree.right, tree.fallback].filter(Boolean).map((inner) => print(inner));
  if (tree.path) operands.unshift(printPath(tree.path));
  return /\w/.test(kind) ? `${kind}(${operands})` : operands.join(kind);
}

test('a printed condition parses to the same tree', () => {
  fc.assert(
    fc.property(condition, (tree) => {
      expect(parseCondition(print(tree))).toEqual(tree);
    }),
    RUNS,
  );
});

test('a printed update parses to the same tree', () => {
  const update = fc.uniqueArray(action, { minLength: 1, selector: ({ kind }) => kind });
  fc.assert(
    fc.property(update, (actions) => {
      const clauses = actions.map(
        (a) => `${a.kind} ${printPath(a.path)} ${a.term ? `=${print(a.term)}` : (a.value ?? '')}`,
      );
      expect(parseUpdate(clauses.join(' '))).toEqual(actions);
    }),
    RUNS,
  );
});

test('any run of tokens is either accepted or refused as invalid', () => {
  const tokens = '( ) ( ) [ ] , . = < + 0 a #a :v :v AND OR NOT IN BETWEEN SET ADD size( contains( list_append( 😀 \0';
  const source = fc.array(fc.constantFrom(...tokens.split(' ')), { maxLength: 8 }).map((parts) => parts.join(' '));
  const member = fc.constantFrom(
    'FilterExpression',
    'KeyConditionExpression',
    'UpdateExpression',
    'ProjectionExpression',
  );
  fc.assert(
    fc.property(member, source, (name, text) => {
      try {
        return Object.values(parseExpressions({ [name]: text }, [name])).some(Boolean);
      } catch (error) {
        return error.name === 'ValidationException';
      }
    }),
    { ...RUNS, numRuns: 3000 },
  );
});

test('there are 573 reserved words', () => expect(RESERVED_WORDS.size).toBe(573));

test('the cache remembers, within a bound', () => {
  const parse = cached((source) => ({ source }));
  const first = parse('a');
  expect(parse('a')).toBe(first);
  for (let index = 0; index < 100; index++) parse(String(index).padEnd(4096));
  expect(parse('a')).not.toBe(first);
});
