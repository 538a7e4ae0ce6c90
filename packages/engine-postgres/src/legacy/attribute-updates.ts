import type { Path, Term, UpdateAction } from '../expressions/tree.ts';
import { normaliseValue, typeOf } from '../validation/attribute-values.ts';
import { Constraints } from '../validation/constraints.ts';
import { invalidParameter } from '../validation/invalid.ts';

export interface AttributeUpdate {
  Action?: string;
  Value?: unknown;
}

/** One entry of `AttributeUpdates`. */
export function updateTree(name: string, { Action, Value }: AttributeUpdate): UpdateAction {
  const check = new Constraints();
  check.oneOf(Action, 'action', ['ADD', 'PUT', 'DELETE']);
  check.finish();
  const path: Path = [name];
  if (Value == null) {
    if (Action === 'DELETE') return { kind: 'REMOVE', path };
    throw invalidParameter('Only DELETE action is allowed when no attribute value is specified');
  }
  const value = normaliseValue(Value);
  const given: Term = { kind: 'value', value };
  if (Action !== 'ADD' && Action !== 'DELETE') return { kind: 'SET', path, term: given };
  const type = typeOf(value);
  if (type === 'SS' || type === 'NS' || type === 'BS') return { kind: Action, path, value };
  if (Action === 'DELETE') throw invalidParameter(`DELETE action with value is not supported for the type ${type}`);
  if (type === 'N') return { kind: 'ADD', path, value };
  if (type !== 'L') throw invalidParameter(`ADD action is not supported for the type ${type}`);
  const stored: Term = { kind: 'if_not_exists', path, fallback: { kind: 'value', value: { L: [] } } };
  return { kind: 'SET', path, term: { kind: 'list_append', left: stored, right: given } };
}
