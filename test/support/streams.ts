import type { Engine } from 'keyweave';

/** Reads a table's latest stream, or the one named, from where the last call left off. */
export async function openStream(
  engine: Engine,
  TableName,
  start = { ShardIteratorType: 'TRIM_HORIZON' },
  arn = undefined,
) {
  const StreamArn = arn ?? (await engine.send('DescribeTable', { TableName })).Table.LatestStreamArn;
  const { StreamDescription } = await engine.send('DescribeStream', { StreamArn });
  const { ShardId } = StreamDescription.Shards[0];
  let { ShardIterator } = await engine.send('GetShardIterator', { StreamArn, ShardId, ...start });
  const page = async (Limit = undefined) => {
    const { Records, NextShardIterator } = await engine.send('GetRecords', { ShardIterator, Limit });
    ShardIterator = NextShardIterator;
    return Records;
  };
  return {
    StreamArn,
    ShardId,
    page,
    ended: () => ShardIterator === undefined,
    async rest() {
      const records = [];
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
