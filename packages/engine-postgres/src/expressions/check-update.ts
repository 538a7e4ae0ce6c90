import type { AttributeValue } from '@keyweave/core/engine/attribute-value';
import { typeOf, type ValueType } from '../validation/attribute-values.ts';
import { invalid } from '../validation/invalid.ts';
import { checkOperandType, checkOperatorCount } from './operand-rules.ts';
import { checkDisjoint, checkPath } from './paths.ts';
import { misusedFunction } from './syntax/call.ts';
import type { Term, Update } from './tree.ts';

/** The types that neither `ADD` nor `DELETE` takes, but for numbers, which `ADD` does. */
const NOT_SETS: Partial<Record<ValueType, string>> = {
  S: 'STRING',
  N: 'NUMBER',
  B: 'BINARY',
  BOOL: 'BOOLEAN',
  NULL: 'NULL',
  L: 'LIST',
  M: 'MAP',
};

/** Refuses an update that is wrong whatever item it meets. */
export function checkUpdate(update: Update): void {
  checkDisjoint(update.map(({ path }) => path));
  let operators = 0;
  for (const action of update) {
    if (action.kind === 'SET') operators += checkAndCount(action.term);
    else if (action.kind !== 'REMOVE') checkIncrement(action.kind, action.value);
  }
  checkOperatorCount(operators);
}

function checkAndCount(term: Term): number {
  if (term.kind === 'value') return 0;
  if (term.kind === 'path' || term.kind === 'if_not_exists') {
    checkPath(term.path);
    return term.kind === 'path' ? 0 : 1 + checkAndCount(term.fallback);
  }
  if (term.kind === 'list_append' && [term.left, term.right].some(({ kind }) => kind === 'list_append')) {
    throw misusedFunction('list_append');
  }
  const allowed: ValueType[] = [term.kind === 'list_append' ? 'L' : 'N'];
  checkOperandType(term.kind, term.left, allowed);
  checkOperandType(term.kind, term.right, allowed);
  return 1 + checkAndCount(term.left) + checkAndCount(term.right);
}

function checkIncrement(operator: 'ADD' | 'DELETE', value: AttributeValue): void {
  if (operator === 'ADD' && value.N !== undefined) return;
  const type = NOT_SETS[typeOf(value)];
  if (type !== undefined) {
    throw invalid(
      `Incorrect operand type for operator or function; operator: ${operator}, operand type: ${type}, typeSet: ALLOWED_FOR_${operator}_OPERAND`,
    );
  }
}
