import { ServiceError } from '@keyweave/core/engine/service-error';
import type { Context } from '../context.ts';
import type { PlannedWrite, WriteOutcome } from '../items/planned-write.ts';

/** For each write, how many bytes its item collection can still take. Only a table with a local index has a limit. */
export function roomFor({ reader }: Context, limit: number, writes: readonly PlannedWrite[]): Promise<number[]> {
  return Promise.all(
    writes.map(async ({ table, address }) => {
      const local = table.indexes.filter((index) => index.local).map((index) => index.keyspace);
      return local.length === 0
        ? Number.POSITIVE_INFINITY
        : limit - (await reader.partitionSize([table.id, ...local], address.partition));
    }),
  );
}

/** A full collection still takes writes that do not make it larger. */
export function overflow({ before, after }: WriteOutcome, room: number): ServiceError | undefined {
  const growth = (after?.size ?? 0) - (before?.size ?? 0);
  return growth > 0 && growth > room
    ? new ServiceError('ItemCollectionSizeLimitExceededException', 'Collection size exceeded.')
    : undefined;
}
