import type { ScalarType } from './attribute-value.ts';
import type { ReplicaDescription, ReplicaUpdate } from './replica-operations.ts';
import type { StreamSpecification } from './stream-operations.ts';

export interface KeySchemaElement {
  AttributeName: string;
  KeyType: 'HASH' | 'RANGE';
}

export interface AttributeDefinition {
  AttributeName: string;
  AttributeType: ScalarType;
}

export interface Projection {
  ProjectionType: 'ALL' | 'KEYS_ONLY' | 'INCLUDE';
  NonKeyAttributes?: string[];
}

export interface ProvisionedThroughput {
  ReadCapacityUnits: number;
  WriteCapacityUnits: number;
}

export interface ThroughputDescription extends ProvisionedThroughput {
  NumberOfDecreasesToday?: number;
  /** Epoch seconds. */
  LastIncreaseDateTime?: number;
  LastDecreaseDateTime?: number;
}

/** Caps on an on-demand table or index. -1 means none. */
export interface OnDemandThroughput {
  MaxReadRequestUnits?: number;
  MaxWriteRequestUnits?: number;
}

export interface Tag {
  Key: string;
  Value: string;
}

export type TableClass = 'STANDARD' | 'STANDARD_INFREQUENT_ACCESS';

export type BillingMode = 'PROVISIONED' | 'PAY_PER_REQUEST';

export interface SecondaryIndex {
  IndexName: string;
  KeySchema: KeySchemaElement[];
  Projection: Projection;
  ProvisionedThroughput?: ProvisionedThroughput;
  OnDemandThroughput?: OnDemandThroughput;
}

export interface SecondaryIndexDescription extends SecondaryIndex {
  IndexStatus?: 'CREATING' | 'UPDATING' | 'DELETING' | 'ACTIVE';
  Backfilling?: boolean;
  IndexArn?: string;
  ItemCount?: number;
  IndexSizeBytes?: number;
  ProvisionedThroughput?: ThroughputDescription;
}

export interface TableSettings {
  BillingMode?: BillingMode;
  ProvisionedThroughput?: ProvisionedThroughput;
  OnDemandThroughput?: OnDemandThroughput;
  TableClass?: TableClass;
  DeletionProtectionEnabled?: boolean;
  SSESpecification?: { Enabled?: boolean; SSEType?: 'KMS'; KMSMasterKeyId?: string };
}

export interface CreateTableInput extends TableSettings {
  TableName: string;
  KeySchema: KeySchemaElement[];
  AttributeDefinitions: AttributeDefinition[];
  GlobalSecondaryIndexes?: SecondaryIndex[];
  LocalSecondaryIndexes?: SecondaryIndex[];
  Tags?: Tag[];
  StreamSpecification?: StreamSpecification;
}

export interface TableDescription {
  TableName: string;
  TableStatus: 'CREATING' | 'UPDATING' | 'DELETING' | 'ACTIVE';
  KeySchema: KeySchemaElement[];
  AttributeDefinitions: AttributeDefinition[];
  GlobalSecondaryIndexes?: SecondaryIndexDescription[];
  LocalSecondaryIndexes?: SecondaryIndexDescription[];
  BillingModeSummary?: { BillingMode: BillingMode; LastUpdateToPayPerRequestDateTime?: number };
  ProvisionedThroughput?: ThroughputDescription;
  OnDemandThroughput?: OnDemandThroughput;
  TableClassSummary?: { TableClass: TableClass };
  DeletionProtectionEnabled?: boolean;
  StreamSpecification?: StreamSpecification;
  SSEDescription?: { Status?: string; SSEType?: string; KMSMasterKeyArn?: string };
  LatestStreamArn?: string;
  LatestStreamLabel?: string;
  RestoreSummary?: {
    SourceBackupArn?: string;
    SourceTableArn?: string;
    RestoreDateTime: number;
    RestoreInProgress: boolean;
  };
  GlobalTableVersion?: string;
  /** The other Regions of a global table. */
  Replicas?: ReplicaDescription[];
  /** This and the size may be hours old. */
  ItemCount?: number;
  TableSizeBytes?: number;
  TableArn?: string;
  TableId?: string;
  /** Epoch seconds. */
  CreationDateTime?: number;
}

export interface IndexUpdate {
  Create?: SecondaryIndex;
  Update?: Pick<SecondaryIndex, 'IndexName' | 'ProvisionedThroughput' | 'OnDemandThroughput'>;
  Delete?: { IndexName: string };
}

export interface UpdateTableInput extends TableSettings {
  TableName: string;
  AttributeDefinitions?: AttributeDefinition[];
  GlobalSecondaryIndexUpdates?: IndexUpdate[];
  StreamSpecification?: StreamSpecification;
  ReplicaUpdates?: ReplicaUpdate[];
}

export interface TableOperations {
  CreateTable: { input: CreateTableInput; output: { TableDescription: TableDescription } };
  DescribeTable: { input: { TableName: string }; output: { Table: TableDescription } };
  UpdateTable: { input: UpdateTableInput; output: { TableDescription: TableDescription } };
  DeleteTable: {
    input: { TableName: string };
    output: { TableDescription: Omit<TableDescription, 'KeySchema' | 'AttributeDefinitions'> };
  };
  TagResource: { input: { ResourceArn: string; Tags: Tag[] }; output: object };
  UntagResource: { input: { ResourceArn: string; TagKeys: string[] }; output: object };
  ListTagsOfResource: {
    input: { ResourceArn: string; NextToken?: string };
    output: { Tags: Tag[]; NextToken?: string };
  };
  DescribeLimits: {
    input: object;
    output: Record<`${'Account' | 'Table'}Max${'Read' | 'Write'}CapacityUnits`, number>;
  };
  ListTables: {
    input: { ExclusiveStartTableName?: string; Limit?: number };
    output: { TableNames: string[]; LastEvaluatedTableName?: string };
  };
}
