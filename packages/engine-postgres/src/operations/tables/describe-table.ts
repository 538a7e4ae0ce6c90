import { describe } from '../../tables/description.ts';
import { tableNameOf } from '../../validation/constraints.ts';
import type { Handler } from '../operation.ts';

export const describeTable: Handler<'DescribeTable'> = async ({ catalog }, input) => {
  const { name, definition } = await catalog.require(tableNameOf(input.TableName));
  return { Table: describe(name, definition) };
};
