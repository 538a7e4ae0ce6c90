// A stream is a hold on its table's change log, read as a single shard.
import { hash } from 'node:crypto';
import type { StreamSpecification, StreamSummary, StreamViewType } from '@keyweave/core/engine/stream-operations';
import type { KeySchemaElement } from '@keyweave/core/engine/table-operations';
import { type Hold, startHold } from '../storage/log-store.ts';
import type { Call } from '../storage/round-trip.ts';
import type { StreamDefinition, TableDefinition } from '../tables/definition.ts';
import { tableArn } from '../tables/description.ts';
import type { Constraints } from '../validation/constraints.ts';
import { invalid, invalidParameter } from '../validation/invalid.ts';

export const STREAM_PREFIX = 'stream/';
export const RETENTION = 24 * 3600 * 1000;
export const ITERATOR_LIFE = 15 * 60 * 1000;

const VIEWS = ['NEW_IMAGE', 'OLD_IMAGE', 'NEW_AND_OLD_IMAGES', 'KEYS_ONLY'];

/** Stored with the hold, since a stream outlives its table. */
interface StreamDetails {
  readonly view: StreamViewType;
  readonly keySchema: KeySchemaElement[];
}

export interface Stream extends StreamDetails {
  readonly hold: Hold;
  readonly summary: StreamSummary;
  /** Epoch milliseconds. */
  readonly createdAt: number;
  readonly shardId: string;
}

export function streamArn(tableName: string, label: string): string {
  return `${tableArn(tableName)}/${STREAM_PREFIX}${label}`;
}

export function streamOf(hold: Hold): Stream {
  const label = hold.name.slice(STREAM_PREFIX.length);
  const arn = streamArn(hold.tableName, label);
  const createdAt = Date.parse(`${label}Z`);
  return {
    ...(JSON.parse(hold.details) as StreamDetails),
    hold,
    summary: { StreamArn: arn, TableName: hold.tableName, StreamLabel: label },
    createdAt,
    shardId: `shardId-${`${createdAt}`.padStart(20, '0')}-${hash('sha256', hold.tableName).slice(0, 8)}`,
  };
}

/** Changes are kept for one iterator's life past their retention, so that an iterator at the horizon can be used. */
export function startStream(
  table: { id: number; name: string },
  stream: StreamDefinition,
  keySchema: KeySchemaElement[],
): Call {
  const details: StreamDetails = { view: stream.view, keySchema };
  return startHold(table, STREAM_PREFIX + stream.label, RETENTION + ITERATOR_LIFE, JSON.stringify(details));
}

/** The label is its time of creation, which must differ from that of the table's previous stream. */
export function newStream(view: StreamViewType, previous?: StreamDefinition): StreamDefinition {
  const createdAt = Math.max(Date.now(), previous ? Date.parse(`${previous.label}Z`) + 1 : 0);
  return { label: new Date(createdAt).toISOString().slice(0, -1), view, enabled: true };
}

export function checkStreamSpecification(check: Constraints, specification: StreamSpecification | undefined): void {
  if (!check.optional(specification, 'streamSpecification', 'map')) return;
  check.required(specification.StreamEnabled, 'streamSpecification.streamEnabled', 'boolean');
  check.oneOf(specification.StreamViewType, 'streamSpecification.streamViewType', VIEWS);
}

/** The table's stream after a request, given a specification that has been checked. */
export function requestedStream(
  specification: StreamSpecification | undefined,
  table?: TableDefinition,
): StreamDefinition | undefined {
  if (specification == null) return table?.stream;
  const { StreamEnabled: enabled, StreamViewType: view } = specification;
  if (enabled) {
    if (view == null) throw invalidParameter('StreamViewType is required when StreamEnabled is true');
    if (table?.stream?.enabled) throw invalid('Table already has an enabled stream');
    return newStream(view, table?.stream);
  }
  if (view != null) throw invalidParameter('StreamViewType cannot be specified when StreamEnabled is false');
  if (table === undefined) return undefined;
  if (!table.stream?.enabled) throw invalid('Table does not have an enabled stream to disable');
  if (table.replication) throw invalid('The stream of a global table cannot be disabled');
  return { ...table.stream, enabled: false };
}
