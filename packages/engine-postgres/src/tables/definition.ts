import type { StreamViewType } from '@keyweave/core/engine/stream-operations';
import type {
  AttributeDefinition,
  BillingMode,
  KeySchemaElement,
  OnDemandThroughput,
  ProvisionedThroughput,
  SecondaryIndex,
  TableClass,
  TableDescription,
  Tag,
} from '@keyweave/core/engine/table-operations';
import type { ThroughputHistory } from './throughput.ts';

// These are stored as JSON, so their shape is part of the database's format.

export interface IndexDefinition extends SecondaryIndex {
  readonly keyspace: number;
  readonly local: boolean;
  readonly throughputHistory?: ThroughputHistory;
  /** Set until every item that was there before the index has its entry. */
  readonly backfilling?: true;
}

export interface StreamDefinition {
  readonly label: string;
  readonly view: StreamViewType;
  readonly enabled: boolean;
}

export interface TimeToLive {
  readonly attribute: string;
  /** Holds the index of expiry times. */
  readonly keyspace: number;
}

export type SharedSetting = 'regions' | 'indexes' | 'timeToLive' | 'encryption';

/** Encryption at rest. While it is being switched off, there is only `converting`. */
export interface Encryption {
  /** The id of the key that seals what is written. */
  readonly dataKey?: number;
  /** The ARN of the master key that wraps it, and the name by which that was asked for. */
  readonly masterKey?: string;
  readonly requested?: string;
  /** Set until all that was stored before has been brought under the data key, or out of encryption. */
  readonly converting?: 'ENABLING' | 'UPDATING' | 'DISABLING';
}

/** This table's place in a global table. */
export interface Replication {
  /** The same in every replica. */
  readonly id: string;
  readonly region: string;
  readonly others: readonly string[];
  /** Holds the stamps of the keys. */
  readonly keyspace: number;
  /** The new Regions that have yet to get all the items from here. */
  readonly copyingTo: readonly string[];
  /** The Region from which this replica was added, until all its items have arrived. */
  readonly copyingFrom?: string;
  /** The stamp of each setting's last change. */
  readonly stamps: Readonly<Record<SharedSetting, string>>;
}

/** Point-in-time recovery. */
export interface Recovery {
  readonly days: number;
  /** The log is whole from this time on, in epoch milliseconds, as far as it is within the period. */
  readonly since: number;
}

export type RestoreOrigin = Omit<NonNullable<TableDescription['RestoreSummary']>, 'RestoreInProgress'>;

export interface TableDefinition {
  readonly TableId: string;
  /** Epoch seconds. */
  readonly CreationDateTime: number;
  readonly KeySchema: KeySchemaElement[];
  readonly AttributeDefinitions: AttributeDefinition[];
  readonly BillingMode: BillingMode;
  readonly ProvisionedThroughput?: ProvisionedThroughput;
  readonly OnDemandThroughput?: OnDemandThroughput;
  readonly throughputHistory?: ThroughputHistory;
  /** The last few times that it switched to on demand, in epoch seconds. */
  readonly onDemandSwitches?: readonly number[];
  readonly TableClass?: TableClass;
  readonly DeletionProtectionEnabled: boolean;
  readonly Tags: Tag[];
  readonly indexes: readonly IndexDefinition[];
  /** The latest stream, which may have been disabled. */
  readonly stream?: StreamDefinition;
  readonly timeToLive?: TimeToLive;
  readonly replication?: Replication;
  readonly recovery?: Recovery;
  /** The backups, restores and exports that are reading the table, and need its changes logged meanwhile. */
  readonly copies?: readonly number[];
  /** Set until a restore or an import has brought all the items and built the indexes. */
  readonly loading?: true;
  readonly restoredFrom?: RestoreOrigin;
  readonly encryption?: Encryption;
  /** The keyspaces whose hottest keys are tracked. */
  readonly insights?: readonly number[];
}

/** Whether items have yet to arrive, which reads and conditions would miss. */
export function isFilling({ replication, loading }: TableDefinition): boolean {
  return loading === true || replication?.copyingFrom !== undefined;
}
