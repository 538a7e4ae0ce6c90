import type { OperationGroup } from '../operation.ts';
import { batchExecuteStatement } from './batch-execute-statement.ts';
import { executeStatement } from './execute-statement.ts';
import { executeTransaction } from './execute-transaction.ts';

export const statementOperations: OperationGroup = {
  ExecuteStatement: { writes: true, run: executeStatement },
  BatchExecuteStatement: { writes: true, run: batchExecuteStatement },
  ExecuteTransaction: { writes: true, run: executeTransaction },
};
