import { setTimeout } from 'node:timers/promises';
import type { Session } from '../client/session.ts';
import type { Table } from '../client/table.ts';
import { isServiceError } from '../engine/service-error.ts';
import type {
  AttributeDefinition,
  KeySchemaElement,
  SecondaryIndex,
  TableDescription,
} from '../engine/table-operations.ts';
import { KeyweaveError } from '../errors.ts';

const LONGEST_POLL_MS = 5000;

export async function describe(session: Session, table: Pick<Table, 'name'>): Promise<TableDescription | undefined> {
  try {
    return (await session.sendRaw('DescribeTable', { TableName: table.name }, true)).Table;
  } catch (error) {
    if (isServiceError(error, 'ResourceNotFoundException')) return undefined;
    throw session.failure(error);
  }
}

export function isProvisioned({ BillingModeSummary, ProvisionedThroughput }: TableDescription): boolean {
  return BillingModeSummary?.BillingMode !== 'PAY_PER_REQUEST' && (ProvisionedThroughput?.ReadCapacityUnits ?? 0) > 0;
}

/** Waits until no change to the table is under way. Gives nothing if the table is then gone. */
export async function settled(session: Session, table: Pick<Table, 'name'>): Promise<TableDescription | undefined> {
  for (let waitMs = 10; ; waitMs = Math.min(waitMs * 1.5, LONGEST_POLL_MS)) {
    const live = await describe(session, table);
    const statuses = [
      live?.TableStatus,
      ...(live?.GlobalSecondaryIndexes ?? []).map((index) => index.IndexStatus),
      ...(live?.Replicas ?? []).map((replica) => replica.ReplicaStatus),
    ];
    if (!statuses.some((status) => status === 'CREATING' || status === 'UPDATING' || status === 'DELETING'))
      return live;
    await setTimeout(waitMs);
  }
}

export function keyText(schema: readonly KeySchemaElement[], definitions: readonly AttributeDefinition[]): string {
  const typeOf = (name: string): string | undefined =>
    definitions.find((each) => each.AttributeName === name)?.AttributeType;
  return schema
    .map(({ AttributeName, KeyType }) => `${AttributeName} (${typeOf(AttributeName)}, ${KeyType})`)
    .join(', ');
}

function covers(live: SecondaryIndex, wanted: SecondaryIndex): boolean {
  if (live.Projection.ProjectionType === 'ALL') return true;
  const { ProjectionType, NonKeyAttributes = [] } = wanted.Projection;
  return ProjectionType !== 'ALL' && NonKeyAttributes.every((name) => live.Projection.NonKeyAttributes?.includes(name));
}

/** The global indexes that the live table lacks. Throws at any difference that adding one cannot mend. */
export function missingIndexes(table: Table, live: TableDescription): SecondaryIndex[] {
  const { definition } = table.plan;
  const [hasKey, wantsKey] = [live, definition].map((each) => keyText(each.KeySchema, each.AttributeDefinitions));
  if (hasKey !== wantsKey)
    throw new KeyweaveError(
      'NeedsNewTable',
      `Table "${table.name}" has the key ${hasKey}, but the model needs ${wantsKey}. Nothing was changed`,
    );
  const difference = (wanted: SecondaryIndex, indexes: readonly SecondaryIndex[] = []): string | undefined => {
    const index = indexes.find(({ IndexName }) => IndexName === wanted.IndexName);
    if (!index) return 'is missing';
    const [has, wants] = [
      keyText(index.KeySchema, live.AttributeDefinitions),
      keyText(wanted.KeySchema, definition.AttributeDefinitions),
    ];
    return has !== wants
      ? `has the key ${has}, not ${wants}`
      : covers(index, wanted)
        ? undefined
        : 'lacks attributes that the model reads';
  };
  for (const wanted of definition.LocalSecondaryIndexes ?? []) {
    const cause = difference(wanted, live.LocalSecondaryIndexes);
    if (cause) {
      throw new KeyweaveError(
        'NeedsNewTable',
        `In table "${table.name}", the local index ${wanted.IndexName} ${cause}, and local indexes are fixed when a table is created. Make the pattern global, or move to a new table. Nothing was changed`,
      );
    }
  }
  return (definition.GlobalSecondaryIndexes ?? []).filter((wanted) => {
    const cause = difference(wanted, live.GlobalSecondaryIndexes);
    if (cause === undefined || cause === 'is missing') return cause !== undefined;
    throw new KeyweaveError(
      'LayoutConflict',
      `In table "${table.name}", the index ${wanted.IndexName} ${cause}. Give the model's index another name. Nothing was changed`,
    );
  });
}
