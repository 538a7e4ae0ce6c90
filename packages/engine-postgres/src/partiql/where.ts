import { checkCondition } from '../expressions/check-condition.ts';
import type { Condition, Operand } from '../expressions/tree.ts';
import type { Operands } from './operands.ts';
import type { Tokens } from './tokens.ts';

const COMPARATORS = ['=', '<>', '!=', '<', '<=', '>', '>='] as const;
const FUNCTIONS = ['begins_with', 'contains', 'attribute_type'] as const;
const TYPES = Object.entries({
  NULL: 'NULL',
  BOOL: 'BOOL',
  BOOLEAN: 'BOOL',
  STRING: 'S',
  DECIMAL: 'N',
  NUMERIC: 'N',
  BLOB: 'B',
  LIST: 'L',
  TUPLE: 'M',
  STRUCT: 'M',
});

/** Reads a `WHERE` clause, if one comes next. */
export function parseWhere(tokens: Tokens, operands: Operands): Condition | undefined {
  const operand = (): Operand => operands.operand();

  function joined(kind: 'AND' | 'OR', read: () => Condition): Condition {
    const conditions = tokens.separated(kind, read);
    return conditions.length > 1 ? { kind, conditions } : (conditions[0] as Condition);
  }

  function disjunction(): Condition {
    return joined('OR', () => joined('AND', unary));
  }

  function unary(): Condition {
    if (tokens.accept('NOT')) return not(tokens.nested(unary));
    if (tokens.accept('(')) return tokens.nested(disjunction, ')');
    const kind = FUNCTIONS.find((name) => tokens.accept(name.toUpperCase(), '('));
    if (kind !== undefined) {
      const [left, right] = operands.pair(operand, operand);
      return tested({ kind, left, right });
    }
    for (const kind of ['attribute_exists', 'attribute_not_exists'] as const) {
      if (tokens.accept(kind.toUpperCase(), '(')) return { kind, path: tokens.nested(() => operands.path(), ')') };
    }
    return predicate(operand());
  }

  /** A function's result may be compared with `true` or `false`. */
  function tested(call: Condition): Condition {
    if (!tokens.accept('=')) return call;
    return (operands.value().BOOL ?? tokens.fail('true or false')) ? call : not(call);
  }

  function predicate(left: Operand): Condition {
    const comparator = COMPARATORS.find((symbol) => tokens.accept(symbol));
    if (comparator !== undefined) return { kind: comparator === '!=' ? '<>' : comparator, left, right: operand() };
    const read = tokens.accept('IS') ? typeTest : membership;
    return tokens.accept('NOT') ? not(read(left)) : read(left);
  }

  function typeTest(left: Operand): Condition {
    if (left.kind !== 'path') return tokens.fail('an attribute before IS');
    if (tokens.accept('MISSING')) return { kind: 'attribute_not_exists', path: left.path };
    const [, type] = TYPES.find(([name]) => tokens.accept(name)) ?? tokens.fail('MISSING, NULL or the name of a type');
    return { kind: 'attribute_type', left, right: { kind: 'value', value: { S: type } } };
  }

  function membership(left: Operand): Condition {
    if (tokens.accept('BETWEEN')) {
      const lower = operand();
      tokens.expect('AND');
      return { kind: 'BETWEEN', operand: left, lower, upper: operand() };
    }
    if (!tokens.accept('IN')) tokens.fail('a comparison');
    return { kind: 'IN', operand: left, candidates: candidates() };
  }

  function candidates(): Operand[] {
    const closing = tokens.accept('[') ? ']' : tokens.accept('(') ? ')' : undefined;
    if (closing !== undefined) return tokens.nested(() => tokens.separated(',', operand), closing);
    return (operands.value().L ?? tokens.fail('a list')).map((value) => ({ kind: 'value', value }));
  }

  if (!tokens.accept('WHERE')) return undefined;
  const condition = disjunction();
  checkCondition(condition);
  return condition;
}

function not(condition: Condition): Condition {
  return { kind: 'NOT', condition };
}
