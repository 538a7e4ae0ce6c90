import { getOwn } from '@keyweave/core/engine/attribute-value';
import type { OperationName } from '@keyweave/core/engine/engine';
import { ServiceError } from '@keyweave/core/engine/service-error';
import { keyOperations } from '../encryption/rotate-keys.ts';
import { replicaOperations } from '../replication/describe-replication.ts';
import { backupOperations } from './backups/index.ts';
import { batchOperations } from './batches/index.ts';
import { capacityOperations } from './capacity/index.ts';
import { itemOperations } from './items/index.ts';
import type { Operation, OperationGroup } from './operation.ts';
import { pageOperations } from './pages/index.ts';
import { statementOperations } from './statements/index.ts';
import { streamOperations } from './streams/index.ts';
import { tableOperations } from './tables/index.ts';
import { timeToLiveOperations } from './time-to-live/index.ts';
import { transactionOperations } from './transactions/index.ts';
import { transferOperations } from './transfers/index.ts';

const OPERATIONS: OperationGroup = {
  ...tableOperations,
  ...itemOperations,
  ...pageOperations,
  ...capacityOperations,
  ...streamOperations,
  ...timeToLiveOperations,
  ...replicaOperations,
  ...keyOperations,
  ...statementOperations,
  ...batchOperations,
  ...transactionOperations,
  ...backupOperations,
  ...transferOperations,
};

export function findOperation<Name extends OperationName>(name: Name): Operation<Name> {
  const operation = getOwn<unknown>(OPERATIONS, name);
  if (operation !== undefined) return operation as Operation<Name>;
  throw new ServiceError(
    'UnknownOperationException',
    `Keyweave's PostgreSQL engine does not support the operation ${String(name).slice(0, 100)}`,
  );
}
