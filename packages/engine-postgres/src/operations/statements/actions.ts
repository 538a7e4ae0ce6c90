// A statement on one item, as the native write that does the same.
import type { Item } from '@keyweave/core/engine/attribute-value';
import type { KeyedAction, PutAction, TransactWriteItem } from '@keyweave/core/engine/item-operations';
import type { ParameterizedStatement } from '@keyweave/core/engine/statement-operations';
import { type Condition, conditionPaths } from '../../expressions/index.ts';
import { type PlannedWrite, planDelete, planPut, planUpdate } from '../../items/planned-write.ts';
import { onlyKey } from '../../partiql/key-tests.ts';
import type { Change, Insert, Select, Statement } from '../../partiql/statement.ts';
import type { KeyAttribute, Table } from '../../tables/table.ts';
import { invalid } from '../../validation/invalid.ts';
import { withTrees } from '../request-expressions.ts';

export const DUPLICATE_KEY = 'Duplicate primary key exists in table';
const SELECT_BY_KEY =
  'Select statements within a batch or a transaction must specify the primary key in the where clause, and nothing else.';

export function keyOf(table: Table, statement: Select | Change): Item {
  const { kind, where } = statement;
  if ('index' in statement && statement.index !== undefined) {
    throw invalid(`Reads on indices are not supported within transactions and batches. ${SELECT_BY_KEY}`);
  }
  const key = onlyKey(table.key, where);
  const isRead = kind === 'SELECT' || kind === 'EXISTS';
  const testsMore = isRead && where !== undefined && conditionPaths(where).length > table.key.attributes.length;
  if (kind === 'SELECT' && (key === undefined || testsMore)) throw invalid(SELECT_BY_KEY);
  if (key === undefined) throw invalid('Where clause does not contain a mandatory equality on all key attributes');
  if (kind === 'EXISTS' && !testsMore)
    throw invalid('EXISTS() must contain a single item read with additional condition');
  return key;
}

function conditionOf(table: Table, statement: Statement): Condition {
  // The clause tests the key, so it is false for a missing item.
  if (statement.kind !== 'INSERT' && statement.kind !== 'DELETE') return statement.where as Condition;
  const absent: Condition = { kind: 'attribute_not_exists', path: [(table.key.attributes[0] as KeyAttribute).name] };
  return statement.kind === 'INSERT' ? absent : { kind: 'OR', conditions: [absent, statement.where as Condition] };
}

/** The parser has made its values canonical already. */
export function planStatement(table: Table, statement: Insert | Change): PlannedWrite {
  const condition = conditionOf(table, statement);
  if (statement.kind === 'INSERT') return planPut(table, statement.item, condition);
  const key = keyOf(table, statement);
  return statement.kind === 'DELETE'
    ? planDelete(table, key, condition)
    : planUpdate(table, key, { condition, update: statement.update });
}

export function writeAction(table: Table, statement: Statement, request: ParameterizedStatement): TransactWriteItem {
  // The statement comes along so that a transaction's token is tied to it.
  const { Statement, Parameters, ReturnValuesOnConditionCheckFailure } = request;
  const common = { TableName: table.name, Statement, Parameters, ReturnValuesOnConditionCheckFailure };
  const condition = conditionOf(table, statement);
  if (statement.kind === 'INSERT') {
    return { Put: withTrees<PutAction>({ ...common, Item: statement.item }, { condition }) };
  }
  const action: KeyedAction = { ...common, Key: keyOf(table, statement) };
  switch (statement.kind) {
    case 'UPDATE':
      return { Update: withTrees(action, { condition, update: statement.update }) };
    case 'DELETE':
      return { Delete: withTrees(action, { condition }) };
    default:
      return { ConditionCheck: withTrees(action, { condition }) };
  }
}
