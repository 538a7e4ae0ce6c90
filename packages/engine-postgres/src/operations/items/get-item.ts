import { capacityOf } from '../../capacity.ts';
import { checkScalarKeys } from '../../items/key-rules.ts';
import { planRead, type ReadOutcome, readItems } from '../../items/read-items.ts';
import { projectedJson } from '../../items/stored-item.ts';
import { normaliseItem } from '../../validation/attribute-values.ts';
import { Constraints, tableNameOf } from '../../validation/constraints.ts';
import { checkCapacityMode } from '../../validation/request-members.ts';
import type { Handler } from '../operation.ts';
import { expressionsOf } from '../request-expressions.ts';

export const getItem: Handler<'GetItem'> = (context, input) => {
  const name = tableNameOf(input.TableName);
  const check = new Constraints();
  check.required(input.Key, 'key', 'map');
  check.optional(input.ConsistentRead, 'consistentRead', 'boolean');
  checkCapacityMode(check, input);
  check.finish();
  const key = normaliseItem(input.Key);
  const { projection } = expressionsOf(input, ['ProjectionExpression']);
  return context.catalog.withTable(name, async (table) => {
    const read = planRead(table, key, input.ConsistentRead ? 'strong' : 'eventual');
    checkScalarKeys(table, { projection, filter: undefined });
    const { stored, charge } = (await readItems(context, [read]))[0] as ReadOutcome;
    return {
      Item: stored && projectedJson(stored, projection),
      ConsumedCapacity: capacityOf(charge, input.ReturnConsumedCapacity),
    };
  });
};
