import type { OperationGroup } from '../operation.ts';
import { describeStream, listStreams } from './describe-streams.ts';
import { getRecords } from './get-records.ts';
import { getShardIterator } from './get-shard-iterator.ts';

export const streamOperations: OperationGroup = {
  ListStreams: { writes: false, run: listStreams },
  DescribeStream: { writes: false, run: describeStream },
  GetShardIterator: { writes: false, run: getShardIterator },
  GetRecords: { writes: false, run: getRecords },
};
