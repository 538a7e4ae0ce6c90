import type { Item } from '@keyweave/core/engine/attribute-value';
import type { WriteItemOutput } from '@keyweave/core/engine/item-operations';
import { isServiceError, ServiceError } from '@keyweave/core/engine/service-error';
import type { ExecuteStatementInput } from '@keyweave/core/engine/statement-operations';
import type { Context } from '../../context.ts';
import type { WriteOutcome } from '../../items/planned-write.ts';
import { writeItems } from '../../items/write-items.ts';
import type { Change, Insert } from '../../partiql/statement.ts';
import type { Reply } from '../../reply.ts';
import type { Table } from '../../tables/table.ts';
import { Constraints } from '../../validation/constraints.ts';
import { invalid } from '../../validation/invalid.ts';
import { checkCapacityMode } from '../../validation/request-members.ts';
import { writeReply } from '../items/single-write.ts';
import type { Handler } from '../operation.ts';
import { DUPLICATE_KEY, planStatement } from './actions.ts';
import { readStatement, refuseExists } from './requests.ts';
import { parsed } from './results.ts';
import { runSelect } from './select.ts';

const MAX_TOKEN_LENGTH = 32_768;

export const executeStatement: Handler<'ExecuteStatement'> = (context, input) => {
  const check = new Constraints();
  checkCapacityMode(check, input);
  check.between(input.Limit, 'limit', 1);
  if (check.optional(input.NextToken, 'nextToken', 'string')) {
    check.length('…', input.NextToken.length, 'nextToken', 1, MAX_TOKEN_LENGTH);
  }
  const statement = readStatement(input, check);
  refuseExists(statement);
  if (statement.kind !== 'SELECT' && input.NextToken != null) throw invalid('Only a select takes a NextToken');
  return context.catalog.withTable(statement.table, async (table) => {
    if (statement.kind === 'SELECT') return runSelect(context, table, statement, input);
    const { Attributes, ConsumedCapacity } = await runWrite(context, table, statement as Insert | Change, input);
    const returned = parsed<Item | undefined>(Attributes);
    return { Items: returned ? [returned] : [], ConsumedCapacity };
  });
};

type Wishes = Pick<ExecuteStatementInput, 'ReturnConsumedCapacity' | 'ReturnValuesOnConditionCheckFailure'>;

export async function runWrite(
  context: Context,
  table: Table,
  statement: Insert | Change,
  wishes: Wishes,
): Promise<Reply<WriteItemOutput>> {
  const [outcome] = await writeItems(context, [planStatement(table, statement)]);
  return statementReply(statement, outcome as WriteOutcome, wishes);
}

/** Throws if the statement's condition did not hold. */
export function statementReply(
  statement: Insert | Change,
  outcome: WriteOutcome,
  { ReturnConsumedCapacity, ReturnValuesOnConditionCheckFailure }: Wishes,
): Reply<WriteItemOutput> {
  const change = statement.kind === 'INSERT' ? undefined : statement;
  const input = { ReturnConsumedCapacity, ReturnValuesOnConditionCheckFailure, ReturnValues: change?.returning };
  try {
    return writeReply(outcome, input, change?.update);
  } catch (error) {
    if (change || !isServiceError(error, 'ConditionalCheckFailedException')) throw error;
    throw new ServiceError('DuplicateItemException', DUPLICATE_KEY, error.details);
  }
}
