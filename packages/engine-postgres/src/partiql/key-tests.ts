// What a WHERE clause says of the key. It may say too little, so unless `isKeyRange` holds, the clause is still tested on each item.
import { type Item, setOwn } from '@keyweave/core/engine/attribute-value';
import { keyTests } from '../expressions/key-condition.ts';
import type { Condition, KeyTest, Operand } from '../expressions/tree.ts';
import type { KeySchema } from '../tables/table.ts';

/** Tests that hold together. */
export type Branch = readonly KeyTest[];

// Branches multiply with each AND.
const MAX_TESTS = 2000;
const ANYTHING: readonly Branch[] = [[]];

/** Every item that the condition accepts passes all the tests of at least one branch. */
export function keyBranches(key: KeySchema, condition: Condition | undefined): readonly Branch[] {
  switch (condition?.kind) {
    case 'AND':
      return condition.conditions.reduce((left, inner) => both(key, left, keyBranches(key, inner)), ANYTHING);
    case 'OR':
      return either(condition.conditions.flatMap((inner) => keyBranches(key, inner)));
    case 'IN':
      return either(
        condition.candidates.flatMap((right) => keyBranches(key, { kind: '=', left: condition.operand, right })),
      );
    case 'BETWEEN':
      return leaf(key, condition, condition.operand, condition.lower, condition.upper);
    case 'begins_with':
      return leaf(key, condition, condition.left, condition.right);
    case '=':
    case '<':
    case '<=':
    case '>':
    case '>=':
      return isKey(key, condition.left)
        ? leaf(key, condition, condition.left, condition.right)
        : leaf(key, condition, condition.right, condition.left);
    default:
      return ANYTHING;
  }
}

function isKey({ attributes }: KeySchema, operand: Operand): boolean {
  return (
    operand.kind === 'path' && operand.path.length === 1 && attributes.some(({ name }) => name === operand.path[0])
  );
}

function leaf(key: KeySchema, test: Condition, subject: Operand, ...bounds: Operand[]): readonly Branch[] {
  return isKey(key, subject) && bounds.every(({ kind }) => kind === 'value') ? [keyTests(test)] : ANYTHING;
}

function testCount(branches: readonly Branch[]): number {
  return branches.reduce((count, branch) => count + branch.length, 0);
}

function either(branches: readonly Branch[]): readonly Branch[] {
  return branches.some((branch) => branch.length === 0) ? ANYTHING : branches;
}

function both(key: KeySchema, left: readonly Branch[], right: readonly Branch[]): readonly Branch[] {
  if (left === ANYTHING || right === ANYTHING) return left === ANYTHING ? right : left;
  if (left.length === 1 && right.length === 1) return [(left[0] as Branch).concat(right[0] as Branch)];
  const tests = testCount(left) * right.length + testCount(right) * left.length;
  // Either side alone is still true of every item, and one that names the partitions spares a scan.
  if (tests > MAX_TESTS) return namesPartitions(key, left) ? left : right;
  return left.flatMap((one) => right.map((other) => [...one, ...other]));
}

export function namesPartitions(key: KeySchema, branches: readonly Branch[]): boolean {
  return branches.every((branch) => leadingEqualities(key, branch).length >= key.partition.length);
}

/** The branch's equalities on the key's attributes, up to the first attribute that has none. */
export function leadingEqualities(key: KeySchema, branch: Branch): KeyTest[] {
  const tests: KeyTest[] = [];
  for (const { name } of key.attributes) {
    const test = branch.find(({ attribute, operator }) => attribute === name && operator === '=');
    if (test === undefined) break;
    tests.push(test);
  }
  return tests;
}

/** Whether the condition says no more than one range of the key does, so that it holds for every item in that range. */
export function isKeyRange(key: KeySchema, condition: Condition | undefined): boolean {
  const terms = condition?.kind === 'AND' ? condition.conditions : [condition];
  const isKeyTest = (term: Condition | undefined): boolean =>
    term !== undefined && !['AND', 'OR', 'IN'].includes(term.kind) && keyBranches(key, term) !== ANYTHING;
  if (!terms.every(isKeyTest)) return false;
  const [branch = []] = keyBranches(key, condition);
  const equalities = leadingEqualities(key, branch);
  const next = key.attributes[equalities.length]?.name;
  return branch.every((test) => equalities.includes(test) || test.attribute === next);
}

/** The one key that the condition allows, if it names one. */
export function onlyKey(key: KeySchema, condition: Condition | undefined): Item | undefined {
  const [branch = [], another] = keyBranches(key, condition);
  const tests = leadingEqualities(key, branch);
  if (another !== undefined || tests.length < key.attributes.length) return undefined;
  const item: Item = {};
  for (const { attribute, value } of tests) setOwn(item, attribute, value);
  return item;
}
