import type { AttributeValue } from '@keyweave/core/engine/attribute-value';
import type { ServiceError } from '@keyweave/core/engine/service-error';
import { invalid } from '../validation/invalid.ts';
import type { Condition, KeyTest, Operand } from './tree.ts';

const MIRRORED = { '=': '=', '<': '>', '<=': '>=', '>': '<', '>=': '<=' } as const;

/** Reduces a checked condition to one test for each attribute, or refuses it as a key condition. */
export function keyTests(condition: Condition): KeyTest[] {
  const tests: KeyTest[] = [];
  collect(condition, tests);
  return tests;
}

function collect(condition: Condition, tests: KeyTest[]): void {
  if (condition.kind === 'AND') {
    for (const inner of condition.conditions) collect(inner, tests);
    return;
  }
  const test = toTest(condition);
  if (tests.some(({ attribute }) => attribute === test.attribute)) {
    throw invalid('KeyConditionExpressions must only contain one condition per key');
  }
  tests.push(test);
}

function toTest(condition: Condition): KeyTest {
  const { kind: operator } = condition;
  switch (operator) {
    case '=':
    case '<':
    case '<=':
    case '>':
    case '>=': {
      const { left, right } = condition;
      if (left.kind !== 'value') return { attribute: keyName(left, operator), operator, value: bound(right) };
      if (right.kind === 'value') throw invalidCondition('No key attribute specified');
      return { attribute: keyName(right, operator), operator: MIRRORED[operator], value: left.value };
    }
    case 'begins_with':
      return { attribute: keyName(condition.left, operator), operator, value: bound(condition.right) };
    case 'BETWEEN': {
      const { operand, lower, upper } = condition;
      return { attribute: keyName(operand, operator), operator, value: bound(lower), upper: bound(upper) };
    }
    default:
      throw invalid(`Invalid operator used in KeyConditionExpression: ${operator}`);
  }
}

function keyName(operand: Operand, operator: string): string {
  if (operand.kind === 'size') throw nestedOperation();
  if (operand.kind === 'value') {
    throw invalidCondition(`${operator} operator must have the key attribute as its first operand`);
  }
  if (operand.path.length > 1) throw invalid('KeyConditionExpressions cannot have conditions on nested attributes');
  return operand.path[0];
}

function bound(operand: Operand): AttributeValue {
  if (operand.kind === 'size') throw nestedOperation();
  if (operand.kind === 'path') throw invalidCondition('Multiple attribute names used in one condition');
  return operand.value;
}

function nestedOperation(): ServiceError {
  return invalid('KeyConditionExpressions cannot contain nested operations');
}

function invalidCondition(reason: string): ServiceError {
  return invalid(`Invalid condition in KeyConditionExpression: ${reason}`);
}
