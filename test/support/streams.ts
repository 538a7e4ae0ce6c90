import type { GetShardIteratorInput, Shard, StreamRecord } from '@keyweave/core/engine/stream-operations';
import type { Engine } from 'keyweave';

/** Reads a table's latest stream, or the one named, from where the last call left off. */
export async function openStream(
  engine: Engine,
  TableName: string,
  start: Omit<GetShardIteratorInput, 'StreamArn' | 'ShardId'> = { ShardIteratorType: 'TRIM_HORIZON' },
  arn?: string,
) {
  const StreamArn = arn ?? ((await engine.send('DescribeTable', { TableName })).Table.LatestStreamArn as string);
  const { StreamDescription } = await engine.send('DescribeStream', { StreamArn });
  const { ShardId } = StreamDescription.Shards[0] as Shard;
  let { ShardIterator }: { ShardIterator?: string } = await engine.send('GetShardIterator', {
    StreamArn,
    ShardId,
    ...start,
  });
  const page = async (Limit?: number) => {
    const { Records, NextShardIterator } = await engine.send('GetRecords', {
      ShardIterator: ShardIterator as string,
      Limit,
    });
    ShardIterator = NextShardIterator;
    return Records;
  };
  return {
    StreamArn,
    ShardId,
    page,
    ended: () => ShardIterator === undefined,
    async rest() {
      const records: StreamRecord[] = [];
      while (ShardIterator !== undefined) {
        const next = await page();
        if (next.length === 0) break;
        records.push(...next);
      }
      return records;
    },
  };
}

export const streamed = (StreamViewType = 'NEW_AND_OLD_IMAGES') => ({
  StreamSpecification: { StreamEnabled: true, StreamViewType },
});
