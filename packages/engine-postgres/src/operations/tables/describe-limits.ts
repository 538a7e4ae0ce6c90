import type { Handler } from '../operation.ts';

/** A new AWS account's quotas, so that a program sizes its tables here as it would there. */
const DEFAULT_QUOTAS = {
  AccountMaxReadCapacityUnits: 80_000,
  AccountMaxWriteCapacityUnits: 80_000,
  TableMaxReadCapacityUnits: 40_000,
  TableMaxWriteCapacityUnits: 40_000,
};

export const describeLimits: Handler<'DescribeLimits'> = async () => DEFAULT_QUOTAS;
