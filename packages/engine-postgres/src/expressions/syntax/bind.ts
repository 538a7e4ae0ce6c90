import type { Condition, Operand, Path, PathOperand, Term, UpdateAction, ValueOperand } from '../tree.ts';
import type { Placeholders } from './placeholders.ts';

// Each function copies a parsed tree, which requests share, with one request's names and values filled in.

export function bindPath(path: Path, { names }: Placeholders): Path {
  const bound = path.map((step) => (typeof step === 'string' && step.startsWith('#') ? names.use(step) : step));
  return bound as [string, ...(string | number)[]];
}

export function bindCondition(condition: Condition<string>, given: Placeholders): Condition {
  const { kind } = condition;
  switch (kind) {
    case 'AND':
    case 'OR':
      return { kind, conditions: condition.conditions.map((inner) => bindCondition(inner, given)) };
    case 'NOT':
      return { kind, condition: bindCondition(condition.condition, given) };
    case 'attribute_exists':
    case 'attribute_not_exists':
      return { kind, path: bindPath(condition.path, given) };
    case 'BETWEEN':
      return {
        kind,
        operand: bindOperand(condition.operand, given),
        lower: bindOperand(condition.lower, given),
        upper: bindOperand(condition.upper, given),
      };
    case 'IN':
      return {
        kind,
        operand: bindOperand(condition.operand, given),
        candidates: condition.candidates.map((candidate) => bindOperand(candidate, given)),
      };
    default:
      return { kind, left: bindOperand(condition.left, given), right: bindOperand(condition.right, given) };
  }
}

export function bindAction(action: UpdateAction<string>, given: Placeholders): UpdateAction {
  const { kind } = action;
  const path = bindPath(action.path, given);
  if (kind === 'SET') return { kind, path, term: bindTerm(action.term, given) };
  return kind === 'REMOVE' ? { kind, path } : { kind, path, value: given.values.use(action.value) };
}

function bindOperand(operand: Operand<string>, given: Placeholders): Operand {
  if (operand.kind === 'size') return { kind: 'size', operand: bindOperand(operand.operand, given) };
  return bindLeaf(operand, given);
}

function bindTerm(term: Term<string>, given: Placeholders): Term {
  const { kind } = term;
  if (kind === 'path' || kind === 'value') return bindLeaf(term, given);
  if (kind === 'if_not_exists') {
    return { kind, path: bindPath(term.path, given), fallback: bindTerm(term.fallback, given) };
  }
  return { kind, left: bindTerm(term.left, given), right: bindTerm(term.right, given) };
}

function bindLeaf(leaf: PathOperand | ValueOperand<string>, given: Placeholders): PathOperand | ValueOperand {
  return leaf.kind === 'path'
    ? { kind: 'path', path: bindPath(leaf.path, given) }
    : { kind: 'value', value: given.values.use(leaf.value) };
}
