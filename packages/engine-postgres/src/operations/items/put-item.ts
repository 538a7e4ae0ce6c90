import { planPut } from '../../items/planned-write.ts';
import { requireOldOrNothing } from '../../validation/request-members.ts';
import type { Handler } from '../operation.ts';
import { expressionsOf } from '../request-expressions.ts';
import { readWriteRequest, runSingleWrite } from './single-write.ts';

export const putItem: Handler<'PutItem'> = (context, input) => {
  const [name, item] = readWriteRequest(input, input.Item, 'item');
  requireOldOrNothing(input);
  const { condition } = expressionsOf(input, ['ConditionExpression']);
  return context.catalog.withTable(name, (table) => runSingleWrite(context, planPut(table, item, condition), input));
};
