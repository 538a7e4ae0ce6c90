import type { ServiceError } from '@keyweave/core/engine/service-error';
import { invalid } from '../../validation/invalid.ts';
import type { Operand, Path, Term } from '../tree.ts';
import type { Tokens } from './tokens.ts';

const OPERAND_COUNTS = {
  attribute_exists: 1,
  attribute_not_exists: 1,
  attribute_type: 2,
  begins_with: 2,
  contains: 2,
  size: 1,
  if_not_exists: 2,
  list_append: 2,
};

export type FunctionName = keyof typeof OPERAND_COUNTS;

/** The function that the next tokens call, if they are a call. */
export function calledFunction(tokens: Tokens): FunctionName | undefined {
  const { kind, text } = tokens.peek();
  if (kind !== 'word' || tokens.peek(1).text !== '(') return undefined;
  if (!Object.hasOwn(OPERAND_COUNTS, text)) throw invalid(`Invalid function name; function: ${text}`);
  return text as FunctionName;
}

/** Reads a call, and gives its first and last operands: no function takes more than two. */
export function parseCall<Node>(tokens: Tokens, parseOperand: (tokens: Tokens) => Node): [Node, Node] {
  const name = tokens.take('word') as FunctionName;
  tokens.expect('(');
  const operands = tokens.separated(',', parseOperand);
  tokens.expect(')');
  if (operands.length !== OPERAND_COUNTS[name]) {
    throw invalid(
      `Incorrect number of operands for operator or function; operator or function: ${name}, number of operands: ${operands.length}`,
    );
  }
  return [operands[0], operands[1] ?? operands[0]];
}

export function requirePath(operand: Operand<string> | Term<string>, name: FunctionName): Path {
  if (operand.kind === 'path') return operand.path;
  throw invalid(`Operator or function requires a document path; operator or function: ${name}`);
}

export function misusedFunction(name: FunctionName): ServiceError {
  return invalid(`The function is not allowed to be used this way in an expression; function: ${name}`);
}
