// The parameters that came before expressions. In them a name is always one top-level attribute, dots and all.
import type { ExpressionMember } from '../expressions/index.ts';
import { keyTests } from '../expressions/key-condition.ts';
import type { Condition, Expressions, KeyTest, Path } from '../expressions/tree.ts';
import { checkAttributeName, objectOf, stringOf } from '../validation/attribute-values.ts';
import { Constraints } from '../validation/constraints.ts';
import { invalid, invalidParameter } from '../validation/invalid.ts';
import { updateTree } from './attribute-updates.ts';
import { comparisonTree, expectationTree } from './comparisons.ts';

interface LegacyMembers {
  AttributesToGet?: unknown[];
  AttributeUpdates?: unknown;
  Expected?: unknown;
  KeyConditions?: unknown;
  QueryFilter?: unknown;
  ScanFilter?: unknown;
  ConditionalOperator?: string;
}

type Member = keyof LegacyMembers;

const KEY_OPERATORS: readonly Condition['kind'][] = ['=', '<', '<=', '>', '>=', 'begins_with', 'BETWEEN'];
// Every item read is tested against each entry. Expressions are bounded likewise, by their length.
const MAX_FILTER_ENTRIES = 1000;

/** The request's legacy parameters as trees, or nothing if it uses none that the operation accepts. */
export function legacyExpressions(request: object, accepted: readonly ExpressionMember[]): Expressions | undefined {
  const members: LegacyMembers & Partial<Record<ExpressionMember, unknown>> = request;
  const { AttributesToGet, AttributeUpdates, Expected, KeyConditions, QueryFilter, ScanFilter } = members;
  const operator = members.ConditionalOperator;
  if (
    (AttributesToGet ?? AttributeUpdates ?? Expected ?? KeyConditions ?? QueryFilter ?? ScanFilter ?? operator) == null
  ) {
    return undefined;
  }
  const legacy = forerunners(accepted).filter((member) => members[member] != null);
  if (legacy.length === 0) return undefined;
  const modern = accepted.filter((member) => members[member] != null);
  // DynamoDB lets `KeyConditions` alone stand beside a filter or a projection expression.
  const isKeyOnly = legacy.every((member) => member === 'KeyConditions') && !modern.includes('KeyConditionExpression');
  if (modern.length > 0 && !isKeyOnly) {
    throw invalid(
      'Can not use both expression and non-expression parameters in the same request: ' +
        `Non-expression parameters: {${legacy.join(', ')}} Expression parameters: {${modern.join(', ')}}`,
    );
  }
  return translate(Object.fromEntries(legacy.map((member) => [member, members[member]])));
}

function forerunners(accepted: readonly ExpressionMember[]): Member[] {
  const takes = (member: ExpressionMember): boolean => accepted.includes(member);
  const applies: Record<Member, boolean> = {
    AttributesToGet: takes('ProjectionExpression'),
    AttributeUpdates: takes('UpdateExpression'),
    Expected: takes('ConditionExpression'),
    QueryFilter: takes('KeyConditionExpression'),
    ScanFilter: takes('FilterExpression') && !takes('KeyConditionExpression'),
    ConditionalOperator: takes('ConditionExpression') || takes('FilterExpression'),
    KeyConditions: takes('KeyConditionExpression'),
  };
  return (Object.keys(applies) as Member[]).filter((member) => applies[member]);
}

function translate(members: LegacyMembers): Expressions {
  const { AttributesToGet, AttributeUpdates, Expected, KeyConditions, ConditionalOperator } = members;
  const check = new Constraints();
  check.oneOf(ConditionalOperator, 'conditionalOperator', ['AND', 'OR']);
  if (check.optional(AttributesToGet, 'attributesToGet', 'list') && AttributesToGet.length === 0) {
    check.violate("Value '[]'", 'attributesToGet', 'have length greater than or equal to 1');
  }
  check.finish();
  const expectations = entries(Expected, expectationTree);
  const filters = entries(members.QueryFilter ?? members.ScanFilter, comparisonTree);
  if (filters.length > MAX_FILTER_ENTRIES) throw invalid(`A filter can have at most ${MAX_FILTER_ENTRIES} elements`);
  if (ConditionalOperator !== undefined && expectations.length + filters.length === 0) {
    throw invalid('ConditionalOperator cannot be used without Filter or Expected');
  }
  const join = (conditions: Condition[]): Condition | undefined =>
    conditions.length > 1 ? { kind: ConditionalOperator === 'OR' ? 'OR' : 'AND', conditions } : conditions[0];
  return {
    condition: join(expectations),
    filter: join(filters),
    update: AttributeUpdates === undefined ? undefined : entries(AttributeUpdates, updateTree),
    projection: AttributesToGet && projectionOf(AttributesToGet),
    keyCondition: KeyConditions === undefined ? undefined : entries(KeyConditions, comparisonTree).flatMap(keyTestsOf),
  };
}

function entries<Tree>(raw: unknown, build: (name: string, entry: object) => Tree): Tree[] {
  return Object.entries(objectOf(raw ?? {}, 'A map of attributes')).map(([name, entry]) => {
    checkAttributeName(name);
    return build(name, objectOf(entry, 'The entry for an attribute'));
  });
}

function keyTestsOf(condition: Condition): KeyTest[] {
  if (KEY_OPERATORS.includes(condition.kind)) return keyTests(condition);
  throw invalid('Attempted conditional constraint is not an indexable operation');
}

function projectionOf(rawNames: unknown[]): Path[] {
  const names = new Set<string>();
  for (const raw of rawNames) {
    const name = stringOf(raw, 'An attribute name');
    checkAttributeName(name);
    if (names.has(name)) throw invalidParameter(`Duplicate value in attribute name: ${name}`);
    names.add(name);
  }
  return Array.from(names, (name) => [name]);
}
