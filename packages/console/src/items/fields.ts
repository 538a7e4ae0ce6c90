import type { Entity } from '@keyweave/core/client/entity';
import type { Values } from '@keyweave/core/client/plan';
import { managedFields } from '@keyweave/core/client/writes/managed-fields';
import type { Item } from '@keyweave/core/engine/attribute-value';
import { storedFormIn } from '@keyweave/core/model/stored-form';
import { definitionOf, unwrap, wrappedBy } from '@keyweave/core/model/zod-shape';
import { at, readValue } from '@keyweave/core/transfer/fields/read-value';
import { mapValues } from '@keyweave/core/transfer/formats/json-values';
import { $ZodDate, $ZodNumber, type $ZodType } from 'zod/v4/core';
import type { FieldInfo, FieldKind } from '../protocol.ts';

const NUMBER = new $ZodNumber({ type: 'number' });
const DATE = new $ZodDate({ type: 'date' });
const KINDS: Readonly<Record<string, FieldKind>> = {
  string: 'text',
  template_literal: 'text',
  number: 'number',
  bigint: 'number',
  boolean: 'boolean',
  date: 'date',
};

/** A managed field has no place in the entity's schema, but can be part of a key or a filter. */
function schemaOf(entity: Entity, field: string): $ZodType {
  const { derived, version } = entity.options;
  return entity.path(field).schema ?? derived?.[field]?.schema ?? (field === version ? NUMBER : DATE);
}

function inputOf(schema: $ZodType): Pick<FieldInfo, 'kind' | 'choices'> {
  const { inner, checks } = unwrap(schema);
  const definition = definitionOf(inner);
  if (definition.type === 'pipe') return inputOf(definition.in);
  if (definition.type === 'custom') {
    const form = storedFormIn(checks);
    return typeof form === 'object' ? inputOf(form) : { kind: 'binary', choices: undefined };
  }
  const values = [...(inner._zod.values ?? [])];
  if (values.length > 0 && values.every((value) => typeof value === 'string')) return { kind: 'text', choices: values };
  return { kind: KINDS[definition.type] ?? 'json', choices: undefined };
}

function isNullable(schema: $ZodType | undefined): boolean {
  return schema !== undefined && (definitionOf(schema).type === 'nullable' || isNullable(wrappedBy(schema)));
}

function roleOf(entity: Entity, field: string): FieldInfo['role'] {
  if (managedFields(entity).includes(field)) return 'managed';
  if (entity.keyFields.includes(field)) return 'key';
  return entity.options.readOnly?.includes(field) ? 'readOnly' : undefined;
}

/** What a form needs to know of each field. */
export function fieldsOf(entity: Entity): FieldInfo[] {
  return Object.keys(entity.plan.members).map((name) => {
    const schema = schemaOf(entity, name);
    return {
      name,
      attribute: entity.attributeOf(name),
      ...inputOf(schema),
      optional: schema._zod.optin !== undefined,
      nullWhenEmpty: isNullable(schema) && !entity.path(name).optional,
      role: roleOf(entity, name),
    };
  });
}

/** The values that the client takes for what a form sent. A number that would be rounded is refused. */
export function typedValues(entity: Entity, given: Item): Values {
  return mapValues(given, (value, field) =>
    at(`${entity.name}.${field}`, () => readValue(schemaOf(entity, field), value, { utcOffset: 'Z' })),
  );
}
