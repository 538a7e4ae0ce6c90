import type { Item } from '@keyweave/core/engine/attribute-value';
import type { DeleteItemInput, UpdateItemInput, WriteItemOutput } from '@keyweave/core/engine/item-operations';
import { isServiceError, ServiceError } from '@keyweave/core/engine/service-error';
import type { ExecuteStatementInput } from '@keyweave/core/engine/statement-operations';
import type { Context } from '../../context.ts';
import type { Statement } from '../../partiql/statement.ts';
import type { Reply } from '../../reply.ts';
import type { Table } from '../../tables/table.ts';
import { Constraints } from '../../validation/constraints.ts';
import { invalid } from '../../validation/invalid.ts';
import { checkCapacityMode } from '../../validation/request-members.ts';
import { deleteItem } from '../items/delete-item.ts';
import { putItem } from '../items/put-item.ts';
import { updateItem } from '../items/update-item.ts';
import type { Handler } from '../operation.ts';
import { DUPLICATE_KEY, writeAction } from './actions.ts';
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
    const { Attributes, ConsumedCapacity } = await runWrite(context, table, statement, input);
    const returned = parsed<Item | undefined>(Attributes);
    return { Items: returned ? [returned] : [], ConsumedCapacity };
  });
};

export async function runWrite(
  context: Context,
  table: Table,
  statement: Statement,
  input: ExecuteStatementInput,
): Promise<Reply<WriteItemOutput>> {
  const { Put, Update, Delete } = writeAction(table, statement, input);
  const { ReturnConsumedCapacity } = input;
  if (Put === undefined) {
    const ReturnValues = 'returning' in statement ? statement.returning : undefined;
    const request = { ...(Update ?? Delete), ReturnConsumedCapacity, ReturnValues };
    return Update ? updateItem(context, request as UpdateItemInput) : deleteItem(context, request as DeleteItemInput);
  }
  try {
    return await putItem(context, { ...Put, ReturnConsumedCapacity });
  } catch (error) {
    if (!isServiceError(error, 'ConditionalCheckFailedException')) throw error;
    throw new ServiceError('DuplicateItemException', DUPLICATE_KEY, error.details);
  }
}
