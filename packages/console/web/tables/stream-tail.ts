import { allPages } from '@keyweave/core/engine/listings';
import type { Shard, StreamRecord } from '@keyweave/core/engine/stream-operations';
import { send } from '../lib/api.ts';

const RECORDS_PER_READ = 1000;

/** Follows every shard of a stream from now on, and the shards that succeed them. */
export class StreamTail {
  /** Each shard that was met, with where to read on, or nothing once it has ended. */
  #iterators: Map<string, string | undefined> | undefined;

  constructor(readonly StreamArn: string) {}

  /** What has happened since the last call, oldest first. The first call only finds the present. */
  async read(): Promise<StreamRecord[]> {
    const iterators = await this.#openNewShards();
    const reads = [...iterators].map(async ([id, ShardIterator]) => {
      const page = ShardIterator ? await send('GetRecords', { ShardIterator, Limit: RECORDS_PER_READ }) : undefined;
      return { id, page };
    });
    // No shard moves on unless all were read, so that a failure skips no record.
    const pages = await Promise.all(reads);
    for (const { id, page } of pages) iterators.set(id, page?.NextShardIterator);
    return pages
      .flatMap(({ page }) => page?.Records ?? [])
      .sort((a, b) => a.dynamodb.ApproximateCreationDateTime - b.dynamodb.ApproximateCreationDateTime);
  }

  async #openNewShards(): Promise<Map<string, string | undefined>> {
    const { StreamArn } = this;
    const isFirst = this.#iterators === undefined;
    const iterators = new Map(this.#iterators);
    for (const { ShardId, ParentShardId = '', SequenceNumberRange } of await this.#shards()) {
      if (iterators.has(ShardId) || (!isFirst && iterators.get(ParentShardId))) continue;
      const isOver = isFirst && SequenceNumberRange.EndingSequenceNumber !== undefined;
      const start = { StreamArn, ShardId, ShardIteratorType: isFirst ? 'LATEST' : 'TRIM_HORIZON' } as const;
      iterators.set(ShardId, isOver ? undefined : (await send('GetShardIterator', start)).ShardIterator);
    }
    this.#iterators = iterators;
    return iterators;
  }

  #shards(): Promise<Shard[]> {
    return allPages(async (ExclusiveStartShardId) => {
      const { StreamDescription } = await send('DescribeStream', { StreamArn: this.StreamArn, ExclusiveStartShardId });
      return [StreamDescription.Shards, StreamDescription.LastEvaluatedShardId];
    });
  }
}
