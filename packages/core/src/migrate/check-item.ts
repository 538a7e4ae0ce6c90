import { $ZodEncodeError, safeEncode } from 'zod/v4/core';
import type { Entity } from '../client/entity.ts';
import { recheck } from '../client/validation.ts';
import type { Item } from '../engine/attribute-value.ts';
import { KeyweaveError } from '../errors.ts';
import { valuesEqual } from '../values/compare.ts';

function corrupt(entity: Entity, message: string): KeyweaveError {
  return new KeyweaveError('CorruptItem', message, { entity: entity.name });
}

/** Throws unless an item, in today's shape, is one that a write could have stored. */
export function checkItem(entity: Entity, item: Item): void {
  const values = entity.decode(item);
  for (const [field, schema] of Object.entries(entity.schema._zod.def.shape)) {
    if (values[field] === undefined) continue;
    try {
      // Backwards, as a stored value is the schema's output.
      const issue = safeEncode(schema, values[field]).error?.issues[0];
      if (issue) throw corrupt(entity, `${entity.name}.${field} breaks its schema (${issue.code})`);
    } catch (error) {
      // What came out of a one-way transform can be checked only for its type.
      if (!(error instanceof $ZodEncodeError) && (error as Error).name !== 'ZodEncodeError') throw error;
    }
  }
  try {
    recheck(entity.name, entity.rules, values);
  } catch {
    throw corrupt(entity, `${entity.name} breaks a rule across its fields`);
  }
  const key = entity.key(values);
  if (entity.table.keyAttributes.some((attribute) => !valuesEqual(key[attribute], item[attribute])))
    throw corrupt(entity, `${entity.name} is not stored under the key that its fields give`);
}
