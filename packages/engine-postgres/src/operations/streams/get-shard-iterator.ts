import { ServiceError } from '@keyweave/core/engine/service-error';
import type { GetShardIteratorInput } from '@keyweave/core/engine/stream-operations';
import { RETENTION, type Stream } from '../../changes/stream.ts';
import type { Context } from '../../context.ts';
import { Constraints } from '../../validation/constraints.ts';
import { invalid } from '../../validation/invalid.ts';
import type { Handler } from '../operation.ts';
import { positionOf, printIterator, requireStream, trimmed } from './references.ts';

const TYPES = ['TRIM_HORIZON', 'LATEST', 'AT_SEQUENCE_NUMBER', 'AFTER_SEQUENCE_NUMBER', 'AT_TIMESTAMP'];

export const getShardIterator: Handler<'GetShardIterator'> = async (context, input) => {
  const { ShardIteratorType: type } = input;
  const check = new Constraints();
  check.required(input.StreamArn, 'streamArn', 'string');
  check.required(input.ShardId, 'shardId', 'string');
  if (check.required(type, 'shardIteratorType', 'string')) check.oneOf(type, 'shardIteratorType', TYPES);
  const hasSequence = check.optional(input.SequenceNumber, 'sequenceNumber', 'string');
  check.finish();
  if (hasSequence !== type.endsWith('SEQUENCE_NUMBER')) {
    throw invalid(`A ShardIteratorType of ${type} ${hasSequence ? 'takes no' : 'needs a'} SequenceNumber`);
  }
  if (type === 'AT_TIMESTAMP' && !Number.isFinite(input.Timestamp)) {
    throw invalid('A ShardIteratorType of AT_TIMESTAMP needs a Timestamp in epoch seconds');
  }
  const stream = await requireStream(context, input.StreamArn);
  if (input.ShardId !== stream.shardId) {
    throw new ServiceError('ResourceNotFoundException', 'Requested resource not found: Shard does not exist');
  }
  return { ShardIterator: printIterator(stream, await startingPosition(context, stream, input), context.clock.now()) };
};

async function startingPosition(
  { logStore, clock }: Context,
  { hold }: Stream,
  { ShardIteratorType: type, SequenceNumber, Timestamp = 0 }: GetShardIteratorInput,
): Promise<number> {
  const horizon = clock.now() - RETENTION;
  const positionAt = async (time: number): Promise<number> =>
    Math.min(Math.max(hold.start, await logStore.positionAt(hold.tableId, time)), hold.stop ?? Infinity);
  if (type === 'TRIM_HORIZON') return positionAt(horizon);
  if (type === 'AT_TIMESTAMP') return positionAt(Math.max(horizon, Timestamp * 1000));
  const head = await positionAt(Infinity);
  if (type === 'LATEST') return head;
  const named = positionOf(SequenceNumber as string);
  // An empty shard's starting number is that of the head.
  if (named === undefined || named < hold.start || named > head) throw invalid('Invalid SequenceNumber for the shard');
  const position = type === 'AT_SEQUENCE_NUMBER' ? named : Math.min(named + 1, head);
  if (position < (await positionAt(horizon))) throw trimmed();
  return position;
}
