import type { Item } from './attribute-value.ts';

// The Contributor Insights operations are DynamoDB's. The others are Keyweave's own, and `aws()` lacks them.
// Times are epoch seconds.

/** A table, or one of its global indexes. Local indexes count as their table. */
export interface CapacityTarget {
  TableName: string;
  IndexName?: string | undefined;
}

/** By default, the last hour. */
export interface Period {
  From?: number;
  To?: number;
}

export interface Traffic {
  /** A batch or a transaction counts once for each of its items. */
  Requests: number;
  ReadUnits: number;
  WriteUnits: number;
  ThrottledReads: number;
  ThrottledWrites: number;
}

export interface UsageRecord extends Traffic {
  Minute: number;
  IndexName?: string | undefined;
  Operation: string;
}

export interface PartitionDescription extends Traffic {
  /** Its share of the hash space, from 0 to 1. */
  From: number;
  To: number;
  SizeBytes: number;
  ItemCount: number;
}

export interface HotKey extends Traffic {
  /** The partition key's attributes. */
  Key: Item;
}

export interface Counter extends Traffic, CapacityTarget {
  Operation: string;
}

export interface ScalingPolicy {
  MinCapacity: number;
  MaxCapacity: number;
  /** The percentage of capacity to keep in use, from 20 to 90. */
  TargetValue: number;
}

export interface ScalingDescription {
  IndexName?: string | undefined;
  Read?: ScalingPolicy | undefined;
  Write?: ScalingPolicy | undefined;
}

export interface ScalingActivity {
  Time: number;
  IndexName?: string | undefined;
  Dimension: 'Read' | 'Write';
  From: number;
  To: number;
  Cause: string;
}

export interface InsightsSummary extends CapacityTarget {
  ContributorInsightsStatus: 'ENABLING' | 'ENABLED' | 'DISABLING' | 'DISABLED' | 'FAILED';
}

export interface CapacityOperations {
  DescribeUsage: { input: { TableName: string } & Period; output: { Usage: UsageRecord[] } };
  DescribePartitions: { input: CapacityTarget & Period; output: { Partitions: PartitionDescription[] } };
  DescribeHotKeys: { input: CapacityTarget & Period & { Limit?: number }; output: { HotKeys: HotKey[] } };
  /** What this process has served since it started. */
  DescribeCounters: { input: object; output: { Counters: Counter[] } };
  /** A direction that is left out keeps its policy, and `null` removes it. */
  UpdateAutoScaling: {
    input: CapacityTarget & { Read?: ScalingPolicy | null | undefined; Write?: ScalingPolicy | null | undefined };
    output: { Policies: ScalingDescription[] };
  };
  /** The activities are the latest 1,000, newest first. */
  DescribeAutoScaling: {
    input: { TableName: string };
    output: { Policies: ScalingDescription[]; Activities: ScalingActivity[] };
  };
  UpdateContributorInsights: {
    input: CapacityTarget & { ContributorInsightsAction: 'ENABLE' | 'DISABLE' };
    output: InsightsSummary;
  };
  DescribeContributorInsights: { input: CapacityTarget; output: InsightsSummary };
  ListContributorInsights: {
    input: { TableName?: string };
    output: { ContributorInsightsSummaries: InsightsSummary[] };
  };
}
