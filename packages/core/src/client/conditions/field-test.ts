import { isAbsentWhenEmpty } from '../../codecs/codec.ts';
import { number, text } from '../../codecs/scalars.ts';
import { type AttributeValue, getOwn } from '../../engine/attribute-value.ts';
import { invalidInput } from '../../errors.ts';
import { compareScalars, valuesEqual } from '../../values/compare.ts';
import type { Entity } from '../entity.ts';
import { childSchema, type Path } from '../paths.ts';
import { normaliseFragment, rewrite } from '../validation.ts';
import { isOperator, OPERATOR } from './operators.ts';

/** One operator on one path, with its operands in stored form. */
export interface FieldTest {
  readonly operator: string;
  readonly operands: readonly AttributeValue[];
  /** It tests the value's length. */
  readonly sized?: true;
}

const ORDERING = new Set(['<', '<=', '>', '>=', 'BETWEEN']);
const ORDERED_KINDS = new Set(['text', 'number', 'ordered']);
const SIZED_KINDS = new Set(['text', 'list', 'set']);

export function fieldTest(entity: Entity, path: Path, test: unknown): FieldTest {
  const [operator, operands] = isOperator(test) ? [test[OPERATOR], test.operands] : ['=', [test]];
  const refuse = (cause: string): never => {
    throw invalidInput(`${entity.name}.${path.text}: ${cause}`, { entity: entity.name, fields: [path.text] });
  };
  const { kind, element } = path.codec;
  if (operands.includes(undefined))
    refuse('a condition cannot hold undefined. Leave the field out, or test not(exists())');
  if ((operator !== 'exists' || path.parent) && entity.cipher?.attributes.has(path.field))
    refuse('an encrypted field cannot be compared');
  if (operator === 'size') {
    if (!SIZED_KINDS.has(kind)) refuse('size() needs a text, a list or a set');
    const inner = fieldTest(entity, { ...path, codec: number, schema: undefined, checks: [] }, operands[0]);
    return inner.operator === 'exists' ? refuse('size() takes a number or a comparison') : { ...inner, sized: true };
  }
  if (operator === 'begins_with' || operator === 'contains') {
    const codec = kind === 'text' ? text : operator === 'contains' && kind !== 'object' ? element : undefined;
    const part =
      kind === 'text'
        ? (normaliseFragment(path, operands[0], operator === 'begins_with') ?? operands[0])
        : rewrite(childSchema(path, 0), operands[0]);
    return { operator, operands: [entity.encodeAt(path, part, codec ?? refuse(`${operator} does not apply to it`))] };
  }
  if (ORDERING.has(operator) && (!ORDERED_KINDS.has(kind) || operands.includes(null)))
    refuse('its values have no order');
  const codec = ORDERING.has(operator) && kind === 'text' ? text : path.codec;
  return {
    operator,
    operands: operands.map((each) => entity.encodeAt(path, kind === 'text' ? rewrite(path.schema, each) : each, codec)),
  };
}

function lengthOf(value: AttributeValue | undefined): AttributeValue | undefined {
  const length = (value?.S ?? value?.L ?? value?.SS ?? value?.NS ?? value?.BS)?.length;
  return length === undefined ? undefined : { N: `${length}` };
}

/** How a test comes out on a default value, which DynamoDB cannot see because it is not stored. */
export function holds({ operator, operands, sized }: FieldTest, stored: AttributeValue | undefined): boolean {
  const value = sized ? lengthOf(stored) : stored;
  if (value === undefined) return operator === '<>';
  const [first, second] = operands as [AttributeValue, AttributeValue];
  const versus = (operand: AttributeValue): number => compareScalars(value, operand) ?? Number.NaN;
  switch (operator) {
    case 'exists':
      return true;
    case '<>':
      return !valuesEqual(value, first);
    case '<':
      return versus(first) < 0;
    case '<=':
      return versus(first) <= 0;
    case '>':
      return versus(first) > 0;
    case '>=':
      return versus(first) >= 0;
    case 'BETWEEN':
      return versus(first) >= 0 && versus(second) <= 0;
    case 'begins_with':
      return value.S?.startsWith(first.S as string) === true;
    case 'contains':
      return (
        value.S?.includes(first.S as string) ??
        value.L?.some((each) => valuesEqual(each, first)) ??
        (value.SS ?? value.NS ?? value.BS)?.includes((first.S ?? first.N ?? first.B) as string) === true
      );
    default:
      return operands.some((operand) => valuesEqual(value, operand));
  }
}

/** The stored form of what `path` reads as while its ancestor `missing` has no attribute. */
export function impliedValue(path: Path, missing: Path): AttributeValue | undefined {
  let value: AttributeValue | undefined = missing.codec.encode(missing.fallback?.());
  for (const step of path.attributes.slice(missing.attributes.length)) {
    value = typeof step === 'number' ? value?.L?.[step] : value?.M && getOwn(value.M, step);
  }
  return value ?? (isAbsentWhenEmpty(path) ? { L: [] } : undefined);
}
