import type { AttributeValue } from '@keyweave/core/engine/attribute-value';
import { checkCondition } from '../expressions/check-condition.ts';
import type { Condition, Operand, Path } from '../expressions/tree.ts';
import { normaliseValue, typeOf, type ValueType } from '../validation/attribute-values.ts';
import { Constraints } from '../validation/constraints.ts';
import { invalidParameter } from '../validation/invalid.ts';

export interface Comparison {
  ComparisonOperator?: string;
  AttributeValueList?: unknown[];
}

export interface Expectation extends Comparison {
  Value?: unknown;
  Exists?: boolean;
}

interface Operator {
  readonly takes: (count: number) => boolean;
  readonly types?: readonly ValueType[];
  build(path: Path, operands: Operand[]): Condition;
}

const ORDERED: readonly ValueType[] = ['S', 'N', 'B'];

function binary(kind: Extract<Condition, { left: unknown }>['kind'], types?: readonly ValueType[]): Operator {
  return {
    takes: (count) => count === 1,
    types,
    build: (path, [right]) => ({ kind, left: { kind: 'path', path }, right: right as Operand }),
  };
}

const CONTAINS = binary('contains', [...ORDERED, 'BOOL', 'NULL']);

const OPERATORS: Record<string, Operator> = {
  IN: {
    takes: (count) => count > 0,
    types: ORDERED,
    build: (path, candidates) => ({ kind: 'IN', operand: { kind: 'path', path }, candidates }),
  },
  NULL: { takes: (count) => count === 0, build: (path) => ({ kind: 'attribute_not_exists', path }) },
  BETWEEN: {
    takes: (count) => count === 2,
    types: ORDERED,
    build: (path, [lower, upper]) => ({ kind: 'BETWEEN', operand: { kind: 'path', path }, lower, upper }) as Condition,
  },
  LT: binary('<', ORDERED),
  NOT_CONTAINS: {
    ...CONTAINS,
    // Unlike `NOT contains(…)`, this is false for a missing attribute.
    build: (path, operands) => ({
      kind: 'AND',
      conditions: [
        { kind: 'attribute_exists', path },
        { kind: 'NOT', condition: CONTAINS.build(path, operands) },
      ],
    }),
  },
  EQ: binary('='),
  GT: binary('>', ORDERED),
  NOT_NULL: { takes: (count) => count === 0, build: (path) => ({ kind: 'attribute_exists', path }) },
  NE: binary('<>'),
  LE: binary('<=', ORDERED),
  BEGINS_WITH: binary('begins_with', ['S', 'B']),
  GE: binary('>=', ORDERED),
  CONTAINS,
};

/** One entry of `KeyConditions`, `QueryFilter` or `ScanFilter`. */
export function comparisonTree(name: string, { ComparisonOperator, AttributeValueList }: Comparison): Condition {
  const check = new Constraints();
  check.required(ComparisonOperator, 'comparisonOperator', 'string');
  check.oneOf(ComparisonOperator, 'comparisonOperator', Object.keys(OPERATORS));
  check.optional(AttributeValueList, 'attributeValueList', 'list');
  check.finish();
  const { takes, types, build } = OPERATORS[ComparisonOperator as string] as Operator;
  const values = Array.from(AttributeValueList ?? [], normaliseValue);
  if (!takes(values.length)) {
    throw invalidParameter(`Invalid number of argument(s) for the ${ComparisonOperator} ComparisonOperator`);
  }
  for (const type of values.map(typeOf)) {
    if (types?.includes(type) === false) {
      throw invalidParameter(`ComparisonOperator ${ComparisonOperator} is not valid for ${type} AttributeValue type`);
    }
    if (type !== typeOf(values[0] as AttributeValue)) {
      throw invalidParameter('AttributeValues inside AttributeValueList must be of same type');
    }
  }
  const condition = build(
    [name],
    values.map((value) => ({ kind: 'value', value })),
  );
  if (condition.kind === 'BETWEEN') checkCondition(condition);
  return condition;
}

/** One entry of `Expected`, which is a comparison or the older `Exists` and `Value`. */
export function expectationTree(name: string, expectation: Expectation): Condition {
  const { Value, Exists, ComparisonOperator, AttributeValueList } = expectation;
  const refuse = (reason: string): never => {
    throw invalidParameter(`${reason} for Attribute: ${name}`);
  };
  new Constraints().optional(Exists, 'exists', 'boolean');
  if (Value != null && AttributeValueList != null) refuse('Value and AttributeValueList cannot be used together');
  const values = Value == null ? AttributeValueList : [Value];
  if (ComparisonOperator != null) {
    if (Exists != null) refuse('Exists and ComparisonOperator cannot be used together');
    return comparisonTree(name, { ComparisonOperator, AttributeValueList: values });
  }
  if (AttributeValueList != null) refuse('AttributeValueList can only be used with a ComparisonOperator');
  if (Exists === false && Value != null) refuse('Value cannot be used when Exists is false');
  if (Exists !== false && Value == null) refuse(`Value must be provided when Exists is ${Exists ?? null}`);
  return comparisonTree(name, { ComparisonOperator: Exists === false ? 'NULL' : 'EQ', AttributeValueList: values });
}
