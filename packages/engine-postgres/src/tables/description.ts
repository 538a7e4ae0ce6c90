import type {
  SecondaryIndexDescription,
  TableDescription,
  ThroughputDescription,
} from '@keyweave/core/engine/table-operations';
import { describeStreamAndReplicas } from '../changes/description.ts';
import type { Clock } from '../clock.ts';
import { describeEncryption } from '../encryption/table-encryption.ts';
import { type IndexDefinition, isFilling, type TableDefinition } from './definition.ts';
import { decreasesToday, type Throughput } from './throughput.ts';

/** A database is in no Region and no account, but clients expect an ARN to have both. */
export function tableArn(name: string): string {
  return `arn:aws:dynamodb:local:000000000000:table/${name}`;
}

export function describe(
  name: string,
  definition: TableDefinition,
  clock: Clock,
  status: TableDescription['TableStatus'] = isFilling(definition)
    ? 'CREATING'
    : definition.encryption?.converting
      ? 'UPDATING'
      : 'ACTIVE',
): TableDescription {
  const indexes = (local: boolean): SecondaryIndexDescription[] | undefined => {
    const ofKind = definition.indexes.filter((index) => index.local === local);
    return ofKind.length > 0 ? ofKind.map((index) => describeIndex(name, index, clock)) : undefined;
  };
  return {
    TableName: name,
    TableStatus: status,
    TableArn: tableArn(name),
    TableId: definition.TableId,
    CreationDateTime: definition.CreationDateTime,
    KeySchema: definition.KeySchema,
    AttributeDefinitions: definition.AttributeDefinitions,
    BillingModeSummary: {
      BillingMode: definition.BillingMode,
      LastUpdateToPayPerRequestDateTime:
        definition.onDemandSwitches?.at(-1) ??
        (definition.BillingMode === 'PAY_PER_REQUEST' ? definition.CreationDateTime : undefined),
    },
    ProvisionedThroughput: describeThroughput(definition, clock),
    OnDemandThroughput: definition.OnDemandThroughput,
    TableClassSummary: definition.TableClass && { TableClass: definition.TableClass },
    DeletionProtectionEnabled: definition.DeletionProtectionEnabled,
    SSEDescription: describeEncryption(definition.encryption),
    GlobalSecondaryIndexes: indexes(false),
    LocalSecondaryIndexes: indexes(true),
    RestoreSummary: definition.restoredFrom && {
      ...definition.restoredFrom,
      RestoreInProgress: definition.loading === true,
    },
    ...describeStreamAndReplicas(name, definition),
  };
}

function describeIndex(tableName: string, index: IndexDefinition, clock: Clock): SecondaryIndexDescription {
  const { IndexName, KeySchema, Projection } = index;
  const description = { IndexName, KeySchema, Projection, IndexArn: `${tableArn(tableName)}/index/${IndexName}` };
  if (index.local) return description;
  return {
    ...description,
    IndexStatus: index.backfilling ? 'CREATING' : 'ACTIVE',
    Backfilling: index.backfilling,
    ProvisionedThroughput: describeThroughput(index, clock),
    OnDemandThroughput: index.OnDemandThroughput,
  };
}

function describeThroughput(
  { ProvisionedThroughput, throughputHistory: history = {} }: Throughput,
  clock: Clock,
): ThroughputDescription {
  return {
    ReadCapacityUnits: 0,
    WriteCapacityUnits: 0,
    ...ProvisionedThroughput,
    LastIncreaseDateTime: history.LastIncreaseDateTime,
    LastDecreaseDateTime: history.LastDecreaseDateTime,
    NumberOfDecreasesToday: decreasesToday(history, clock.now() / 1000),
  };
}
