import type { Handler, OperationGroup } from '../operations/operation.ts';
import { tableNameOf } from '../validation/constraints.ts';

const describeReplication: Handler<'DescribeReplication'> = async ({ catalog, linkStore, clock, region }, input) => {
  const { id, definition } = await catalog.require(tableNameOf(input.TableName));
  const links = await linkStore.metrics(id);
  const now = clock.now();
  return {
    RegionName: definition.replication?.region ?? region,
    Replicas: links.map((link) => ({
      RegionName: link.region,
      PendingReplicationCount: link.pending,
      ReplicationLatency: Math.max(0, now - (link.oldestPending ?? now)),
      ReplicatedWrites: link.writes,
      ReplicatedWriteUnits: link.units,
      LastError: link.lastError,
    })),
  };
};

export const replicaOperations: OperationGroup = {
  DescribeReplication: { writes: false, run: describeReplication },
};
