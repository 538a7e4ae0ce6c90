import type { Item } from '@keyweave/core/engine/attribute-value';
import type { ConsumedCapacity } from '@keyweave/core/engine/item-operations';
import { ServiceError } from '@keyweave/core/engine/service-error';
import type { BatchStatementResponse, ExecuteStatementInput } from '@keyweave/core/engine/statement-operations';
import { KeyweaveError } from '@keyweave/core/errors';
import type { Context } from '../../context.ts';
import { pickKey } from '../../items/key-rules.ts';
import type { Statement } from '../../partiql/statement.ts';
import { invalid } from '../../validation/invalid.ts';
import { getItem } from '../items/get-item.ts';
import type { Handler } from '../operation.ts';
import { keyOf } from './actions.ts';
import { runWrite } from './execute-statement.ts';
import { checkNotMixed, checkStatementList, readStatement, refuseExists } from './requests.ts';
import { parsed, parsedReply, selected, sumCapacity } from './results.ts';

const MAX_STATEMENTS = 25;

const CODES = new Map([
  ['ValidationException', 'ValidationError'],
  ['SerializationException', 'ValidationError'],
  ['ThrottlingException', 'ThrottlingError'],
]);

interface Outcome {
  response: BatchStatementResponse;
  capacity?: ConsumedCapacity | undefined;
}

interface Prepared {
  request: ExecuteStatementInput;
  statement: Statement;
  /** Equal for statements on one item. */
  identity: string;
}

export const batchExecuteStatement: Handler<'BatchExecuteStatement'> = async (context, input) => {
  checkStatementList(input, input.Statements, 'statements', MAX_STATEMENTS);
  const { ReturnConsumedCapacity } = input;
  const entries = await Promise.all(
    input.Statements.map((request) => prepare(context, { ...request, ReturnConsumedCapacity }).catch(failed)),
  );
  const valid = entries.filter((entry) => 'statement' in entry);
  checkNotMixed(
    valid.map(({ statement }) => statement),
    'batch',
  );
  if (new Set(valid.map(({ identity }) => identity)).size < valid.length) {
    throw invalid('Provided list of item keys contains duplicates');
  }
  const outcomes = await Promise.all(
    entries.map((entry) =>
      'statement' in entry ? run(context, entry).catch((error) => failed(error, entry.statement.table)) : entry,
    ),
  );
  const capacity = sumCapacity(outcomes.map((outcome) => outcome.capacity));
  return {
    Responses: outcomes.map(({ response }) => response),
    ConsumedCapacity: capacity.length > 0 ? capacity : undefined,
  };
};

async function prepare(context: Context, request: ExecuteStatementInput): Promise<Prepared> {
  const statement = readStatement(request);
  refuseExists(statement);
  return context.catalog.withTable(statement.table, async (table) => {
    const key = statement.kind === 'INSERT' ? pickKey(statement.item, table.key.attributes) : keyOf(table, statement);
    return { request, statement, identity: JSON.stringify([table.name, key]) };
  });
}

function run(context: Context, { request, statement }: Prepared): Promise<Outcome> {
  const TableName = statement.table;
  return context.catalog.withTable(TableName, async (table) => {
    if (statement.kind !== 'SELECT') {
      const { Attributes, ConsumedCapacity } = await runWrite(context, table, statement, request);
      const capacity = parsed<ConsumedCapacity | undefined>(ConsumedCapacity);
      return { response: { TableName, Item: parsed<Item | undefined>(Attributes) }, capacity };
    }
    const { ConsistentRead, ReturnConsumedCapacity } = request;
    const { Item, ConsumedCapacity } = parsedReply(
      await getItem(context, { TableName, Key: keyOf(table, statement), ConsistentRead, ReturnConsumedCapacity }),
    );
    return { response: { TableName, Item: selected(Item, statement) }, capacity: ConsumedCapacity };
  });
}

/** Even a failure of ours stays with its statement: a client would resend a failed batch, and apply the rest twice. */
function failed(error: unknown, TableName?: string): Outcome {
  if (error instanceof ServiceError) {
    const Code = CODES.get(error.name) ?? error.name.replace(/Exception$/, '');
    return { response: { TableName, Error: { Code, Message: error.message, Item: error.details.Item } } };
  }
  const Message = error instanceof KeyweaveError ? error.message : 'Internal server error';
  return { response: { TableName, Error: { Code: 'InternalServerError', Message } } };
}
