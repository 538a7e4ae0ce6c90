import { isDate, isMap, isSet, isUint8Array } from 'node:util/types';
import { type $ZodType, encode, parse } from 'zod/v4/core';
import type { Entity } from '../../client/entity.ts';
import type { AttributeValue } from '../../engine/attribute-value.ts';
import { storedFormIn } from '../../model/stored-form.ts';
import { definitionOf, unwrap } from '../../model/zod-shape.ts';
import { valuesEqual } from '../../values/compare.ts';
import { mapValues, toPlainJson } from '../formats/json-values.ts';
import { RowProblem } from '../formats/row.ts';
import { readValue } from './read-value.ts';

/** Types whose plain form always reads back as the same value. */
const SCALARS = new Set(['string', 'template_literal', 'number', 'bigint', 'boolean', 'date', 'enum']);

/** A value in the types that JSON has. */
function plainOf(value: unknown): AttributeValue {
  if (typeof value === 'string') return { S: value };
  if (typeof value === 'number' || typeof value === 'bigint') return { N: String(value) };
  if (typeof value === 'boolean') return { BOOL: value };
  if (value === null || value === undefined) return { NULL: true };
  if (isDate(value)) return { S: value.toISOString() };
  if (isUint8Array(value)) return { S: Buffer.from(value).toString('base64') };
  if (Array.isArray(value) || isSet(value) || isMap(value)) return { L: [...value].map(plainOf) };
  return { M: mapValues(value as Record<string, unknown>, plainOf) };
}

function asCells(plain: AttributeValue): AttributeValue[] {
  const json = { S: toPlainJson(plain) };
  return plain.L || plain.M ? [json] : [plain, json];
}

function comesBack(entity: Entity, field: string, value: unknown, written: AttributeValue, isCell: boolean): boolean {
  const path = entity.path(field);
  const schema = path.schema as $ZodType;
  const seen = isCell && !written.NULL && written.S === undefined ? { S: toPlainJson(written) } : written;
  try {
    const back = parse(schema, readValue(schema, seen, { isCell }));
    return valuesEqual(entity.encodeAt(path, back), entity.encodeAt(path, value));
  } catch {
    return false;
  }
}

/** What the schema would take to give this value. A one-way transform cannot say, and the value itself may do. */
function inputFor(schema: $ZodType, value: unknown): unknown {
  try {
    const { inner, checks } = unwrap(schema);
    const form = definitionOf(inner).type === 'custom' ? storedFormIn(checks) : undefined;
    return encode(typeof form === 'object' ? form : schema, value);
  } catch {
    return value;
  }
}

/** A field as JSON or CSV holds it, such that an import stores the same value again. Nothing is an empty cell. */
export function writeValue(entity: Entity, field: string, value: unknown, isCell: boolean): AttributeValue | undefined {
  const { schema } = entity.path(field);
  if (value === null) return isCell && schema && !schema._zod.optin ? undefined : { NULL: true };
  if (!schema || SCALARS.has(definitionOf(unwrap(schema).inner).type)) {
    const plain = plainOf(value);
    return isCell ? asCells(plain)[0] : plain;
  }
  const plain = plainOf(inputFor(schema, value));
  const written = (isCell ? asCells(plain) : [plain]).find((each) => comesBack(entity, field, value, each, isCell));
  if (written) return written;
  throw new RowProblem('its schema would not read it back as it is stored. Use --format dynamodb-json');
}
