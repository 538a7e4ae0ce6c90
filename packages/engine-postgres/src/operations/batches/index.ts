import type { OperationGroup } from '../operation.ts';
import { batchGetItem } from './batch-get-item.ts';
import { batchWriteItem } from './batch-write-item.ts';

export const batchOperations: OperationGroup = {
  BatchGetItem: { writes: false, run: batchGetItem },
  BatchWriteItem: { writes: true, run: batchWriteItem },
};
