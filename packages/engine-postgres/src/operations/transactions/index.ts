import type { OperationGroup } from '../operation.ts';
import { transactGetItems } from './transact-get-items.ts';
import { transactWriteItems } from './transact-write-items.ts';

export const transactionOperations: OperationGroup = {
  TransactGetItems: { writes: false, run: transactGetItems },
  TransactWriteItems: { writes: true, run: transactWriteItems },
};
