import { readUnits } from '@keyweave/core/capacity/units';
import { itemAddress } from '../../items/key-encoding.ts';
import { checkKey } from '../../items/key-rules.ts';
import { projectedJson, StoredItem } from '../../items/stored-item.ts';
import { normaliseItem } from '../../validation/attribute-values.ts';
import { Constraints, tableNameOf } from '../../validation/constraints.ts';
import { checkCapacityMode } from '../../validation/request-members.ts';
import type { Handler } from '../operation.ts';
import { expressionsOf } from '../request-expressions.ts';

export const getItem: Handler<'GetItem'> = ({ catalog, reader, meter }, input) => {
  const name = tableNameOf(input.TableName);
  const check = new Constraints();
  check.required(input.Key, 'key', 'map');
  check.optional(input.ConsistentRead, 'consistentRead', 'boolean');
  checkCapacityMode(check, input);
  check.finish();
  const key = normaliseItem(input.Key);
  const { projection } = expressionsOf(input, ['ProjectionExpression']);
  return catalog.withTable(name, async (table) => {
    checkKey(table, key);
    const stored = StoredItem.fromRow((await reader.rows([table], [itemAddress(table, key)]))[0]);
    const units = readUnits(stored?.size ?? 0, input.ConsistentRead ? 'strong' : 'eventual');
    return {
      Item: stored && projectedJson(stored, projection),
      ConsumedCapacity: meter.record({ table, kind: 'read', units, indexes: [] }, input.ReturnConsumedCapacity),
    };
  });
};
