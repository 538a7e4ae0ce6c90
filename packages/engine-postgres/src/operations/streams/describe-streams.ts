import type { Shard } from '@keyweave/core/engine/stream-operations';
import { RETENTION, STREAM_PREFIX, type Stream, streamOf } from '../../changes/stream.ts';
import { Constraints, tableNameOf } from '../../validation/constraints.ts';
import type { Handler } from '../operation.ts';
import { parseStreamArn, requireStream, sequenceNumber } from './references.ts';

const MAX_LISTED = 100;

export const listStreams: Handler<'ListStreams'> = async ({ logStore, catalog, clock }, input) => {
  const tableName = input.TableName == null ? undefined : tableNameOf(input.TableName);
  const check = new Constraints();
  check.between(input.Limit, 'limit', 1, MAX_LISTED);
  const start = input.ExclusiveStartStreamArn;
  const after = check.optional(start, 'exclusiveStartStreamArn', 'string') ? parseStreamArn(start) : undefined;
  check.finish();
  const limit = input.Limit ?? MAX_LISTED;
  const since = clock.now() - RETENTION;
  const holds = await logStore.holds({ prefix: STREAM_PREFIX, tableName, after, since, limit: limit + 1 });
  if (holds.length === 0 && tableName !== undefined && after === undefined) await catalog.require(tableName);
  const streams = holds.slice(0, limit).map((hold) => streamOf(hold).summary);
  return { Streams: streams, LastEvaluatedStreamArn: holds.length > limit ? streams.at(-1)?.StreamArn : undefined };
};

export const describeStream: Handler<'DescribeStream'> = async (context, input) => {
  const { ShardFilter: filter, ExclusiveStartShardId: after } = input;
  const check = new Constraints();
  check.required(input.StreamArn, 'streamArn', 'string');
  check.between(input.Limit, 'limit', 1, MAX_LISTED);
  check.optional(after, 'exclusiveStartShardId', 'string');
  if (check.optional(filter, 'shardFilter', 'map')) check.oneOf(filter.Type, 'shardFilter.type', ['CHILD_SHARDS']);
  check.finish();
  const stream = await requireStream(context, input.StreamArn);
  // The one shard is nobody's child.
  const listed = filter == null && stream.shardId > (after ?? '');
  return {
    StreamDescription: {
      ...stream.summary,
      StreamStatus: stream.hold.stop === undefined ? 'ENABLED' : 'DISABLED',
      StreamViewType: stream.view,
      CreationRequestDateTime: stream.createdAt / 1000,
      KeySchema: stream.keySchema,
      Shards: listed ? [shardOf(stream)] : [],
    },
  };
};

function shardOf({ shardId, hold: { start, stop } }: Stream): Shard {
  return {
    ShardId: shardId,
    SequenceNumberRange: {
      StartingSequenceNumber: sequenceNumber(start),
      EndingSequenceNumber: stop === undefined ? undefined : sequenceNumber(Math.max(start, stop - 1)),
    },
  };
}
