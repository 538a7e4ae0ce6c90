import type { ScalarType } from '@keyweave/core/engine/attribute-value';
import type { CreateTableInput, KeySchemaElement, SecondaryIndex } from '@keyweave/core/engine/table-operations';
import { attributesOf, type IndexIr, type PatternIr, type TableIr, templatesOf } from '../model/ir.ts';
import { refuse, within } from '../problem.ts';
import { scalarType } from '../schema/value-type.ts';
import { capacityDefinition, settingsDefinition } from './settings-definition.ts';

const MAX_PROJECTED_ATTRIBUTES = 100;
export const MAX_INDEXES = { global: 20, local: 5 };

/** A key attribute has one type in a table, and DynamoDB refuses any item that gives it another. */
function attributeTypes(
  table: TableIr,
  indexes: readonly IndexIr[],
  indexOf: (pattern: PatternIr) => IndexIr,
): Map<string, ScalarType> {
  const types = new Map<string, ScalarType>();
  const keyAttributes = [...new Set([table.key, ...indexes].flatMap(attributesOf))];
  for (const entity of table.entities) {
    const uses = [
      ...entity.fields
        .filter((field) => keyAttributes.includes(field.attribute))
        .map(({ name, attribute, type }) => ({
          attribute,
          type: type.nullable ? undefined : scalarType(type),
          site: within(entity.site, 'schema', name),
        })),
      ...[entity.key, ...entity.patterns].flatMap((pattern) =>
        attributesOf(indexOf(pattern)).map((attribute, position) => ({
          attribute,
          type: templatesOf(pattern)[position]?.type,
          site: pattern.site,
        })),
      ),
    ];
    for (const { attribute, type, site } of uses) {
      if (!type || (types.get(attribute) ?? type) !== type) {
        refuse(
          site,
          `${attribute} is a key attribute, so in every entity it must hold the same type: text, a number or binary, and never null`,
          'Change its type, or store the field under another name with `storedAs`.',
        );
      }
      types.set(attribute, type);
    }
  }
  return new Map(keyAttributes.map((attribute) => [attribute, types.get(attribute) ?? 'S']));
}

function keySchema({ partition, sort }: IndexIr): KeySchemaElement[] {
  return [
    ...partition.map((AttributeName): KeySchemaElement => ({ AttributeName, KeyType: 'HASH' })),
    ...sort.map((AttributeName): KeySchemaElement => ({ AttributeName, KeyType: 'RANGE' })),
  ];
}

export function tableDefinition(
  table: TableIr,
  indexes: readonly IndexIr[],
  indexOf: (pattern: PatternIr) => IndexIr,
): CreateTableInput {
  const capacity = capacityDefinition(table.options);
  const projected = indexes.reduce((count, { projection }) => count + (projection?.length ?? 0), 0);
  if (projected > MAX_PROJECTED_ATTRIBUTES) {
    refuse(
      table.site,
      `the indexes list ${projected} projected attributes, and DynamoDB allows ${MAX_PROJECTED_ATTRIBUTES}`,
      "Project fewer fields, or 'all'.",
    );
  }
  const secondary = (kind: 'global' | 'local'): SecondaryIndex[] => {
    const ofKind = indexes.filter((index) => index.local === (kind === 'local'));
    if (ofKind.length > MAX_INDEXES[kind])
      refuse(table.site, `a table can have only ${MAX_INDEXES[kind]} ${kind} indexes`, 'Declare fewer.');
    return ofKind.map((index) => ({
      IndexName: index.name as string,
      KeySchema: keySchema(index),
      Projection: !index.projection
        ? { ProjectionType: 'ALL' }
        : index.projection.length === 0
          ? { ProjectionType: 'KEYS_ONLY' }
          : { ProjectionType: 'INCLUDE', NonKeyAttributes: [...index.projection] },
      ...(kind === 'global' && capacity),
    }));
  };
  const [global, local] = [secondary('global'), secondary('local')];
  return {
    TableName: table.name,
    KeySchema: keySchema(table.key),
    AttributeDefinitions: [...attributeTypes(table, indexes, indexOf)].map(([AttributeName, AttributeType]) => ({
      AttributeName,
      AttributeType,
    })),
    ...(global.length > 0 && { GlobalSecondaryIndexes: global }),
    ...(local.length > 0 && { LocalSecondaryIndexes: local }),
    ...settingsDefinition(table.options),
  };
}
