import { describe } from '../../tables/description.ts';
import { usageOf, withUsage } from '../../tables/usage.ts';
import { tableNameOf } from '../../validation/constraints.ts';
import type { Handler } from '../operation.ts';

export const describeTable: Handler<'DescribeTable'> = async (context, input) => {
  const table = await context.catalog.require(tableNameOf(input.TableName));
  return { Table: withUsage(describe(table.name, table.definition, context.clock), await usageOf(context, table)) };
};
