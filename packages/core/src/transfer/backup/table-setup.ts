import type { Session } from '../../client/session.ts';
import type {
  CreateTableInput,
  OnDemandThroughput,
  ProvisionedThroughput,
  SecondaryIndex,
  TableDescription,
  UpdateTableInput,
} from '../../engine/table-operations.ts';
import { KeyweaveError } from '../../errors.ts';
import { setRecoveryDays } from '../../push/live-recovery.ts';
import { settled } from '../../push/live-table.ts';
import type { Manifest } from './manifest.ts';

function shapeOf({ IndexName, KeySchema, Projection }: SecondaryIndex): SecondaryIndex {
  return { IndexName, KeySchema, Projection };
}

/** The table to load: on demand, so that no limit slows the load, and with no stream to report it as changes. */
export function loadingDefinition({ table, tags }: Manifest, TableName: string, encrypted: boolean): CreateTableInput {
  const { KeySchema, LocalSecondaryIndexes: local = [], TableClassSummary } = table;
  const global = (table.GlobalSecondaryIndexes ?? []).filter(({ IndexStatus }) => IndexStatus !== 'DELETING');
  const keys = [table, ...global, ...local].flatMap((each) => each.KeySchema.map((key) => key.AttributeName));
  return {
    TableName,
    KeySchema,
    AttributeDefinitions: table.AttributeDefinitions.filter(({ AttributeName }) => keys.includes(AttributeName)),
    BillingMode: 'PAY_PER_REQUEST',
    ...(global.length > 0 && { GlobalSecondaryIndexes: global.map(shapeOf) }),
    ...(local.length > 0 && { LocalSecondaryIndexes: local.map(shapeOf) }),
    ...(TableClassSummary && { TableClass: TableClassSummary.TableClass }),
    ...(tags.length > 0 && { Tags: [...tags] }),
    ...(encrypted && { SSESpecification: { Enabled: true } }),
  };
}

interface Capacities {
  ProvisionedThroughput?: ProvisionedThroughput;
  OnDemandThroughput?: OnDemandThroughput;
}

/** An on-demand table describes its provisioned capacity as zero. */
function capacityOf({ ProvisionedThroughput, OnDemandThroughput }: Capacities): Capacities | undefined {
  const { ReadCapacityUnits = 0, WriteCapacityUnits = 0 } = ProvisionedThroughput ?? {};
  if (ReadCapacityUnits > 0) return { ProvisionedThroughput: { ReadCapacityUnits, WriteCapacityUnits } };
  return OnDemandThroughput && Object.values(OnDemandThroughput).some((limit) => limit > 0)
    ? { OnDemandThroughput }
    : undefined;
}

function capacityChange(table: TableDescription): Omit<UpdateTableInput, 'TableName'> | undefined {
  const own = capacityOf(table);
  const updates = (table.GlobalSecondaryIndexes ?? []).flatMap((index) => {
    const capacity = index.IndexStatus === 'DELETING' ? undefined : capacityOf(index);
    return capacity ? [{ Update: { IndexName: index.IndexName, ...capacity } }] : [];
  });
  if (!own && updates.length === 0) return undefined;
  return {
    ...own,
    ...(own?.ProvisionedThroughput && { BillingMode: 'PROVISIONED' }),
    ...(updates.length > 0 && { GlobalSecondaryIndexUpdates: updates }),
  };
}

/** Gives a loaded table the backup's settings, and lists those that it could not. The items matter more than any. */
export async function applySettings(session: Session, TableName: string, manifest: Manifest): Promise<string[]> {
  const { table, ttlAttribute, recoveryDays } = manifest;
  const { StreamSpecification } = table;
  const missed = (table.Replicas ?? []).map(({ RegionName }) => `the replica in ${RegionName}: a restore adds none`);
  async function apply(setting: string, request: Promise<unknown>): Promise<void> {
    try {
      await request;
      await settled(session, { name: TableName });
    } catch (error) {
      if (!(error instanceof KeyweaveError)) throw error;
      missed.push(`${setting}: ${error.message}`);
    }
  }
  const capacity = capacityChange(table);
  if (capacity) await apply('capacity', session.send('UpdateTable', { TableName, ...capacity }));
  if (StreamSpecification?.StreamEnabled)
    await apply('the stream', session.send('UpdateTable', { TableName, StreamSpecification }));
  if (ttlAttribute !== undefined) {
    const TimeToLiveSpecification = { Enabled: true, AttributeName: ttlAttribute };
    await apply('TTL', session.send('UpdateTimeToLive', { TableName, TimeToLiveSpecification }));
  }
  if (recoveryDays !== undefined)
    await apply('point-in-time recovery', setRecoveryDays(session, TableName, recoveryDays));
  if (table.DeletionProtectionEnabled)
    await apply('deletion protection', session.send('UpdateTable', { TableName, DeletionProtectionEnabled: true }));
  return missed;
}
