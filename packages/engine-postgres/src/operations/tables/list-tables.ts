import { Constraints } from '../../validation/constraints.ts';
import type { Handler } from '../operation.ts';

const MAX_NAMES = 100;

export const listTables: Handler<'ListTables'> = async ({ tableStore }, input) => {
  const check = new Constraints();
  check.between(input.Limit, 'limit', 1, MAX_NAMES);
  check.name(input.ExclusiveStartTableName, 'exclusiveStartTableName');
  check.finish();
  const limit = input.Limit ?? MAX_NAMES;
  const names = await tableStore.names(input.ExclusiveStartTableName ?? '', limit + 1);
  return {
    TableNames: names.slice(0, limit),
    LastEvaluatedTableName: names.length > limit ? names[limit - 1] : undefined,
  };
};
