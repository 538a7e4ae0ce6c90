import { getOwn, type Item } from '@keyweave/core/engine/attribute-value';
import type { PutAction, TransactWriteItem, UpdateAction } from '@keyweave/core/engine/item-operations';
import { itemSize } from '@keyweave/core/values/size';
import { transactionCapacity } from '../../capacity.ts';
import { type Expressions, parseExpressions } from '../../expressions/index.ts';
import { collectionMetricsByTable } from '../../items/collection-metrics.ts';
import { isKeyOf } from '../../items/key-rules.ts';
import { type PlannedWrite, planDelete, planPut, planUpdate } from '../../items/planned-write.ts';
import { planCheck, runTransaction, type TransactionAction } from '../../items/transaction.ts';
import type { Table } from '../../tables/table.ts';
import { normaliseItem, objectOf } from '../../validation/attribute-values.ts';
import { Constraints, tableNameOf } from '../../validation/constraints.ts';
import { invalid } from '../../validation/invalid.ts';
import { checkCapacityMode, checkFailureReturn, checkMetricsMode } from '../../validation/request-members.ts';
import type { Handler } from '../operation.ts';
import { treesOf } from '../request-expressions.ts';
import { checkActionCount, type Unplanned, withPlans } from './transact-items.ts';

type Kind = keyof TransactWriteItem;

const PLANNERS: Record<Kind, (table: Table, subject: Item, expressions: Expressions) => PlannedWrite> = {
  ConditionCheck: (table, key, { condition }) => planCheck(table, key, condition),
  Put: (table, item, { condition }) => planPut(table, item, condition),
  Delete: (table, key, { condition }) => planDelete(table, key, condition),
  Update: planUpdate,
};
const KINDS = Object.keys(PLANNERS) as Kind[];
const PATHS: Record<Kind, string> = {
  ConditionCheck: 'conditionCheck',
  Put: 'put',
  Delete: 'delete',
  Update: 'update',
};

interface Action extends TransactionAction {
  readonly kind: Kind;
}

export const transactWriteItems: Handler<'TransactWriteItems'> = (context, input) => {
  const { TransactItems: request, ClientRequestToken: token } = input;
  const check = new Constraints();
  checkActionCount(check, request);
  if (check.optional(token, 'clientRequestToken', 'string')) {
    check.length(token, token.length, 'clientRequestToken', 1, 36);
  }
  checkCapacityMode(check, input);
  checkMetricsMode(check, input);
  check.finish();
  return withPlans(context, request.map(readAction), async (actions) => {
    const changing = actions.filter(({ kind }) => kind !== 'ConditionCheck').map((action) => action.write);
    const wantsMetrics = input.ReturnItemCollectionMetrics === 'SIZE';
    const metrics = wantsMetrics ? await collectionMetricsByTable(context, changing) : undefined;
    const charges = await runTransaction(context, actions, token == null ? undefined : { token, request });
    return {
      ConsumedCapacity: transactionCapacity(charges, input.ReturnConsumedCapacity),
      ItemCollectionMetrics: metrics,
    };
  });
};

function readAction(member: TransactWriteItem, position: number): Unplanned<Action> {
  const memberPath = `transactItems.${position + 1}.member`;
  objectOf(member, memberPath);
  const [kind, another] = KINDS.filter((each) => member[each] != null);
  if (!kind) throw invalid('Invalid Request: TransactWriteRequest should contain Delete or Put or Update request');
  if (another) throw invalid('TransactItems can only contain one of Check, Put, Update or Delete');
  const action = member[kind] as PutAction & UpdateAction;
  const path = `${memberPath}.${PATHS[kind]}`;
  checkMembers(kind, action, path);
  const tableName = tableNameOf(action.TableName, `${path}.tableName`);
  const subject = normaliseItem(kind === 'Put' ? action.Item : action.Key);
  const expressions =
    treesOf(action) ??
    parseExpressions(action, kind === 'Update' ? ['UpdateExpression', 'ConditionExpression'] : ['ConditionExpression']);
  const valueBytes = action.ExpressionAttributeValues ? itemSize(normaliseItem(action.ExpressionAttributeValues)) : 0;
  const returnOld = action.ReturnValuesOnConditionCheckFailure === 'ALL_OLD';
  return {
    tableName,
    fits: (table) => (kind === 'Put' ? itemFits(table, subject) : isKeyOf(table.key.attributes, subject)),
    plan: (table) => {
      const write = PLANNERS[kind](table, subject, expressions);
      return { kind, write, returnOld, bytes: valueBytes + (write.bytes || itemSize(subject)) };
    },
  };
}

function checkMembers(kind: Kind, action: PutAction & UpdateAction, path: string): void {
  const check = new Constraints();
  objectOf(action, path);
  if (kind === 'Put') check.required(action.Item, `${path}.item`, 'map');
  else check.required(action.Key, `${path}.key`, 'map');
  if (treesOf(action) === undefined) {
    if (kind === 'Update') check.required(action.UpdateExpression, `${path}.updateExpression`, 'string');
    if (kind === 'ConditionCheck') check.required(action.ConditionExpression, `${path}.conditionExpression`, 'string');
  }
  checkFailureReturn(check, action);
  check.finish();
}

function itemFits({ key, indexes }: Table, item: Item): boolean {
  const present = indexes.flatMap((index) => index.key.attributes).filter(({ name }) => Object.hasOwn(item, name));
  return [...key.attributes, ...present].every(({ name, type }) => getOwn(item, name)?.[type] !== undefined);
}
