import type { Entity } from '@keyweave/core/client/entity';
import type { Session } from '@keyweave/core/client/session';
import type { AttributeValue, Item } from '@keyweave/core/engine/attribute-value';
import type { KeySchemaElement, SecondaryIndex } from '@keyweave/core/engine/table-operations';
import { madeUpValues } from '@keyweave/core/estimate/made-up-values';
import { SHAPE_ATTRIBUTE } from '@keyweave/core/upgrade/shape';
import { templateSource, templatesOf } from '../model/ir.ts';
import type { PlannedTable } from '../plan/plan-table.ts';
import { tagOf, valuesByName } from '../pull/infer-schema.ts';

const DATA_ACCESS = { MySql: {} };

function isWritable({ KeySchema }: SecondaryIndex): boolean {
  return new Set(KeySchema.map(({ KeyType }) => KeyType)).size === KeySchema.length;
}

/** The indexes that the format has no place for: local ones, and those with keys of several attributes. */
export function unwritableIndexes({ definition }: PlannedTable): string[] {
  const { GlobalSecondaryIndexes: global = [], LocalSecondaryIndexes: local = [] } = definition;
  return [...global.filter((index) => !isWritable(index)), ...local].map(({ IndexName }) => IndexName);
}

function exampleOf(entity: Entity): Item {
  const { [SHAPE_ATTRIBUTE]: _, ...item } = entity.encode(madeUpValues(entity));
  return item;
}

function tableOf(table: PlannedTable, { shared }: Session): object {
  const { KeySchema, AttributeDefinitions, GlobalSecondaryIndexes = [], ProvisionedThroughput } = table.definition;
  const keysOf = (schema: readonly KeySchemaElement[]): object => {
    const [PartitionKey, SortKey] = schema.map((key) =>
      AttributeDefinitions.find(({ AttributeName }) => AttributeName === key.AttributeName),
    );
    return { PartitionKey, SortKey };
  };
  const isNonKey = (name: string): boolean => !KeySchema.some(({ AttributeName }) => AttributeName === name);
  const facets = table.entities.map(({ name, key }) => {
    const example = exampleOf(shared.entities.get(name) as Entity);
    const [PartitionKeyAlias, SortKeyAlias] = templatesOf(key).map(templateSource);
    return {
      FacetName: name,
      KeyAttributeAlias: { PartitionKeyAlias, SortKeyAlias },
      TableData: [example],
      NonKeyAttributes: Object.keys(example).filter(isNonKey),
      DataAccess: DATA_ACCESS,
    };
  });
  const types = new Map([
    ...[...valuesByName(facets.flatMap(({ TableData }) => TableData))].map(
      ([name, [value]]) => [name, tagOf(value as AttributeValue)] as const,
    ),
    ...AttributeDefinitions.map(({ AttributeName, AttributeType }) => [AttributeName, AttributeType] as const),
  ]);
  return {
    TableName: table.name,
    KeyAttributes: keysOf(KeySchema),
    NonKeyAttributes: [...types]
      .filter(([name]) => isNonKey(name))
      .map(([AttributeName, AttributeType]) => ({ AttributeName, AttributeType })),
    TableFacets: facets,
    GlobalSecondaryIndexes: GlobalSecondaryIndexes.filter(isWritable).map((index) => ({
      IndexName: index.IndexName,
      KeyAttributes: keysOf(index.KeySchema),
      Projection: index.Projection,
    })),
    DataAccess: DATA_ACCESS,
    BillingMode: table.definition.BillingMode,
    ProvisionedCapacitySettings: ProvisionedThroughput && { ProvisionedThroughput },
  };
}

/** A NoSQL Workbench model, with a facet and one made-up item for each entity. It holds nothing from a live table. */
export function workbenchModel(tables: readonly PlannedTable[], session: Session): object {
  const now = new Date().toLocaleString('en-US', { dateStyle: 'medium', timeStyle: 'short' }).replace(/\s/g, ' ');
  return {
    ModelName: tables.map(({ name }) => name).join(', '),
    ModelMetadata: {
      Author: '',
      DateCreated: now,
      DateLastModified: now,
      Description: 'Written by keyweave infra. The items are made up.',
      AWSService: 'Amazon DynamoDB',
      Version: '3.0',
    },
    DataModel: tables.map((table) => tableOf(table, session)),
  };
}
