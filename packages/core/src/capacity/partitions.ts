/** What one partition can serve and hold. */
export const PARTITION_LIMITS = { read: 3000, write: 1000, bytes: 10 * 1024 ** 3 } as const;

const NEW_ON_DEMAND_PARTITIONS = 4;

/** A model, as AWS does not reveal the real number. Rates are units a second, provisioned or at their peak. */
export function partitionCount(
  { read, write, bytes }: { read: number; write: number; bytes: number },
  onDemand: boolean,
): number {
  const forRate = Math.ceil(read / PARTITION_LIMITS.read + write / PARTITION_LIMITS.write);
  return Math.max(onDemand ? NEW_ON_DEMAND_PARTITIONS : 1, forRate, Math.ceil(bytes / PARTITION_LIMITS.bytes));
}
