import type { Item } from './attribute-value.ts';
import type { KeySchemaElement } from './table-operations.ts';

export type StreamViewType = 'KEYS_ONLY' | 'NEW_IMAGE' | 'OLD_IMAGE' | 'NEW_AND_OLD_IMAGES';

export interface StreamSpecification {
  StreamEnabled: boolean;
  StreamViewType?: StreamViewType;
}

export interface StreamSummary {
  StreamArn: string;
  TableName: string;
  StreamLabel: string;
}

export interface Shard {
  ShardId: string;
  /** Read the parent to its end first. It may have been trimmed away. */
  ParentShardId?: string;
  /** A shard with an ending number is closed. */
  SequenceNumberRange: { StartingSequenceNumber: string; EndingSequenceNumber?: string };
}

export interface StreamDescription extends StreamSummary {
  StreamStatus: 'ENABLING' | 'ENABLED' | 'DISABLING' | 'DISABLED';
  StreamViewType: StreamViewType;
  /** Epoch seconds. */
  CreationRequestDateTime: number;
  KeySchema: KeySchemaElement[];
  Shards: Shard[];
  LastEvaluatedShardId?: string;
}

export interface DescribeStreamInput {
  StreamArn: string;
  Limit?: number;
  ExclusiveStartShardId?: string;
  ShardFilter?: { Type: 'CHILD_SHARDS'; ShardId?: string };
}

export interface GetShardIteratorInput {
  StreamArn: string;
  ShardId: string;
  ShardIteratorType: 'TRIM_HORIZON' | 'LATEST' | 'AT_SEQUENCE_NUMBER' | 'AFTER_SEQUENCE_NUMBER' | 'AT_TIMESTAMP';
  SequenceNumber?: string;
  /** Epoch seconds, for `AT_TIMESTAMP`. */
  Timestamp?: number;
}

export interface StreamRecord {
  eventID: string;
  eventName: 'INSERT' | 'MODIFY' | 'REMOVE';
  eventVersion: string;
  eventSource: string;
  awsRegion: string;
  /** Present when TTL deleted the item: `Service` and `dynamodb.amazonaws.com`. */
  userIdentity?: { Type: string; PrincipalId: string };
  dynamodb: {
    /** Whole epoch seconds. */
    ApproximateCreationDateTime: number;
    Keys: Item;
    NewImage?: Item;
    OldImage?: Item;
    /** Decimal digits, to be compared as a big integer. */
    SequenceNumber: string;
    SizeBytes: number;
    StreamViewType: StreamViewType;
  };
}

export interface TimeToLiveSpecification {
  Enabled: boolean;
  AttributeName: string;
}

export interface TimeToLiveDescription {
  TimeToLiveStatus: 'ENABLING' | 'ENABLED' | 'DISABLING' | 'DISABLED';
  AttributeName?: string;
}

/** The operations of DynamoDB Streams, which AWS serves at an endpoint of their own. */
export interface StreamOperations {
  ListStreams: {
    input: { TableName?: string; Limit?: number; ExclusiveStartStreamArn?: string };
    output: { Streams: StreamSummary[]; LastEvaluatedStreamArn?: string };
  };
  DescribeStream: { input: DescribeStreamInput; output: { StreamDescription: StreamDescription } };
  GetShardIterator: { input: GetShardIteratorInput; output: { ShardIterator: string } };
  /** An empty page is not the end of a shard. Only a missing `NextShardIterator` is. */
  GetRecords: {
    input: { ShardIterator: string; Limit?: number };
    output: { Records: StreamRecord[]; NextShardIterator?: string };
  };
}

export interface TimeToLiveOperations {
  DescribeTimeToLive: { input: { TableName: string }; output: { TimeToLiveDescription: TimeToLiveDescription } };
  UpdateTimeToLive: {
    input: { TableName: string; TimeToLiveSpecification: TimeToLiveSpecification };
    output: { TimeToLiveSpecification: TimeToLiveSpecification };
  };
}

const STREAM_OPERATIONS = new Set(['ListStreams', 'DescribeStream', 'GetShardIterator', 'GetRecords']);

export function isStreamOperation(name: string): name is keyof StreamOperations {
  return STREAM_OPERATIONS.has(name);
}
