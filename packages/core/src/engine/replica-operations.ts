export interface ReplicaUpdate {
  Create?: { RegionName: string };
  Delete?: { RegionName: string };
}

export interface ReplicaDescription {
  RegionName: string;
  ReplicaStatus: 'CREATING' | 'CREATION_FAILED' | 'UPDATING' | 'DELETING' | 'ACTIVE' | 'REGION_DISABLED';
}

/** How far another Region is behind this one's writes. */
export interface ReplicationMetrics {
  RegionName: string;
  /** Changes made here that the Region has not yet confirmed. */
  PendingReplicationCount: number;
  /** The age of the oldest of them in milliseconds, or 0. */
  ReplicationLatency: number;
  /** The items that have been sent to the Region, and the replicated write units that they cost there. */
  ReplicatedWrites: number;
  ReplicatedWriteUnits: number;
  /** Why the last attempt to reach the Region failed, until one succeeds. */
  LastError?: string;
}

/** Keyweave's PostgreSQL engine only. On AWS these figures are in CloudWatch. */
export interface ReplicaOperations {
  DescribeReplication: { input: { TableName: string }; output: { RegionName: string; Replicas: ReplicationMetrics[] } };
}
