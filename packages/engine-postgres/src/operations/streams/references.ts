// How requests name a stream and a place in it.
import { ServiceError } from '@keyweave/core/engine/service-error';
import { ITERATOR_LIFE, RETENTION, type Stream, streamOf } from '../../changes/stream.ts';
import type { Context } from '../../context.ts';
import type { Hold } from '../../storage/log-store.ts';
import { invalid } from '../../validation/invalid.ts';

const STREAM_ARN = /^arn:[\w-]+:dynamodb:[\w-]*:\d*:table\/([\w.-]{3,255})\/(stream\/[\w:.-]{1,64})$/;
const ITERATOR = /^([^|]{1,512})\|(\d{1,9})\|(\d{1,15})\|(\d{1,15})$/;

/** The stream's table and hold. */
export function parseStreamArn(arn: string): { tableName: string; name: string } {
  const [, tableName, name] = STREAM_ARN.exec(arn) ?? [];
  if (tableName === undefined || name === undefined) throw invalid('Invalid StreamArn');
  return { tableName, name };
}

/** A disabled stream is gone when its last record is, whether or not the log has been trimmed. */
export function liveStream(hold: Hold | undefined, arn: string, now: number): Stream {
  if (hold !== undefined && (hold.stoppedAt ?? now) >= now - RETENTION) return streamOf(hold);
  throw new ServiceError('ResourceNotFoundException', `Requested resource not found: Stream: ${arn} not found`);
}

export async function requireStream({ logStore, clock }: Context, arn: string): Promise<Stream> {
  const { tableName, name } = parseStreamArn(arn);
  return liveStream(await logStore.findHold(tableName, name), arn, clock.now());
}

/** Always 21 digits, the fewest that DynamoDB sends, so that they also order as text. */
export function sequenceNumber(position: number): string {
  return `1${`${position}`.padStart(20, '0')}`;
}

export function positionOf(sequence: string): number | undefined {
  return /^10{5}\d{15}$/.test(sequence) ? Number(sequence.slice(1)) : undefined;
}

export function printIterator({ summary, hold }: Stream, position: number, now: number): string {
  return `${summary.StreamArn}|${hold.tableId}|${position}|${Math.floor(now)}`;
}

export function parseIterator(iterator: string, now: number): { arn: string; tableId: number; position: number } {
  const [, arn, tableId, position, issuedAt] = ITERATOR.exec(iterator) ?? [];
  if (arn === undefined) throw invalid('Invalid ShardIterator');
  if (now - Number(issuedAt) > ITERATOR_LIFE) {
    throw new ServiceError('ExpiredIteratorException', 'The shard iterator is more than 15 minutes old');
  }
  return { arn, tableId: Number(tableId), position: Number(position) };
}

export function trimmed(): ServiceError {
  return new ServiceError(
    'TrimmedDataAccessException',
    'The requested records are older than the 24 hours that a stream keeps',
  );
}
