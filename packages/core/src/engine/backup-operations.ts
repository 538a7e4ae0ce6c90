// Times are epoch seconds.
import type { Item } from './attribute-value.ts';
import type { StreamSpecification, TimeToLiveDescription } from './stream-operations.ts';
import type {
  BillingMode,
  KeySchemaElement,
  OnDemandThroughput,
  ProvisionedThroughput,
  SecondaryIndex,
  TableDescription,
  TableSettings,
} from './table-operations.ts';

export interface BackupDetails {
  BackupArn: string;
  BackupName: string;
  BackupStatus: 'CREATING' | 'AVAILABLE' | 'DELETED';
  BackupType: 'USER' | 'SYSTEM' | 'AWS_BACKUP';
  BackupCreationDateTime: number;
  BackupExpiryDateTime?: number;
  BackupSizeBytes?: number;
}

export interface BackupSummary extends BackupDetails {
  TableName: string;
  TableId: string;
  TableArn: string;
}

export interface BackupDescription {
  BackupDetails: BackupDetails;
  SourceTableDetails: {
    TableName: string;
    TableId: string;
    TableArn?: string;
    TableCreationDateTime: number;
    KeySchema: KeySchemaElement[];
    BillingMode?: BillingMode;
    ProvisionedThroughput: ProvisionedThroughput;
    OnDemandThroughput?: OnDemandThroughput;
    ItemCount?: number;
    TableSizeBytes?: number;
  };
  SourceTableFeatureDetails?: {
    GlobalSecondaryIndexes?: SecondaryIndex[];
    LocalSecondaryIndexes?: SecondaryIndex[];
    StreamDescription?: StreamSpecification;
    TimeToLiveDescription?: TimeToLiveDescription;
    SSEDescription?: TableDescription['SSEDescription'];
  };
}

export interface ListBackupsInput {
  TableName?: string;
  /** `USER` if left out. */
  BackupType?: BackupDetails['BackupType'] | 'ALL';
  /** The lower bound is included, and the upper is not. */
  TimeRangeLowerBound?: number;
  TimeRangeUpperBound?: number;
  ExclusiveStartBackupArn?: string;
  Limit?: number;
}

/** The new table of a restore. What is not overridden is as in the source. */
export interface RestoreTarget {
  TargetTableName: string;
  BillingModeOverride?: BillingMode;
  ProvisionedThroughputOverride?: ProvisionedThroughput;
  OnDemandThroughputOverride?: OnDemandThroughput;
  /** Each list chooses among the source's indexes. */
  GlobalSecondaryIndexOverride?: SecondaryIndex[];
  LocalSecondaryIndexOverride?: SecondaryIndex[];
  SSESpecificationOverride?: TableSettings['SSESpecification'];
}

export interface RestoreToPointInTimeInput extends RestoreTarget {
  SourceTableName?: string;
  SourceTableArn?: string;
  RestoreDateTime?: number;
  UseLatestRestorableTime?: boolean;
}

export interface ContinuousBackupsDescription {
  ContinuousBackupsStatus: 'ENABLED' | 'DISABLED';
  PointInTimeRecoveryDescription?: {
    PointInTimeRecoveryStatus: 'ENABLED' | 'DISABLED';
    RecoveryPeriodInDays?: number;
    EarliestRestorableDateTime?: number;
    LatestRestorableDateTime?: number;
  };
}

export interface PointInTimeRecoverySpecification {
  PointInTimeRecoveryEnabled: boolean;
  RecoveryPeriodInDays?: number;
}

export interface BackupOperations {
  CreateBackup: { input: { TableName: string; BackupName: string }; output: { BackupDetails: BackupDetails } };
  /** Keyweave's own: a system backup that expires after a day. */
  CreateSnapshot: { input: { TableName: string }; output: { BackupDetails: BackupDetails } };
  /** Keyweave's own: a page of a backup's items. */
  ScanBackup: {
    input: { BackupArn: string; NextToken?: string | undefined };
    output: { Items: Item[]; NextToken?: string };
  };
  DescribeBackup: { input: { BackupArn: string }; output: { BackupDescription: BackupDescription } };
  DeleteBackup: { input: { BackupArn: string }; output: { BackupDescription: BackupDescription } };
  ListBackups: {
    input: ListBackupsInput;
    output: { BackupSummaries: BackupSummary[]; LastEvaluatedBackupArn?: string };
  };
  RestoreTableFromBackup: {
    input: RestoreTarget & { BackupArn: string };
    output: { TableDescription: TableDescription };
  };
  DescribeContinuousBackups: {
    input: { TableName: string };
    output: { ContinuousBackupsDescription: ContinuousBackupsDescription };
  };
  UpdateContinuousBackups: {
    input: { TableName: string; PointInTimeRecoverySpecification: PointInTimeRecoverySpecification };
    output: { ContinuousBackupsDescription: ContinuousBackupsDescription };
  };
  RestoreTableToPointInTime: { input: RestoreToPointInTimeInput; output: { TableDescription: TableDescription } };
}
