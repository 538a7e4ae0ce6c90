import type { AttributeValue, Item } from '@keyweave/core/engine/attribute-value';
import { compareScalars, valuesEqual } from '@keyweave/core/values/compare';
import { valueSize } from '@keyweave/core/values/size';
import { typeOf } from '../validation/attribute-values.ts';
import { valueAt } from './paths.ts';
import type { Condition, Operand } from './tree.ts';

type BinaryKind = Extract<Condition, { left: unknown }>['kind'];

/** Whether a condition holds. A missing item has no attributes, and a test of what is missing is false, but for `<>`. */
export function matches(condition: Condition, item: Item | undefined): boolean {
  switch (condition.kind) {
    case 'AND':
      return condition.conditions.every((inner) => matches(inner, item));
    case 'OR':
      return condition.conditions.some((inner) => matches(inner, item));
    case 'NOT':
      return !matches(condition.condition, item);
    case 'attribute_exists':
      return valueAt(item, condition.path) !== undefined;
    case 'attribute_not_exists':
      return valueAt(item, condition.path) === undefined;
    case 'BETWEEN': {
      const value = evaluate(condition.operand, item);
      return holds('>=', value, evaluate(condition.lower, item)) && holds('<=', value, evaluate(condition.upper, item));
    }
    case 'IN': {
      const value = evaluate(condition.operand, item);
      return condition.candidates.some((candidate) => holds('=', value, evaluate(candidate, item)));
    }
    default:
      return holds(condition.kind, evaluate(condition.left, item), evaluate(condition.right, item));
  }
}

function holds(kind: BinaryKind, left: AttributeValue | undefined, right: AttributeValue | undefined): boolean {
  if (left === undefined || right === undefined) return kind === '<>';
  switch (kind) {
    case '=':
      return valuesEqual(left, right);
    case '<>':
      return !valuesEqual(left, right);
    case '<':
      return order(left, right) < 0;
    case '<=':
      return order(left, right) <= 0;
    case '>':
      return order(left, right) > 0;
    case '>=':
      return order(left, right) >= 0;
    case 'begins_with':
      return beginsWith(left, right);
    case 'contains':
      return contains(left, right);
    case 'attribute_type':
      return typeOf(left) === right.S;
  }
}

/** NaN for values with no order between them, which makes every comparison false. */
function order(left: AttributeValue, right: AttributeValue): number {
  return compareScalars(left, right) ?? Number.NaN;
}

function beginsWith(whole: AttributeValue, start: AttributeValue): boolean {
  if (whole.S !== undefined && start.S !== undefined) return whole.S.startsWith(start.S);
  return whole.B !== undefined && start.B !== undefined && atob(whole.B).startsWith(atob(start.B));
}

function contains(whole: AttributeValue, part: AttributeValue): boolean {
  if (whole.L !== undefined) {
    // Comparing sizes first keeps a large map from being walked once for each element.
    const size = valueSize(part);
    return whole.L.some((element) => valueSize(element) === size && valuesEqual(element, part));
  }
  if (part.S !== undefined) return (whole.S ?? whole.SS)?.includes(part.S) ?? false;
  if (part.N !== undefined) return whole.NS?.includes(part.N) ?? false;
  if (part.B === undefined) return false;
  return whole.B === undefined ? (whole.BS?.includes(part.B) ?? false) : atob(whole.B).includes(atob(part.B));
}

function evaluate(operand: Operand, item: Item | undefined): AttributeValue | undefined {
  if (operand.kind === 'value') return operand.value;
  if (operand.kind === 'path') return valueAt(item, operand.path);
  const value = evaluate(operand.operand, item);
  const size = value && lengthOf(value);
  return size === undefined ? undefined : { N: String(size) };
}

function lengthOf(value: AttributeValue): number | undefined {
  if (value.B !== undefined) return valueSize(value);
  if (value.M !== undefined) return Object.keys(value.M).length;
  return (value.S ?? value.L ?? value.SS ?? value.NS ?? value.BS)?.length;
}
