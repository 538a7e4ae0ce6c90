import type { ScalarType } from '@keyweave/core/engine/attribute-value';
import type { SecondaryIndexDescription, TableDescription } from '@keyweave/core/engine/table-operations';

export interface KeyAttribute {
  name: string;
  type: ScalarType;
  isSort: boolean;
}

export function indexesOf(table: TableDescription): SecondaryIndexDescription[] {
  return [...(table.GlobalSecondaryIndexes ?? []), ...(table.LocalSecondaryIndexes ?? [])];
}

/** The key of the table, or of one of its indexes. */
export function keysOf(table: TableDescription, index?: string): KeyAttribute[] {
  const { KeySchema } = indexesOf(table).find(({ IndexName }) => IndexName === index) ?? table;
  return KeySchema.map(({ AttributeName: name, KeyType }) => ({
    name,
    type: table.AttributeDefinitions.find(({ AttributeName }) => AttributeName === name)?.AttributeType ?? 'S',
    isSort: KeyType === 'RANGE',
  }));
}

export function isOnDemand({ BillingModeSummary }: TableDescription): boolean {
  return BillingModeSummary?.BillingMode === 'PAY_PER_REQUEST';
}

/** What has capacity of its own: the table, as the empty name, and each global index. */
export function capacityTargets(table: TableDescription): [index: string, label: string][] {
  const indexes = table.GlobalSecondaryIndexes ?? [];
  return [['', 'Table'], ...indexes.map(({ IndexName }): [string, string] => [IndexName, `Index ${IndexName}`])];
}

export function targetIn(table: TableDescription, index: string): TableDescription | SecondaryIndexDescription {
  return table.GlobalSecondaryIndexes?.find(({ IndexName }) => IndexName === index) ?? table;
}
