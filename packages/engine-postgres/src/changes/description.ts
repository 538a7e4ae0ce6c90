import type { TableDescription } from '@keyweave/core/engine/table-operations';
import type { TableDefinition } from '../tables/definition.ts';
import { streamArn } from './stream.ts';

/** The members of a table's description that tell of its stream and its replicas. */
export function describeStreamAndReplicas(
  name: string,
  { stream, replication }: TableDefinition,
): Partial<TableDescription> {
  return {
    StreamSpecification: stream?.enabled ? { StreamEnabled: true, StreamViewType: stream.view } : undefined,
    LatestStreamArn: stream && streamArn(name, stream.label),
    LatestStreamLabel: stream?.label,
    GlobalTableVersion: replication && '2019.11.21',
    Replicas: replication?.others.map((region) => ({
      RegionName: region,
      ReplicaStatus: replication.copyingTo.includes(region) ? 'CREATING' : 'ACTIVE',
    })),
  };
}
