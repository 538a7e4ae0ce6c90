import { invalid } from '../../validation/invalid.ts';
import type { Term, Update, UpdateAction } from '../tree.ts';
import { calledFunction, parseCall, requirePath } from './call.ts';
import { parsePath, parsePathOrValue } from './path.ts';
import { Tokens } from './tokens.ts';

const SECTIONS = ['SET', 'REMOVE', 'ADD', 'DELETE'] as const;
const SIGNS = ['+', '-'] as const;

export function parseUpdate(source: string): Update<string> {
  const tokens = new Tokens(source, SECTIONS);
  const actions: UpdateAction<string>[] = [];
  do {
    const section = SECTIONS.find((keyword) => tokens.accept(keyword));
    if (section === undefined) throw tokens.syntaxError();
    if (actions.some(({ kind }) => kind === section)) {
      throw invalid(`The "${section}" section can only be used once in an update expression;`);
    }
    actions.push(...tokens.separated(',', () => parseAction(tokens, section)));
  } while (tokens.peek().kind !== 'end');
  return actions;
}

function parseAction(tokens: Tokens, kind: UpdateAction['kind']): UpdateAction<string> {
  const path = parsePath(tokens);
  if (kind === 'REMOVE') return { kind, path };
  if (kind !== 'SET') return { kind, path, value: tokens.take('value') };
  tokens.expect('=');
  return { kind, path, term: parseSum(tokens) };
}

function parseSum(tokens: Tokens): Term<string> {
  if (tokens.peek().text === '(' && !SIGNS.some((sign) => sign === tokens.afterBracket(0).text)) {
    return tokens.bracketed(parseSum);
  }
  const left = parseTerm(tokens);
  const kind = SIGNS.find((sign) => tokens.accept(sign));
  return kind === undefined ? left : { kind, left, right: parseTerm(tokens) };
}

function parseTerm(tokens: Tokens): Term<string> {
  if (tokens.peek().text === '(') return tokens.bracketed(parseTerm);
  const kind = calledFunction(tokens);
  if (kind === undefined) return parsePathOrValue(tokens);
  if (kind !== 'if_not_exists' && kind !== 'list_append') {
    throw invalid(`The function is not allowed in an update expression; function: ${kind}`);
  }
  const [left, right] = parseCall(tokens, parseTerm);
  return kind === 'list_append' ? { kind, left, right } : { kind, path: requirePath(left, kind), fallback: right };
}
