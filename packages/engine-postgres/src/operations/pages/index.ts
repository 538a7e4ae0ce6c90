import type { OperationGroup } from '../operation.ts';
import { query } from './query.ts';
import { scan } from './scan.ts';

export const pageOperations: OperationGroup = {
  Query: { writes: false, run: query },
  Scan: { writes: false, run: scan },
};
