import { invalid } from '../../validation/invalid.ts';
import type { Comparator, Condition, Operand } from '../tree.ts';
import { calledFunction, type FunctionName, misusedFunction, parseCall, requirePath } from './call.ts';
import { parsePathOrValue } from './path.ts';
import { Tokens } from './tokens.ts';

const KEYWORDS = ['AND', 'OR', 'NOT', 'BETWEEN', 'IN'];
const COMPARATORS: readonly Comparator[] = ['=', '<>', '<', '<=', '>', '>='];
const AFTER_OPERAND: readonly string[] = [...COMPARATORS, 'BETWEEN', 'IN'];

/** Parses a condition, filter or key condition. */
export function parseCondition(source: string): Condition<string> {
  const tokens = new Tokens(source, KEYWORDS);
  const condition = parseOr(tokens);
  tokens.take('end');
  return condition;
}

function parseOr(tokens: Tokens): Condition<string> {
  const conditions = tokens.separated('OR', parseAnd);
  return conditions.length === 1 ? conditions[0] : { kind: 'OR', conditions };
}

function parseAnd(tokens: Tokens): Condition<string> {
  const conditions = tokens.separated('AND', parseNot);
  return conditions.length === 1 ? conditions[0] : { kind: 'AND', conditions };
}

function parseNot(tokens: Tokens): Condition<string> {
  if (tokens.accept('NOT')) return { kind: 'NOT', condition: parseNot(tokens) };
  if (tokens.peek().text === '(' && !isCompared(tokens, 0)) return tokens.bracketed(parseOr);
  const name = calledFunction(tokens);
  return name === undefined || isCompared(tokens, 1) ? parseComparison(tokens) : parseTest(tokens, name);
}

/** Tells `(a) = :b` and `size(a) = :b` from `(a = :b)` and `contains(a, :b)`. */
function isCompared(tokens: Tokens, bracketOffset: number): boolean {
  return AFTER_OPERAND.includes(tokens.afterBracket(bracketOffset).text);
}

function parseComparison(tokens: Tokens): Condition<string> {
  const operand = parseOperand(tokens);
  if (tokens.accept('BETWEEN')) {
    const lower = parseOperand(tokens);
    tokens.expect('AND');
    return { kind: 'BETWEEN', operand, lower, upper: parseOperand(tokens) };
  }
  if (tokens.accept('IN')) {
    tokens.expect('(');
    const candidates = tokens.separated(',', parseOperand);
    tokens.expect(')');
    return { kind: 'IN', operand, candidates };
  }
  const kind = COMPARATORS.find((comparator) => tokens.accept(comparator));
  if (kind === undefined) throw tokens.syntaxError();
  return { kind, left: operand, right: parseOperand(tokens) };
}

function parseTest(tokens: Tokens, kind: FunctionName): Condition<string> {
  if (kind === 'if_not_exists' || kind === 'list_append') {
    throw invalid(`The function is not allowed in a condition expression; function: ${kind}`);
  }
  const [left, right] = parseCall(tokens, parseOperand);
  if (kind === 'size') throw misusedFunction(kind);
  if (kind === 'attribute_exists' || kind === 'attribute_not_exists') return { kind, path: requirePath(left, kind) };
  return { kind, left, right };
}

function parseOperand(tokens: Tokens): Operand<string> {
  if (tokens.peek().text === '(') return tokens.bracketed(parseOperand);
  const name = calledFunction(tokens);
  if (name === undefined) return parsePathOrValue(tokens);
  if (name !== 'size') throw misusedFunction(name);
  return { kind: name, operand: parseCall(tokens, parseOperand)[0] };
}
