import type { TransactGetItemsInput, TransactGetItemsOutput } from '@keyweave/core/engine/item-operations';
import { transactionCapacity } from '../../capacity.ts';
import type { Path } from '../../expressions/index.ts';
import { isKeyOf } from '../../items/key-rules.ts';
import { type PlannedRead, planRead, readItems } from '../../items/read-items.ts';
import { projectedJson } from '../../items/stored-item.ts';
import { cancelledBy, checkOneActionEach, checkTransactionSize } from '../../items/transaction.ts';
import { Json } from '../../reply.ts';
import { normaliseItem, objectOf } from '../../validation/attribute-values.ts';
import { Constraints, tableNameOf } from '../../validation/constraints.ts';
import { checkCapacityMode } from '../../validation/request-members.ts';
import type { Handler } from '../operation.ts';
import { expressionsOf } from '../request-expressions.ts';
import { checkActionCount, type Unplanned, withPlans } from './transact-items.ts';

type ProjectedRead = PlannedRead & { readonly projection: readonly Path[] | undefined };

export const transactGetItems: Handler<'TransactGetItems'> = (context, input) => {
  const check = new Constraints();
  checkActionCount(check, input.TransactItems);
  checkCapacityMode(check, input);
  check.finish();
  return withPlans(context, input.TransactItems.map(readGet), async (reads) => {
    checkOneActionEach(reads);
    const outcomes = await readItems(context, reads, cancelledBy);
    checkTransactionSize(outcomes.map(({ stored }) => stored?.size ?? 0));
    const responses = outcomes.map(({ stored }, position) => {
      const item = stored && projectedJson(stored, reads[position]?.projection);
      // Unlike GetItem, a transaction leaves out an item of which the projection keeps nothing.
      return Json.object<TransactGetItemsOutput['Responses'][number]>({ Item: item?.text === '{}' ? undefined : item });
    });
    const charges = outcomes.map((outcome) => outcome.charge);
    return {
      Responses: Json.list(responses),
      ConsumedCapacity: transactionCapacity(charges, input.ReturnConsumedCapacity),
    };
  });
};

function readGet(action: TransactGetItemsInput['TransactItems'][number], position: number): Unplanned<ProjectedRead> {
  const path = `transactItems.${position + 1}.member`;
  objectOf(action, path);
  const { Get: get } = action;
  const check = new Constraints();
  if (check.required(get, `${path}.get`, 'map')) check.required(get.Key, `${path}.get.key`, 'map');
  check.finish();
  const tableName = tableNameOf(get.TableName);
  const key = normaliseItem(get.Key);
  const { projection } = expressionsOf(get, ['ProjectionExpression']);
  return {
    tableName,
    fits: (table) => isKeyOf(table.key.attributes, key),
    plan: (table) => ({ ...planRead(table, key, 'transactional'), projection }),
  };
}
