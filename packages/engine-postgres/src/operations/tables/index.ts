import type { OperationGroup } from '../operation.ts';
import { tagOperations } from '../tags/index.ts';
import { createTable } from './create-table.ts';
import { deleteTable } from './delete-table.ts';
import { describeLimits } from './describe-limits.ts';
import { describeTable } from './describe-table.ts';
import { listTables } from './list-tables.ts';
import { updateTable } from './update-table.ts';

export const tableOperations: OperationGroup = {
  CreateTable: { writes: true, run: createTable },
  DeleteTable: { writes: true, run: deleteTable },
  DescribeLimits: { writes: false, run: describeLimits },
  DescribeTable: { writes: false, run: describeTable },
  ListTables: { writes: false, run: listTables },
  UpdateTable: { writes: true, run: updateTable },
  ...tagOperations,
};
