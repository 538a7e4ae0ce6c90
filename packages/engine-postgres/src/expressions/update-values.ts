import type { AttributeValue, Item } from '@keyweave/core/engine/attribute-value';
import { addNumbers, subtractNumbers } from '@keyweave/core/values/number';
import { MAX_ITEM_BYTES, valueSize } from '@keyweave/core/values/size';
import { checkNesting, typeOf } from '../validation/attribute-values.ts';
import { invalid } from '../validation/invalid.ts';
import { valueAt } from './paths.ts';
import type { Term, Update, UpdateAction } from './tree.ts';

type SetType = 'SS' | 'NS' | 'BS';

/** What each action leaves at its target, or `undefined` for nothing. All of them read the item as it was. */
export function updatedValues(update: Update, old: Item): (AttributeValue | undefined)[] {
  // A short expression can copy a large attribute hundreds of times, so the work stops at the item limit.
  let bytes = 0;
  return update.map((action) => {
    const value = updatedValue(action, old);
    if (value === undefined) return undefined;
    bytes += valueSize(value);
    checkBytes(bytes);
    checkNesting(value, action.path.length);
    return value;
  });
}

function updatedValue(action: UpdateAction, old: Item): AttributeValue | undefined {
  if (action.kind === 'REMOVE') return undefined;
  if (action.kind === 'SET') return evaluate(action.term, old);
  const current = valueAt(old, action.path);
  if (current === undefined) return action.kind === 'ADD' ? action.value : undefined;
  if (action.value.N !== undefined) return { N: addNumbers(typed(current.N), action.value.N) };
  const type = typeOf(action.value) as SetType;
  const members = new Set(typed(current[type]));
  for (const member of typed(action.value[type])) {
    if (action.kind === 'ADD') members.add(member);
    else members.delete(member);
  }
  return members.size > 0 ? { [type]: [...members] } : undefined;
}

function evaluate(term: Term, old: Item): AttributeValue {
  switch (term.kind) {
    case 'value':
      return term.value;
    case 'path': {
      const value = valueAt(old, term.path);
      if (value === undefined)
        throw invalid('The provided expression refers to an attribute that does not exist in the item');
      return value;
    }
    case 'if_not_exists':
      return valueAt(old, term.path) ?? evaluate(term.fallback, old);
    default:
      return combine(term.kind, evaluate(term.left, old), evaluate(term.right, old));
  }
}

function combine(operator: '+' | '-' | 'list_append', left: AttributeValue, right: AttributeValue): AttributeValue {
  if (operator === '+') return { N: addNumbers(typed(left.N), typed(right.N)) };
  if (operator === '-') return { N: subtractNumbers(typed(left.N), typed(right.N)) };
  const elements = typed(left.L).concat(typed(right.L));
  // Each element takes a byte at least.
  checkBytes(elements.length);
  return { L: elements };
}

function typed<Content>(content: Content | undefined): Content {
  if (content === undefined) throw invalid('An operand in the update expression has an incorrect data type');
  return content;
}

function checkBytes(bytes: number): void {
  if (bytes > MAX_ITEM_BYTES) throw invalid('Item size to update has exceeded the maximum allowed size');
}
