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
  ProvisionedThroughput?: ThroughputDescription;
}

export interface CreateTableInput {
  TableName: string;
  KeySchema: KeySchemaElement[];
  AttributeDefinitions: AttributeDefinition[];
  GlobalSecondaryIndexes?: SecondaryIndex[];
  LocalSecondaryIndexes?: SecondaryIndex[];
  BillingMode?: BillingMode;
  ProvisionedThroughput?: ProvisionedThroughput;
  OnDemandThroughput?: OnDemandThroughput;
  TableClass?: TableClass;
  DeletionProtectionEnabled?: boolean;
  Tags?: Tag[];
  StreamSpecification?: StreamSpecification;
  SSESpecification?: { Enabled?: boolean };
}

export interface TableDescription {
  TableName: string;
  TableStatus: 'CREATING' | 'UPDATING' | 'DELETING' | 'ACTIVE';
  KeySchema: KeySchemaElement[];
  AttributeDefinitions: AttributeDefinition[];
  GlobalSecondaryIndexes?: SecondaryIndexDescription[];
  LocalSecondaryIndexes?: SecondaryIndexDescription[];
  BillingModeSummary?: { BillingMode: BillingMode };
  ProvisionedThroughput?: ThroughputDescription;
  OnDemandThroughput?: OnDemandThroughput;
  TableClassSummary?: { TableClass: TableClass };
  DeletionProtectionEnabled?: boolean;
  StreamSpecification?: StreamSpecification;
  LatestStreamArn?: string;
  LatestStreamLabel?: string;
  GlobalTableVersion?: string;
  /** The other Regions of a global table. */
  Replicas?: ReplicaDescription[];
  TableArn?: string;
  TableId?: string;
  /** Epoch seconds. */
  CreationDateTime?: number;
}

export interface IndexUpdate {
  Create?: SecondaryIndex;
  Delete?: { IndexName: string };
}

export interface UpdateTableInput {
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
  DeleteTable: { input: { TableName: string }; output: { TableDescription: TableDescription } };
  ListTables: {
    input: { ExclusiveStartTableName?: string; Limit?: number };
    output: { TableNames: string[]; LastEvaluatedTableName?: string };
  };
}
