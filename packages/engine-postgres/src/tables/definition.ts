import type {
  AttributeDefinition,
  BillingMode,
  KeySchemaElement,
  OnDemandThroughput,
  ProvisionedThroughput,
  SecondaryIndex,
  TableClass,
  Tag,
} from '@keyweave/core/engine/table-operations';

// These are stored as JSON, so their shape is part of the database's format.

export interface IndexDefinition extends SecondaryIndex {
  readonly keyspace: number;
  readonly local: boolean;
  /** Set until every item that was there before the index has its entry. */
  readonly backfilling?: true;
}

export interface TableDefinition {
  readonly TableId: string;
  /** Epoch seconds. */
  readonly CreationDateTime: number;
  readonly KeySchema: KeySchemaElement[];
  readonly AttributeDefinitions: AttributeDefinition[];
  readonly BillingMode: BillingMode;
  readonly ProvisionedThroughput?: ProvisionedThroughput;
  readonly OnDemandThroughput?: OnDemandThroughput;
  readonly TableClass?: TableClass;
  readonly DeletionProtectionEnabled: boolean;
  readonly Tags: Tag[];
  readonly indexes: readonly IndexDefinition[];
}
