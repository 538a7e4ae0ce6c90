import type { AttributeValue, Item } from './attribute-value.ts';

export interface Capacity {
  CapacityUnits: number;
  ReadCapacityUnits?: number;
  WriteCapacityUnits?: number;
}

export interface ConsumedCapacity extends Capacity {
  TableName: string;
  Table?: Capacity;
  GlobalSecondaryIndexes?: Record<string, Capacity>;
  LocalSecondaryIndexes?: Record<string, Capacity>;
}

export interface ItemCollectionMetrics {
  ItemCollectionKey: Item;
  SizeEstimateRangeGB: number[];
}

interface Metered {
  ReturnConsumedCapacity?: 'NONE' | 'TOTAL' | 'INDEXES';
}

interface MeteredWrite extends Metered {
  ReturnItemCollectionMetrics?: 'NONE' | 'SIZE';
}

export interface Placeholders {
  ExpressionAttributeNames?: Record<string, string>;
  ExpressionAttributeValues?: Record<string, AttributeValue>;
}

export interface ReadShape {
  ConsistentRead?: boolean;
  ProjectionExpression?: string;
  ExpressionAttributeNames?: Record<string, string>;
}

export interface ConditionalAction extends Placeholders {
  TableName: string;
  ConditionExpression?: string;
  ReturnValuesOnConditionCheckFailure?: 'NONE' | 'ALL_OLD';
}

export interface PutAction extends ConditionalAction {
  Item: Item;
}

export interface KeyedAction extends ConditionalAction {
  Key: Item;
}

export interface UpdateAction extends KeyedAction {
  UpdateExpression?: string;
}

export interface GetItemInput extends ReadShape, Metered {
  TableName: string;
  Key: Item;
}

export interface GetItemOutput {
  Item?: Item;
  ConsumedCapacity?: ConsumedCapacity;
}

export interface PutItemInput extends PutAction, MeteredWrite {
  ReturnValues?: 'NONE' | 'ALL_OLD';
}

export interface DeleteItemInput extends KeyedAction, MeteredWrite {
  ReturnValues?: 'NONE' | 'ALL_OLD';
}

export interface UpdateItemInput extends UpdateAction, MeteredWrite {
  ReturnValues?: 'NONE' | 'ALL_OLD' | 'ALL_NEW' | 'UPDATED_OLD' | 'UPDATED_NEW';
}

export interface WriteItemOutput {
  Attributes?: Item;
  ConsumedCapacity?: ConsumedCapacity;
  ItemCollectionMetrics?: ItemCollectionMetrics;
}

export interface PageInput extends ReadShape, Placeholders, Metered {
  TableName: string;
  IndexName?: string;
  FilterExpression?: string;
  Select?: 'ALL_ATTRIBUTES' | 'ALL_PROJECTED_ATTRIBUTES' | 'SPECIFIC_ATTRIBUTES' | 'COUNT';
  Limit?: number;
  ExclusiveStartKey?: Item;
}

export interface QueryInput extends PageInput {
  KeyConditionExpression?: string;
  ScanIndexForward?: boolean;
}

export interface ScanInput extends PageInput {
  Segment?: number;
  TotalSegments?: number;
}

export interface PageOutput {
  Items?: Item[];
  Count: number;
  ScannedCount: number;
  LastEvaluatedKey?: Item;
  ConsumedCapacity?: ConsumedCapacity;
}

export interface KeysToGet extends ReadShape {
  Keys: Item[];
}

export interface BatchGetItemInput extends Metered {
  RequestItems: Record<string, KeysToGet>;
}

export interface BatchGetItemOutput {
  Responses: Record<string, Item[]>;
  UnprocessedKeys?: Record<string, KeysToGet>;
  ConsumedCapacity?: ConsumedCapacity[];
}

export interface WriteRequest {
  PutRequest?: { Item: Item };
  DeleteRequest?: { Key: Item };
}

export interface BatchWriteItemInput extends MeteredWrite {
  RequestItems: Record<string, WriteRequest[]>;
}

export interface WriteItemsOutput {
  ConsumedCapacity?: ConsumedCapacity[];
  ItemCollectionMetrics?: Record<string, ItemCollectionMetrics[]>;
}

export interface BatchWriteItemOutput extends WriteItemsOutput {
  UnprocessedItems?: Record<string, WriteRequest[]>;
}

export interface TransactWriteItem {
  Put?: PutAction;
  Update?: UpdateAction;
  Delete?: KeyedAction;
  ConditionCheck?: KeyedAction;
}

export interface TransactWriteItemsInput extends MeteredWrite {
  TransactItems: TransactWriteItem[];
  ClientRequestToken?: string;
}

export interface TransactGetItemsInput extends Metered {
  TransactItems: { Get: Omit<GetItemInput, 'ConsistentRead' | 'ReturnConsumedCapacity'> }[];
}

export interface TransactGetItemsOutput {
  Responses: { Item?: Item }[];
  ConsumedCapacity?: ConsumedCapacity[];
}

export interface ItemOperations {
  GetItem: { input: GetItemInput; output: GetItemOutput };
  PutItem: { input: PutItemInput; output: WriteItemOutput };
  UpdateItem: { input: UpdateItemInput; output: WriteItemOutput };
  DeleteItem: { input: DeleteItemInput; output: WriteItemOutput };
  Query: { input: QueryInput; output: PageOutput };
  Scan: { input: ScanInput; output: PageOutput };
  BatchGetItem: { input: BatchGetItemInput; output: BatchGetItemOutput };
  BatchWriteItem: { input: BatchWriteItemInput; output: BatchWriteItemOutput };
  TransactGetItems: { input: TransactGetItemsInput; output: TransactGetItemsOutput };
  TransactWriteItems: { input: TransactWriteItemsInput; output: WriteItemsOutput };
}
