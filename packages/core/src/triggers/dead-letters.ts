import { gunzipSync, gzipSync } from 'node:zlib';
import type { StreamRecord } from '../engine/stream-operations.ts';
import type { Failure } from './delivery.ts';
import type { StateTable } from './state-table.ts';

/** A record holds two items of up to 400 KB, so it is kept in parts. */
const PART_BYTES = 350 * 1024;
const MAX_MESSAGE_LENGTH = 2000;

/** A change that its handler could not take. */
export interface DeadLetter {
  /** The change's own id. */
  id: string;
  entity: string;
  failedAt: Date;
  attempts: number;
  /** The name and message of the last error. */
  error: string;
  /** The whole event, which outlives the stream. `parseRecord` decodes it. */
  record: StreamRecord;
}

/** Letters sort as their changes were written, and one that fails twice is still one letter. */
function placeOf({ dynamodb, eventID }: StreamRecord): string {
  const second = `${Math.floor(dynamodb.ApproximateCreationDateTime)}`.padStart(12, '0');
  return `${second}#${dynamodb.SequenceNumber.padStart(40, '0')}#${eventID}`;
}

function partsOf(record: StreamRecord): string[] {
  const packed = gzipSync(JSON.stringify(record));
  return Array.from({ length: Math.ceil(packed.length / PART_BYTES) }, (_, part) =>
    packed.toString('base64', part * PART_BYTES, (part + 1) * PART_BYTES),
  );
}

export async function keepDeadLetter(state: StateTable, { entity, record, error, attempts }: Failure): Promise<void> {
  await state.open();
  await state.matchEncryption();
  const place = placeOf(record);
  const [first, ...others] = partsOf(record);
  // The letter itself goes last, so that one that is listed is whole.
  for (const [part, B] of others.entries()) await state.put('part', `${place}#${part}`, { event: { B } });
  await state.put('dead', place, {
    entity: { S: entity.name },
    failedAt: { S: new Date().toISOString() },
    attempts: { N: `${attempts}` },
    error: { S: String(error).slice(0, MAX_MESSAGE_LENGTH).toWellFormed() },
    event: { B: first as string },
    moreParts: { N: `${others.length}` },
  });
}

export async function* listDeadLetters(state: StateTable): AsyncGenerator<DeadLetter> {
  await state.open();
  for await (const { sk, entity, failedAt, attempts, error, event, moreParts } of state.list('dead')) {
    const parts = [event];
    for (let part = 0; part < Number(moreParts?.N); part++)
      parts.push((await state.get('part', `${sk?.S}#${part}`))?.event);
    // It was removed while it was being read.
    if (parts.includes(undefined)) continue;
    const packed = Buffer.concat(parts.map((part) => Buffer.from(part?.B as string, 'base64')));
    const record: StreamRecord = JSON.parse(gunzipSync(packed).toString());
    yield {
      id: record.eventID,
      entity: entity?.S as string,
      failedAt: new Date(failedAt?.S as string),
      attempts: Number(attempts?.N),
      error: error?.S as string,
      record,
    };
  }
}

export async function removeDeadLetter(state: StateTable, record: StreamRecord): Promise<void> {
  await state.open();
  const place = placeOf(record);
  const others = Number((await state.get('dead', place))?.moreParts?.N);
  await state.delete('dead', place);
  for (let part = 0; part < others; part++) await state.delete('part', `${place}#${part}`);
}
