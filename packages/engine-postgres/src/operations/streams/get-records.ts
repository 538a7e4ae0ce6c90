import { hash } from 'node:crypto';
import type { StreamRecord } from '@keyweave/core/engine/stream-operations';
import { itemSize } from '@keyweave/core/values/size';
import { changedItem, imagesOf } from '../../changes/logged-change.ts';
import { ITERATOR_LIFE, RETENTION, type Stream } from '../../changes/stream.ts';
import { pickAttributes } from '../../items/key-rules.ts';
import { Json } from '../../reply.ts';
import type { LogEntry } from '../../storage/log-store.ts';
import { Constraints } from '../../validation/constraints.ts';
import { invalid } from '../../validation/invalid.ts';
import type { Handler } from '../operation.ts';
import { liveStream, parseIterator, parseStreamArn, printIterator, sequenceNumber, trimmed } from './references.ts';

const MAX_RECORDS = 1000;
const MAX_BYTES = 1024 * 1024;
const EXPIRY_IDENTITY = { Type: 'Service', PrincipalId: 'dynamodb.amazonaws.com' };

export const getRecords: Handler<'GetRecords'> = async ({ logStore, clock, region }, input) => {
  const check = new Constraints();
  check.required(input.ShardIterator, 'shardIterator', 'string');
  check.between(input.Limit, 'limit', 1, MAX_RECORDS);
  check.finish();
  const now = clock.now();
  const { arn, tableId, position: from } = parseIterator(input.ShardIterator, now);
  const { tableName, name } = parseStreamArn(arn);
  const page = await logStore.read({
    tableId,
    hold: name,
    from,
    maxChanges: input.Limit ?? MAX_RECORDS,
    maxBytes: MAX_BYTES,
  });
  const stream = liveStream(page.hold, arn, now);
  if (stream.hold.tableName !== tableName || from < stream.hold.start) throw invalid('Invalid ShardIterator');
  // Recovery or a replica may keep the log for longer than the stream does.
  if (page.trimmed || (page.entries[0]?.time ?? now) < now - RETENTION - ITERATOR_LIFE) throw trimmed();

  const print = recordPrinter(stream, region);
  const records: Json<StreamRecord>[] = [];
  let next = from;
  let bytes = 0;
  for (const entry of page.entries) {
    if (changedItem(entry)) {
      const { record, size } = print(entry);
      bytes += size;
      if (bytes > MAX_BYTES && records.length > 0) break;
      records.push(record);
    }
    next++;
  }
  const ended = next >= (stream.hold.stop ?? Infinity);
  return { Records: Json.list(records), NextShardIterator: ended ? undefined : printIterator(stream, next, now) };
};

function recordPrinter(
  { view, keySchema, summary }: Stream,
  region: string,
): (entry: LogEntry) => { record: Json<StreamRecord>; size: number } {
  const keyNames = keySchema.map((element) => element.AttributeName);
  const idPrefix = hash('sha256', region + summary.StreamArn).slice(0, 16);
  return (entry) => {
    const { before, after, keyed } = imagesOf(entry);
    const keys = pickAttributes(keyed, keyNames);
    const oldImage = view.includes('OLD') ? before : undefined;
    const newImage = view.includes('NEW') ? after : undefined;
    const size = itemSize(keys) + (oldImage?.size ?? 0) + (newImage?.size ?? 0);
    const record = Json.object<StreamRecord>({
      eventID: idPrefix + entry.position.toString(16).padStart(16, '0'),
      eventName: before === undefined ? 'INSERT' : after === undefined ? 'REMOVE' : 'MODIFY',
      eventVersion: '1.1',
      eventSource: 'aws:dynamodb',
      awsRegion: region,
      // As on AWS, only the Region where the item expired says so.
      userIdentity: entry.kind === 'expiry' ? EXPIRY_IDENTITY : undefined,
      dynamodb: Json.object<StreamRecord['dynamodb']>({
        ApproximateCreationDateTime: Math.floor(entry.time / 1000),
        Keys: keys,
        NewImage: newImage?.json,
        OldImage: oldImage?.json,
        SequenceNumber: sequenceNumber(entry.position),
        SizeBytes: size,
        StreamViewType: view,
      }),
    });
    return { record, size };
  };
}
