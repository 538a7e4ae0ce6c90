import { planDelete } from '../../items/planned-write.ts';
import { requireOldOrNothing } from '../../validation/request-members.ts';
import type { Handler } from '../operation.ts';
import { expressionsOf } from '../request-expressions.ts';
import { readWriteRequest, runSingleWrite } from './single-write.ts';

export const deleteItem: Handler<'DeleteItem'> = (context, input) => {
  const [name, key] = readWriteRequest(input, input.Key, 'key');
  requireOldOrNothing(input);
  const { condition } = expressionsOf(input, ['ConditionExpression']);
  return context.catalog.withTable(name, (table) => runSingleWrite(context, planDelete(table, key, condition), input));
};
