import type { Item } from '@keyweave/core/engine/attribute-value';
import type { ConsumedCapacity, WriteItemOutput } from '@keyweave/core/engine/item-operations';
import { ServiceError } from '@keyweave/core/engine/service-error';
import type {
  BatchStatement,
  BatchStatementResponse,
  ExecuteStatementInput,
} from '@keyweave/core/engine/statement-operations';
import { KeyweaveError } from '@keyweave/core/errors';
import type { Context } from '../../context.ts';
import { pickKey } from '../../items/key-rules.ts';
import type { WriteOutcome } from '../../items/planned-write.ts';
import { writeItems } from '../../items/write-items.ts';
import type { Change, Insert, Statement } from '../../partiql/statement.ts';
import type { Reply } from '../../reply.ts';
import { rowId } from '../../storage/rows.ts';
import type { Table } from '../../tables/table.ts';
import { invalid } from '../../validation/invalid.ts';
import { getItem } from '../items/get-item.ts';
import type { Handler } from '../operation.ts';
import { keyOf, planStatement } from './actions.ts';
import { runWrite, statementReply } from './execute-statement.ts';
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

interface Entry<Kind extends Statement = Statement> {
  request: ExecuteStatementInput;
  statement: Kind;
}

interface Prepared extends Entry {
  /** Equal for statements on one item. */
  identity: string;
}

export const batchExecuteStatement: Handler<'BatchExecuteStatement'> = async (context, input) => {
  checkStatementList(input, input.Statements, 'statements', MAX_STATEMENTS);
  const entries = input.Statements.map((request) => read(request, input.ReturnConsumedCapacity));
  const together = entries.every(isWrite) ? await writeTogether(context, entries) : undefined;
  const outcomes = together ?? (await runApart(context, entries));
  const capacity = sumCapacity(outcomes.map((outcome) => outcome.capacity));
  return {
    Responses: outcomes.map(({ response }) => response),
    ConsumedCapacity: capacity.length > 0 ? capacity : undefined,
  };
};

function read(
  request: BatchStatement,
  ReturnConsumedCapacity: Entry['request']['ReturnConsumedCapacity'],
): Entry | Outcome {
  try {
    const statement = readStatement(request);
    refuseExists(statement);
    const { Statement, ConsistentRead, ReturnValuesOnConditionCheckFailure } = request;
    return {
      request: { Statement, ConsistentRead, ReturnValuesOnConditionCheckFailure, ReturnConsumedCapacity },
      statement,
    };
  } catch (error) {
    return failed(error);
  }
}

function isWrite(entry: Entry | Outcome): entry is Entry<Insert | Change> {
  return 'statement' in entry && entry.statement.kind !== 'SELECT';
}

/**
 * Commits the statements as one write, in which each applies if its own condition holds. That costs far less than a
 * write each. Where one is at fault or might be throttled, it writes nothing and gives nothing.
 */
async function writeTogether(context: Context, entries: Entry<Insert | Change>[]): Promise<Outcome[] | undefined> {
  const names = entries.map(({ statement }) => statement.table);
  let written: readonly WriteOutcome[] | undefined;
  try {
    written = await context.catalog.withTables(names, async (tables) => {
      if (context.hardships || tables.some((table) => context.accounts.ofTable(table).isLimited)) return undefined;
      const writes = entries.map(({ statement }, position) => planStatement(tables[position] as Table, statement));
      const areDistinct = new Set(writes.map(({ address }) => rowId(address))).size === writes.length;
      return areDistinct ? writeItems(context, writes) : undefined;
    });
  } catch (error) {
    // Only a refusal shows that nothing was committed.
    return isRefusal(error) ? undefined : names.map((name) => failed(error, name));
  }
  return written?.map((outcome, position) => {
    const { statement, request } = entries[position] as Entry<Insert | Change>;
    try {
      return succeeded(statement.table, statementReply(statement, outcome, request));
    } catch (error) {
      return failed(error, statement.table);
    }
  });
}

function isRefusal(error: unknown): boolean {
  return error instanceof ServiceError && error.name !== 'InternalServerError';
}

async function runApart(context: Context, all: (Entry | Outcome)[]): Promise<Outcome[]> {
  const entries = await Promise.all(
    all.map((entry) => ('statement' in entry ? prepare(context, entry).catch(failed) : entry)),
  );
  const valid = entries.filter((entry) => 'statement' in entry);
  checkNotMixed(
    valid.map(({ statement }) => statement),
    'batch',
  );
  if (new Set(valid.map(({ identity }) => identity)).size < valid.length) {
    throw invalid('Provided list of item keys contains duplicates');
  }
  return Promise.all(
    entries.map((entry) =>
      'statement' in entry ? run(context, entry).catch((error) => failed(error, entry.statement.table)) : entry,
    ),
  );
}

function prepare(context: Context, { request, statement }: Entry): Promise<Prepared> {
  return context.catalog.withTable(statement.table, async (table) => {
    const key = statement.kind === 'INSERT' ? pickKey(statement.item, table.key.attributes) : keyOf(table, statement);
    return { request, statement, identity: JSON.stringify([table.name, key]) };
  });
}

function succeeded(TableName: string, { Attributes, ConsumedCapacity }: Reply<WriteItemOutput>): Outcome {
  const capacity = parsed<ConsumedCapacity | undefined>(ConsumedCapacity);
  return { response: { TableName, Item: parsed<Item | undefined>(Attributes) }, capacity };
}

function run(context: Context, { request, statement }: Prepared): Promise<Outcome> {
  const TableName = statement.table;
  return context.catalog.withTable(TableName, async (table) => {
    if (statement.kind !== 'SELECT')
      return succeeded(TableName, await runWrite(context, table, statement as Insert | Change, request));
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
