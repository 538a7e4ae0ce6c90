// Times are epoch seconds.
import type { Item } from './attribute-value.ts';
import type { CreateTableInput } from './table-operations.ts';

export type TableCreationParameters = Omit<
  CreateTableInput,
  'LocalSecondaryIndexes' | 'Tags' | 'StreamSpecification' | 'TableClass' | 'DeletionProtectionEnabled'
>;

export interface ImportTableInput {
  ClientToken?: string;
  S3BucketSource: { S3Bucket: string; S3KeyPrefix?: string; S3BucketOwner?: string };
  InputFormat: 'CSV' | 'DYNAMODB_JSON' | 'ION';
  InputFormatOptions?: { Csv?: { Delimiter?: string; HeaderList?: string[] } };
  InputCompressionType?: 'GZIP' | 'ZSTD' | 'NONE';
  TableCreationParameters: TableCreationParameters;
}

export interface ImportSummary extends Pick<ImportTableInput, 'S3BucketSource' | 'InputFormat'> {
  ImportArn: string;
  ImportStatus: 'IN_PROGRESS' | 'COMPLETED' | 'CANCELLING' | 'CANCELLED' | 'FAILED';
  TableArn: string;
  StartTime: number;
  EndTime?: number;
}

export interface ImportTableDescription extends ImportTableInput, ImportSummary {
  TableId?: string;
  ErrorCount?: number;
  ProcessedSizeBytes?: number;
  ProcessedItemCount?: number;
  ImportedItemCount?: number;
  FailureCode?: string;
  FailureMessage?: string;
}

export interface IncrementalExportSpecification {
  /** The start is included, and the end is not. */
  ExportFromTime?: number;
  ExportToTime?: number;
  ExportViewType?: 'NEW_IMAGE' | 'NEW_AND_OLD_IMAGES';
}

export interface FilterSpecification {
  KeyConditionExpression?: string;
  FilterExpression?: string;
  ProjectionExpression?: string;
  ExpressionAttributeNames?: Record<string, string>;
  ExpressionAttributeValues?: Item;
}

export interface ExportTableInput {
  ClientToken?: string;
  TableArn: string;
  S3Bucket: string;
  S3BucketOwner?: string;
  S3Prefix?: string;
  S3SseAlgorithm?: 'AES256' | 'KMS';
  S3SseKmsKeyId?: string;
  ExportFormat?: 'DYNAMODB_JSON' | 'ION';
  ExportType?: 'FULL_EXPORT' | 'INCREMENTAL_EXPORT';
  ExportTime?: number;
  IncrementalExportSpecification?: IncrementalExportSpecification;
  FilterSpecification?: FilterSpecification;
}

export interface ExportSummary extends Pick<ExportTableInput, 'ExportType'> {
  ExportArn: string;
  ExportStatus: 'IN_PROGRESS' | 'COMPLETED' | 'FAILED';
}

export interface ExportDescription extends ExportTableInput, ExportSummary {
  TableId?: string;
  StartTime: number;
  EndTime?: number;
  /** The key of `manifest-summary.json`. */
  ExportManifest?: string;
  BilledSizeBytes?: number;
  ItemCount?: number;
  FailureCode?: string;
  FailureMessage?: string;
}

export interface TransferOperations {
  ImportTable: { input: ImportTableInput; output: { ImportTableDescription: ImportTableDescription } };
  DescribeImport: { input: { ImportArn: string }; output: { ImportTableDescription: ImportTableDescription } };
  ListImports: {
    input: { TableArn?: string; PageSize?: number; NextToken?: string };
    output: { ImportSummaryList: ImportSummary[]; NextToken?: string };
  };
  ExportTableToPointInTime: { input: ExportTableInput; output: { ExportDescription: ExportDescription } };
  DescribeExport: { input: { ExportArn: string }; output: { ExportDescription: ExportDescription } };
  ListExports: {
    input: { TableArn?: string; MaxResults?: number; NextToken?: string };
    output: { ExportSummaries: ExportSummary[]; NextToken?: string };
  };
}
