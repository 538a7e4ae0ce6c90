import { isDeepStrictEqual } from 'node:util';
import type { RestoreTarget } from '@keyweave/core/engine/backup-operations';
import type { CreateTableInput, SecondaryIndex } from '@keyweave/core/engine/table-operations';
import type { TableDefinition } from '../tables/definition.ts';
import { keyAttributeNames } from '../tables/definition-rules.ts';
import { readIndex, readList } from '../tables/table-members.ts';
import { Constraints } from '../validation/constraints.ts';
import { invalidParameter } from '../validation/invalid.ts';

export function indexesOf({ indexes }: TableDefinition, local: boolean): SecondaryIndex[] {
  return indexes
    .filter((index) => index.local === local)
    .map(({ IndexName, KeySchema, Projection, ProvisionedThroughput, OnDemandThroughput }) => ({
      IndexName,
      KeySchema,
      Projection,
      ProvisionedThroughput,
      OnDemandThroughput,
    }));
}

/** What CreateTable would be given for the new table, encryption aside. Tags, stream, TTL and protection are left behind. */
export function restoredTable(source: TableDefinition, request: RestoreTarget): CreateTableInput {
  const BillingMode = request.BillingModeOverride ?? source.BillingMode;
  const sameMode = BillingMode === source.BillingMode;
  const ProvisionedThroughput =
    request.ProvisionedThroughputOverride ?? (sameMode ? source.ProvisionedThroughput : undefined);
  // An index that was on demand has no capacity of its own to keep.
  const rebilled = (index: SecondaryIndex): SecondaryIndex =>
    sameMode ? index : { ...index, ProvisionedThroughput, OnDemandThroughput: undefined };
  const global = chosen(indexesOf(source, false).map(rebilled), request.GlobalSecondaryIndexOverride, 'global');
  const local = chosen(indexesOf(source, true), request.LocalSecondaryIndexOverride, 'local');
  const { KeySchema, TableClass } = source;
  const keys = keyAttributeNames({
    KeySchema,
    indexes: [...global, ...local].map((index) => ({ ...index, local: false })),
  });
  return {
    TableName: request.TargetTableName,
    KeySchema,
    AttributeDefinitions: source.AttributeDefinitions.filter(({ AttributeName }) => keys.has(AttributeName)),
    BillingMode,
    ProvisionedThroughput,
    OnDemandThroughput: request.OnDemandThroughputOverride ?? (sameMode ? source.OnDemandThroughput : undefined),
    TableClass,
    GlobalSecondaryIndexes: global.length > 0 ? global : undefined,
    LocalSecondaryIndexes: local.length > 0 ? local : undefined,
  };
}

/** An override may leave indexes out and change their capacity, but brings none of its own. */
function chosen(
  existing: SecondaryIndex[],
  override: SecondaryIndex[] | undefined,
  kind: 'global' | 'local',
): SecondaryIndex[] {
  if (override == null) return existing;
  const check = new Constraints();
  const wanted = readList(check, override, `${kind}SecondaryIndexOverride`, (index, path) =>
    readIndex(check, index, path, kind),
  );
  check.finish();
  const shape = ({ KeySchema, Projection }: SecondaryIndex): unknown => [
    KeySchema,
    Projection.ProjectionType,
    new Set(Projection.NonKeyAttributes),
  ];
  return wanted.map((index) => {
    const original = existing.find(({ IndexName }) => IndexName === index.IndexName);
    if (!original || !isDeepStrictEqual(shape(original), shape(index)))
      throw invalidParameter(`Index ${index.IndexName} does not match a ${kind} secondary index of the source table`);
    return index.ProvisionedThroughput || index.OnDemandThroughput ? index : original;
  });
}
