import { invalid } from '../../validation/invalid.ts';
import type { Path, PathOperand, ValueOperand } from '../tree.ts';
import { RESERVED_WORDS } from './reserved-words.ts';
import { Tokens } from './tokens.ts';

const MAX_LIST_INDEX = 2 ** 32 - 1;

export function parseProjection(source: string): Path[] {
  const tokens = new Tokens(source, []);
  const paths = tokens.separated(',', parsePath);
  tokens.take('end');
  return paths;
}

export function parsePathOrValue(tokens: Tokens): PathOperand | ValueOperand<string> {
  return tokens.peek().kind === 'value'
    ? { kind: 'value', value: tokens.take('value') }
    : { kind: 'path', path: parsePath(tokens) };
}

/** Placeholders stay in the path as `#name`, which no literal name can look like. */
export function parsePath(tokens: Tokens): Path {
  const path: [string, ...(string | number)[]] = [parseName(tokens)];
  for (;;) {
    if (tokens.accept('.')) path.push(parseName(tokens));
    else if (tokens.accept('[')) path.push(parseIndex(tokens));
    else return path;
  }
}

function parseName(tokens: Tokens): string {
  if (tokens.peek().kind === 'name') return tokens.take('name');
  const word = tokens.take('word');
  if (RESERVED_WORDS.has(word.toUpperCase())) {
    throw invalid(`Attribute name is a reserved keyword; reserved keyword: ${word}`);
  }
  return word;
}

function parseIndex(tokens: Tokens): number {
  const digits = tokens.take('digits');
  tokens.expect(']');
  const index = Number(digits);
  if (index > MAX_LIST_INDEX) throw invalid(`List index is not within the allowable range; index: [${digits}]`);
  return index;
}
