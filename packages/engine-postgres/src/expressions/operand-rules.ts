import { typeOf, type ValueType } from '../validation/attribute-values.ts';
import { invalid } from '../validation/invalid.ts';
import type { Operand, Term } from './tree.ts';

const MAX_OPERATORS = 300;

/** Refuses an operand whose type is known without an item, and is not among those allowed. */
export function checkOperandType(operator: string, operand: Operand | Term, allowed: readonly ValueType[]): void {
  const type = knownType(operand);
  if (type !== undefined && !allowed.includes(type)) {
    throw invalid(
      `Incorrect operand type for operator or function; operator or function: ${operator}, operand type: ${type}`,
    );
  }
}

export function checkOperatorCount(count: number): void {
  if (count > MAX_OPERATORS) throw invalid(`The expression contains too many operators; operator count: ${count}`);
}

function knownType(operand: Operand | Term): ValueType | undefined {
  switch (operand.kind) {
    case 'value':
      return typeOf(operand.value);
    case 'size':
    case '+':
    case '-':
      return 'N';
    case 'list_append':
      return 'L';
    default:
      return undefined;
  }
}
