import type { CreateTableInput } from '@keyweave/core/engine/table-operations';
import { type AutoScaling, isProvisioned, streamView, type TableSettings } from '@keyweave/core/model/table-settings';

/** What the table and each global index start with. */
export function capacityDefinition({
  billing,
}: TableSettings): Pick<CreateTableInput, 'ProvisionedThroughput' | 'OnDemandThroughput'> {
  if (typeof billing !== 'object') return {};
  if (isProvisioned(billing)) {
    const initial = (units: number | AutoScaling): number => (typeof units === 'number' ? units : units.min);
    return {
      ProvisionedThroughput: { ReadCapacityUnits: initial(billing.read), WriteCapacityUnits: initial(billing.write) },
    };
  }
  const caps = {
    ...(billing.maxRead && { MaxReadRequestUnits: billing.maxRead }),
    ...(billing.maxWrite && { MaxWriteRequestUnits: billing.maxWrite }),
  };
  return Object.keys(caps).length > 0 ? { OnDemandThroughput: caps } : {};
}

/** The settings that `CreateTable` takes. TTL, recovery, replicas and auto scaling each have an operation of their own. */
export function settingsDefinition(settings: TableSettings): Partial<CreateTableInput> {
  const { billing, tableClass, deletionProtection, encryption = 'aws-owned', tags = {} } = settings;
  const StreamViewType = streamView(settings);
  const Tags = Object.entries(tags).map(([Key, Value]) => ({ Key, Value }));
  const customerKey = typeof encryption === 'object' && { SSEType: 'KMS' as const, KMSMasterKeyId: encryption.kmsKey };
  return {
    BillingMode: isProvisioned(billing) ? 'PROVISIONED' : 'PAY_PER_REQUEST',
    ...capacityDefinition(settings),
    ...(tableClass && { TableClass: tableClass === 'standard' ? 'STANDARD' : 'STANDARD_INFREQUENT_ACCESS' }),
    ...(deletionProtection && { DeletionProtectionEnabled: true }),
    ...(StreamViewType && { StreamSpecification: { StreamEnabled: true, StreamViewType } }),
    ...(encryption !== 'aws-owned' && { SSESpecification: { Enabled: true, ...customerKey } }),
    ...(Tags.length > 0 && { Tags }),
  };
}
