import { planUpdate } from '../../items/planned-write.ts';
import type { Handler } from '../operation.ts';
import { expressionsOf } from '../request-expressions.ts';
import { readWriteRequest, runSingleWrite } from './single-write.ts';

export const updateItem: Handler<'UpdateItem'> = (context, input) => {
  const [name, key] = readWriteRequest(input, input.Key, 'key');
  const expressions = expressionsOf(input, ['UpdateExpression', 'ConditionExpression']);
  return context.catalog.withTable(name, (table) =>
    runSingleWrite(context, planUpdate(table, key, expressions), input, expressions.update),
  );
};
