import type { OperationGroup } from '../operation.ts';
import { deleteItem } from './delete-item.ts';
import { getItem } from './get-item.ts';
import { putItem } from './put-item.ts';
import { updateItem } from './update-item.ts';

export const itemOperations: OperationGroup = {
  GetItem: { writes: false, run: getItem },
  PutItem: { writes: true, run: putItem },
  UpdateItem: { writes: true, run: updateItem },
  DeleteItem: { writes: true, run: deleteItem },
};
