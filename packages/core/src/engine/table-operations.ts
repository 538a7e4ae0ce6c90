import type { ScalarType } from './attribute-value.ts';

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

export type BillingMode = 'PROVISIONED' | 'PAY_PER_REQUEST';

export interface SecondaryIndex {
  IndexName: string;
  KeySchema: KeySchemaElement[];
  Projection: Projection;
  ProvisionedThroughput?: ProvisionedThroughput;
}

export interface SecondaryIndexDescription extends SecondaryIndex {
  IndexStatus?: 'CREATING' | 'UPDATING' | 'DELETING' | 'ACTIVE';
  Backfilling?: boolean;
}

export interface CreateTableInput {
  TableName: string;
  KeySchema: KeySchemaElement[];
  AttributeDefinitions: AttributeDefinition[];
  GlobalSecondaryIndexes?: SecondaryIndex[];
  LocalSecondaryIndexes?: SecondaryIndex[];
  BillingMode?: BillingMode;
  ProvisionedThroughput?: ProvisionedThroughput;
}

export interface TableDescription {
  TableName: string;
  TableStatus: 'CREATING' | 'UPDATING' | 'DELETING' | 'ACTIVE';
  KeySchema: KeySchemaElement[];
  AttributeDefinitions: AttributeDefinition[];
  GlobalSecondaryIndexes?: SecondaryIndexDescription[];
  LocalSecondaryIndexes?: SecondaryIndexDescription[];
  BillingModeSummary?: { BillingMode: BillingMode };
  ProvisionedThroughput?: ProvisionedThroughput;
}

export interface UpdateTableInput {
  TableName: string;
  AttributeDefinitions?: AttributeDefinition[];
  GlobalSecondaryIndexUpdates?: { Create?: SecondaryIndex; Delete?: { IndexName: string } }[];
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
