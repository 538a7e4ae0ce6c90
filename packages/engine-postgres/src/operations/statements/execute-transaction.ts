import { isServiceError } from '@keyweave/core/engine/service-error';
import type { ExecuteTransactionInput, ExecuteTransactionOutput } from '@keyweave/core/engine/statement-operations';
import type { Context } from '../../context.ts';
import { cancellation } from '../../items/transaction.ts';
import type { Select, Statement } from '../../partiql/statement.ts';
import type { Reply } from '../../reply.ts';
import type { Table } from '../../tables/table.ts';
import { invalid } from '../../validation/invalid.ts';
import type { Handler } from '../operation.ts';
import { transactGetItems } from '../transactions/transact-get-items.ts';
import { transactWriteItems } from '../transactions/transact-write-items.ts';
import { DUPLICATE_KEY, keyOf, writeAction } from './actions.ts';
import { checkNotMixed, checkStatementList, readStatement } from './requests.ts';
import { parsedReply, selected } from './results.ts';

const MAX_STATEMENTS = 100;

export const executeTransaction: Handler<'ExecuteTransaction'> = (context, input) => {
  checkStatementList(input, input.TransactStatements, 'transactStatements', MAX_STATEMENTS);
  const statements = input.TransactStatements.map((request) => readStatement(request));
  checkNotMixed(statements, 'transaction');
  return context.catalog.withTables(
    statements.map(({ table }) => table),
    (tables) =>
      statements[0]?.kind === 'SELECT'
        ? read(context, tables, statements as Select[], input)
        : write(context, tables, statements, input),
  );
};

async function read(
  context: Context,
  tables: Table[],
  selects: Select[],
  { ReturnConsumedCapacity }: ExecuteTransactionInput,
): Promise<ExecuteTransactionOutput> {
  const TransactItems = selects.map((select, position) => ({
    Get: { TableName: select.table, Key: keyOf(tables[position] as Table, select) },
  }));
  const { Responses, ConsumedCapacity } = parsedReply(
    await transactGetItems(context, { TransactItems, ReturnConsumedCapacity }),
  );
  return {
    Responses: selects.map((select, position) => ({ Item: selected(Responses[position]?.Item, select) })),
    ConsumedCapacity,
  };
}

async function write(
  context: Context,
  tables: Table[],
  statements: Statement[],
  { TransactStatements, ClientRequestToken, ReturnConsumedCapacity }: ExecuteTransactionInput,
): Promise<Reply<ExecuteTransactionOutput>> {
  if (statements.some((statement) => 'returning' in statement && statement.returning !== undefined)) {
    throw invalid('RETURNING clause is not supported in ExecuteTransaction.');
  }
  const TransactItems = TransactStatements.map((request, position) =>
    writeAction(tables[position] as Table, statements[position] as Statement, request),
  );
  try {
    const reply = await transactWriteItems(context, { TransactItems, ClientRequestToken, ReturnConsumedCapacity });
    return { Responses: [], ConsumedCapacity: reply.ConsumedCapacity };
  } catch (error) {
    if (!isServiceError(error, 'TransactionCanceledException')) throw error;
    throw cancellation(
      (error.details.CancellationReasons ?? []).map((reason, position) =>
        reason.Code === 'ConditionalCheckFailed' && statements[position]?.kind === 'INSERT'
          ? { ...reason, Code: 'DuplicateItem', Message: DUPLICATE_KEY }
          : reason,
      ),
    );
  }
}
