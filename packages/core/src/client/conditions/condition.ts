import { isPlainObject } from '../../codecs/containers.ts';
import type { AttributeValue } from '../../engine/attribute-value.ts';
import { invalidInput } from '../../errors.ts';
import { RESERVED_PREFIX } from '../../keys/reserved.ts';
import { compareScalars } from '../../values/compare.ts';
import type { Entity } from '../entity.ts';
import { type Expression, joined } from '../expression.ts';
import type { Path } from '../paths.ts';
import { type FieldTest, fieldTest, holds, impliedValue } from './field-test.ts';
import { isOperator, OPERATOR } from './operators.ts';

const MAX_IN_OPERANDS = 100;
const MAX_NESTING = 50;

export interface ConditionScope {
  readonly entity: Entity;
  readonly expression: Expression;
  /** Tests the item as if it were not there, which is how an expired one counts. */
  readonly absent?: boolean;
  /** The item is known to be there, as in a filter, which may not name a key attribute to find out. */
  readonly present?: boolean;
  /** Called with each top-level field that the condition reads. */
  readonly onField?: (field: string) => void;
}

/** Writes a `where` or an `if` as a condition expression. */
export function conditionText(scope: ConditionScope, condition: unknown, path?: Path, depth = 0): string {
  const { entity } = scope;
  if (depth > MAX_NESTING) throw invalidInput(`${entity.name}: a condition nests deeper than ${MAX_NESTING} levels`);
  if (isOperator(condition)) {
    const operator = condition[OPERATOR];
    if (operator === 'AND' || operator === 'OR' || operator === 'NOT') {
      const terms = condition.operands.map((operand) => conditionText(scope, operand, path, depth + 1));
      return operator === 'NOT' ? `(NOT ${terms[0]})` : combined(scope, operator, terms);
    }
  }
  if (path) return testText(scope, path, fieldTest(entity, path, condition));
  if (isOperator(condition) || !isPlainObject(condition)) {
    throw invalidInput(`${entity.name}: a condition is an object of tests by field, such as { total: gt(5) }`);
  }
  const terms = Object.keys(condition).map((name) => {
    const fieldPath = entity.path(name);
    if (entity.options.keyOnly?.includes(fieldPath.field)) {
      throw invalidInput(`${entity.name}.${name} is stored only inside the key, so a condition cannot test it`);
    }
    scope.onField?.(fieldPath.field);
    return conditionText(scope, condition[name], fieldPath, depth + 1);
  });
  return combined(scope, 'AND', terms);
}

/** Expressions have no true or false, so those are tests on an attribute that no item has. */
function constant({ expression }: ConditionScope, truth: boolean): string {
  return `${truth ? 'attribute_not_exists' : 'attribute_exists'}(${expression.name(RESERVED_PREFIX)})`;
}

function combined(scope: ConditionScope, operator: 'AND' | 'OR', terms: readonly string[]): string {
  return terms.length === 0 ? constant(scope, operator === 'AND') : joined(operator, terms);
}

/** A missing attribute with a default reads as that default, so it must be tested as that default too. */
function testText(scope: ConditionScope, path: Path, test: FieldTest): string {
  const whenMissing = holds(test, undefined);
  if (scope.absent) return constant(scope, whenMissing);
  let text = storedTestText(scope, path, test);
  for (let level: Path | undefined = path; level; level = level.parent) {
    if (!level.fallback || holds(test, impliedValue(path, level)) === whenMissing) continue;
    const isImplied = impliedText(scope, level);
    text = whenMissing ? `(${text} AND NOT ${isImplied})` : `(${text} OR ${isImplied})`;
  }
  return text;
}

/** That the attribute is missing from a container that is there. */
function impliedText({ entity, expression, present }: ConditionScope, { attributes, parent }: Path): string {
  const isMissing = `attribute_not_exists(${expression.path(attributes)})`;
  if (!parent && present) return isMissing;
  const container = expression.path(parent?.attributes ?? [entity.table.partitionKey]);
  const hasContainer = parent?.codec.nullable
    ? `attribute_type(${container}, ${expression.value({ S: 'M' })})`
    : `attribute_exists(${container})`;
  return `(${isMissing} AND ${hasContainer})`;
}

function storedTestText(scope: ConditionScope, path: Path, { operator, operands, sized }: FieldTest): string {
  const { expression } = scope;
  const [first, second] = operands as [AttributeValue, AttributeValue];
  if (operator === 'IN' && operands.length === 0) return constant(scope, false);
  if (operator === 'BETWEEN' && (compareScalars(first, second) ?? 0) > 0) return constant(scope, false);
  const subject = sized ? `size(${expression.path(path.attributes)})` : expression.path(path.attributes);
  const values = operands.map((operand) => expression.value(operand));
  switch (operator) {
    case 'exists':
      return `attribute_exists(${subject})`;
    case 'begins_with':
    case 'contains':
      return `${operator}(${subject}, ${values[0]})`;
    case 'BETWEEN':
      return `${subject} BETWEEN ${values[0]} AND ${values[1]}`;
    case 'IN': {
      const terms: string[] = [];
      while (values.length > 0) terms.push(`${subject} IN (${values.splice(0, MAX_IN_OPERANDS).join(', ')})`);
      return joined('OR', terms);
    }
    case '<>':
      // What DynamoDB makes of `size(missing) <> n` is not documented.
      return sized ? `(NOT ${subject} = ${values[0]})` : `${subject} <> ${values[0]}`;
    default:
      return `${subject} ${operator} ${values[0]}`;
  }
}

/** The terms that hold for this entity's unexpired items. Without a marker, only the client can tell whose an item is. */
export function liveTerms(entity: Entity, expression: Expression, now: number): string[] {
  const terms: string[] = [];
  const { marker } = entity.plan;
  for (const attribute in marker) terms.push(expression.equals(attribute, marker[attribute]));
  if (entity.options.ttl !== undefined) terms.push(`(NOT ${expiredTerm(entity, expression, now)})`);
  return terms;
}

export function expiredTerm(entity: Entity, expression: Expression, now: number): string {
  const path = entity.path(entity.options.ttl as string);
  return `${expression.path(path.attributes)} <= ${expression.value(path.codec.encode(new Date(now)))}`;
}
