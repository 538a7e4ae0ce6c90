import type { BatchStatement } from '@keyweave/core/engine/statement-operations';
import { parseStatement, type Statement } from '../../partiql/statement.ts';
import { objectOf } from '../../validation/attribute-values.ts';
import { Constraints, tableNameOf } from '../../validation/constraints.ts';
import { invalid } from '../../validation/invalid.ts';
import { checkCapacityMode, checkFailureReturn } from '../../validation/request-members.ts';

const MAX_STATEMENT_LENGTH = 8192;

/** Checks the members that go with any statement, and parses it. */
export function readStatement(request: BatchStatement, check = new Constraints()): Statement {
  const { Statement: source, Parameters: parameters } = request;
  if (check.required(source, 'statement', 'string')) {
    check.length('…', source.length, 'statement', 1, MAX_STATEMENT_LENGTH);
  }
  if (check.optional(parameters, 'parameters', 'list') && parameters.length === 0) {
    check.violate("Value '[]'", 'parameters', 'have length greater than or equal to 1');
  }
  check.optional(request.ConsistentRead, 'consistentRead', 'boolean');
  checkFailureReturn(check, { TableName: '', ...request });
  check.finish();
  const statement = parseStatement(source, parameters ?? []);
  return { ...statement, table: tableNameOf(statement.table) };
}

/** The checks on a batch or a transaction as a whole. */
export function checkStatementList(
  input: { ReturnConsumedCapacity?: string },
  requests: readonly unknown[],
  path: string,
  most: number,
): void {
  const check = new Constraints();
  checkCapacityMode(check, input);
  if (check.required(requests, path, 'list')) check.length('[…]', requests.length, path, 1, most);
  check.finish();
  for (const request of requests) objectOf(request, 'A statement');
}

export function checkNotMixed(statements: readonly Statement[], whole: 'batch' | 'transaction'): void {
  if (new Set(statements.map(({ kind }) => kind === 'SELECT')).size > 1) {
    throw invalid(`Read and write requests together in the same ${whole} is not supported.`);
  }
}

export function refuseExists({ kind }: Statement): void {
  if (kind === 'EXISTS') throw invalid('EXISTS can only be used in ExecuteTransaction write requests.');
}
