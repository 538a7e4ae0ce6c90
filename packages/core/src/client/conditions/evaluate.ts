import type { AttributeValue, Item } from '../../engine/attribute-value.ts';
import type { Entity } from '../entity.ts';
import { Expression } from '../expression.ts';
import { type Path, storedAt } from '../paths.ts';
import type { Values } from '../plan.ts';
import { conditionText } from './condition.ts';
import { fieldTest, holds, impliedValue } from './field-test.ts';
import { isOperator, OPERATOR } from './operators.ts';

/** A condition, for when the client must judge a stored item itself. */
export interface ItemTest {
  /** The top-level fields that it reads. */
  readonly fields: readonly string[];
  holds(item: Item): boolean;
}

export function itemTest(entity: Entity, condition: unknown): ItemTest {
  const fields: string[] = [];
  // Writing it as an expression refuses whatever a request would.
  conditionText({ entity, expression: new Expression(), onField: (field) => fields.push(field) }, condition);
  return { fields, holds: predicate(entity, condition) };
}

function predicate(entity: Entity, condition: unknown, path?: Path): ItemTest['holds'] {
  if (isOperator(condition) && ['AND', 'OR', 'NOT'].includes(condition[OPERATOR])) {
    const parts = condition.operands.map((operand) => predicate(entity, operand, path));
    if (condition[OPERATOR] === 'AND') return (item) => parts.every((part) => part(item));
    const wanted = condition[OPERATOR] === 'OR';
    return (item) => parts.some((part) => part(item)) === wanted;
  }
  if (path) {
    const test = fieldTest(entity, path, condition);
    return (item) => holds(test, valueAsRead(item, path));
  }
  const parts = Object.entries(condition as Values).map(([name, test]) => predicate(entity, test, entity.path(name)));
  return (item) => parts.every((part) => part(item));
}

/** What is stored, or else what a default implies. */
function valueAsRead(item: Item, path: Path): AttributeValue | undefined {
  for (let level: Path | undefined = path; level && !storedAt(item, level.attributes); level = level.parent) {
    if (level.fallback && (!level.parent || storedAt(item, level.parent.attributes)?.M))
      return impliedValue(path, level);
  }
  return storedAt(item, path.attributes);
}
