import { checkScalarKeys } from '../../items/key-rules.ts';
import { Constraints, tableNameOf } from '../../validation/constraints.ts';
import { invalid } from '../../validation/invalid.ts';
import type { Handler } from '../operation.ts';
import { expressionsOf } from '../request-expressions.ts';
import { checkNonKeyFilter, keyRange, resumeKeyRange } from './key-range.ts';
import { checkPageMembers, planPage } from './page-plan.ts';
import { readPage } from './read-page.ts';

export const query: Handler<'Query'> = (context, input) => {
  const name = tableNameOf(input.TableName);
  const check = new Constraints();
  checkPageMembers(check, input);
  check.optional(input.ScanIndexForward, 'scanIndexForward', 'boolean');
  if (check.optional(input.Limit, 'Limit', 'integer') && input.Limit < 1) {
    check.violate('Value', 'Limit', 'have value greater than or equal to 1');
  }
  check.finish();
  const expressions = expressionsOf(input, ['KeyConditionExpression', 'FilterExpression', 'ProjectionExpression']);
  const { keyCondition, filter } = expressions;
  if (keyCondition === undefined) {
    throw invalid('Either the KeyConditions or KeyConditionExpression parameter must be specified in the request.');
  }
  return context.catalog.withTable(name, async (table) => {
    checkScalarKeys(table, expressions);
    const plan = planPage(table, input, expressions);
    const { key } = plan.index ?? table;
    const range = keyRange(key, keyCondition, input.ScanIndexForward === false ? 'descending' : 'ascending');
    checkNonKeyFilter(key, filter);
    // Without a sort key a table's partition is one item, and DynamoDB has no second page of it.
    const isSingle = plan.index === undefined && key.sort.length === 0;
    if (isSingle && plan.start) {
      throw invalid('The provided exclusive start key is invalid: ExclusiveStartKey needs a table with a sort key');
    }
    const page = await readPage(context, plan, plan.start ? resumeKeyRange(range, plan.start) : range);
    return isSingle ? { ...page, LastEvaluatedKey: undefined } : page;
  });
};
