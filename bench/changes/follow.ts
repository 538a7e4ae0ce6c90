import assert from 'node:assert/strict';
import type { Engine } from 'keyweave';

/** Gives a function that reads the next page of the table's stream, from now on, as the new items. */
export async function follow(
  engine: Engine,
  TableName: string,
): Promise<() => Promise<Record<string, { N?: string }>[]>> {
  const StreamArn = (await engine.send('DescribeTable', { TableName })).Table.LatestStreamArn;
  assert.ok(StreamArn);
  const ShardId = (await engine.send('DescribeStream', { StreamArn })).StreamDescription.Shards[0]?.ShardId ?? '';
  let { ShardIterator } = await engine.send('GetShardIterator', { StreamArn, ShardId, ShardIteratorType: 'LATEST' });
  return async () => {
    const { Records, NextShardIterator = '' } = await engine.send('GetRecords', { ShardIterator });
    ShardIterator = NextShardIterator;
    return Records.map((record) => record.dynamodb.NewImage ?? {});
  };
}
