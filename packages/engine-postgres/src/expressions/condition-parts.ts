import type { Condition, Operand, Path } from './tree.ts';

/** Every path that a condition reads. */
export function conditionPaths(condition: Condition): Path[] {
  const paths: Path[] = [];
  addPaths(paths, condition);
  return paths;
}

function addPaths(paths: Path[], condition: Condition): void {
  for (const inner of innerConditions(condition)) addPaths(paths, inner);
  for (const operand of operandsOf(condition)) paths.push(...operandPaths(operand));
}

export function innerConditions(condition: Condition): readonly Condition[] {
  if (condition.kind === 'AND' || condition.kind === 'OR') return condition.conditions;
  return condition.kind === 'NOT' ? [condition.condition] : [];
}

export function operandsOf(condition: Condition): readonly Operand[] {
  switch (condition.kind) {
    case 'AND':
    case 'OR':
    case 'NOT':
      return [];
    case 'attribute_exists':
    case 'attribute_not_exists':
      return [{ kind: 'path', path: condition.path }];
    case 'BETWEEN':
      return [condition.operand, condition.lower, condition.upper];
    case 'IN':
      return [condition.operand, ...condition.candidates];
    default:
      return [condition.left, condition.right];
  }
}

function operandPaths(operand: Operand): Path[] {
  if (operand.kind === 'size') return operandPaths(operand.operand);
  return operand.kind === 'path' ? [operand.path] : [];
}
