import { compareScalars } from '@keyweave/core/values/compare';
import type { ValueType } from '../validation/attribute-values.ts';
import { invalid } from '../validation/invalid.ts';
import { innerConditions, operandsOf } from './condition-parts.ts';
import { checkOperandType, checkOperatorCount } from './operand-rules.ts';
import { checkPath, showPath } from './paths.ts';
import type { Condition, Operand } from './tree.ts';

const MAX_IN_OPERANDS = 100;
const MAX_QUOTED_LENGTH = 20;

const TYPE_NAMES: readonly string[] = ['B', 'NULL', 'SS', 'BOOL', 'L', 'BS', 'N', 'NS', 'S', 'M'];
const SIZED: readonly ValueType[] = ['S', 'B', 'L', 'M', 'SS', 'NS', 'BS'];
const ORDERED: readonly ValueType[] = ['S', 'N', 'B'];
const OPERAND_TYPES: Partial<Record<Condition['kind'], readonly ValueType[]>> = {
  '<': ORDERED,
  '<=': ORDERED,
  '>': ORDERED,
  '>=': ORDERED,
  BETWEEN: ORDERED,
  begins_with: ['S', 'B'],
};

/** Refuses a condition that is wrong whatever item it meets. */
export function checkCondition(condition: Condition): void {
  checkOperatorCount(checkAndCount(condition));
}

function checkAndCount(condition: Condition): number {
  const inner = innerConditions(condition);
  let operators = Math.max(1, inner.length - 1);
  for (const part of inner) operators += checkAndCount(part);
  const allowed = OPERAND_TYPES[condition.kind];
  for (const operand of operandsOf(condition)) {
    if (allowed !== undefined) checkOperandType(condition.kind, operand, allowed);
    checkOperand(operand);
    if (operand.kind === 'size') operators++;
  }
  if ('left' in condition) checkDistinct(condition.kind, condition.left, condition.right);
  if (condition.kind === 'attribute_type') checkTypeName(condition.right);
  if (condition.kind === 'BETWEEN') checkBounds(condition.lower, condition.upper);
  if (condition.kind === 'IN' && condition.candidates.length > MAX_IN_OPERANDS) {
    throw invalid(
      `The IN operator is provided with too many operands; number of operands: ${condition.candidates.length}`,
    );
  }
  return operators;
}

function checkOperand(operand: Operand): void {
  if (operand.kind === 'path') checkPath(operand.path);
  if (operand.kind === 'size') {
    checkOperandType(operand.kind, operand.operand, SIZED);
    checkOperand(operand.operand);
  }
}

function checkDistinct(operator: string, left: Operand, right: Operand): void {
  if (left.kind !== 'path' || right.kind !== 'path' || left.path.length !== right.path.length) return;
  if (left.path.every((step, depth) => step === right.path[depth])) {
    throw invalid(
      `The first operand must be distinct from the remaining operands for this operator or function; operator: ${operator}, first operand: ${showPath(left.path)}`,
    );
  }
}

function checkTypeName(operand: Operand): void {
  checkOperandType('attribute_type', operand, ['S']);
  if (operand.kind !== 'value') {
    throw invalid('Incorrect operand type for operator or function; attribute_type takes its type from a value');
  }
  const type = operand.value.S as string;
  if (!TYPE_NAMES.includes(type)) {
    throw invalid(
      `Invalid attribute type name found; type: ${type.slice(0, MAX_QUOTED_LENGTH)}, valid types: {${TYPE_NAMES.join(',')}}`,
    );
  }
}

function checkBounds(lower: Operand, upper: Operand): void {
  if (lower.kind !== 'value' || upper.kind !== 'value') return;
  const order = compareScalars(lower.value, upper.value);
  if (order === undefined) throw invalid('The BETWEEN operator requires same data type for lower and upper bounds');
  if (order > 0) throw invalid('The BETWEEN operator requires upper bound to be greater than or equal to lower bound');
}
