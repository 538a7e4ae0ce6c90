import * as z from 'zod';
import type { $ZodType } from 'zod/v4/core';
import type { EntityOptions, ObjectSchema } from '../model/options.ts';
import { stored } from '../model/schema-helpers.ts';
import { storedFormIn } from '../model/stored-form.ts';
import { definitionOf, unwrap } from '../model/zod-shape.ts';
import { withRawKeys } from './raw-keys.ts';

export interface OneTableOptions<Schema extends ObjectSchema> extends EntityOptions<Schema> {
  /** OneTable's setting of this name. Without it, dates are stored as milliseconds since 1970. */
  isoDates?: boolean;
  /** OneTable's setting of this name. The default is `_type`. */
  typeField?: string;
}

function asBase64(schema: $ZodType, Class: typeof Uint8Array): $ZodType {
  const decode = (text: string): Uint8Array<ArrayBuffer> => {
    const buffer = Buffer.from(text, 'base64');
    return Class.name === 'Buffer' ? buffer : new Uint8Array(buffer);
  };
  const encode = (bytes: Uint8Array): string => Buffer.from(bytes).toString('base64');
  return stored(schema, z.codec(z.base64(), z.instanceof(Class), { decode, encode }));
}

/** The schema with its dates and binary, through objects and arrays, stored as OneTable stores them. */
function inOneTableForms(schema: $ZodType, isoDates: boolean, parents: readonly $ZodType[] = []): $ZodType {
  if (parents.includes(schema) || storedFormIn(unwrap(schema).checks)) return schema;
  const definition = definitionOf(schema);
  const inside = (child: $ZodType): $ZodType => inOneTableForms(child, isoDates, [...parents, schema]);
  const changed = (parts: object): $ZodType =>
    z.clone(schema, z.util.mergeDefs(definition, parts) as typeof definition, { parent: true });
  switch (definition.type) {
    case 'date':
      return isoDates ? schema : stored(schema as $ZodType<Date>, 'epochMilliseconds');
    case 'custom': {
      const Class = schema._zod.bag.Class as typeof Uint8Array | undefined;
      return Class && ['Uint8Array', 'Buffer'].includes(Class.name) ? asBase64(schema, Class) : schema;
    }
    case 'array':
      return changed({ element: inside(definition.element) });
    case 'object': {
      const fields = Object.entries(definition.shape).map(([name, field]) => [name, inside(field)]);
      return changed({ shape: Object.fromEntries(fields) });
    }
    default:
      return 'innerType' in definition ? changed({ innerType: inside(definition.innerType) }) : schema;
  }
}

/**
 * An entity's options, with the raw keys, type field, dates, binary and unique markers of the OneTable model called `name`.
 * `timestamps: true` adds `created` and `updated`. In a `unique` list, the fields before the last are OneTable's `scope`.
 *
 * @example
 * table.entity('User', oneTable('User', { schema, key: { pk: 'User#{id}', sk: 'User#' }, unique: ['email'] }));
 */
export function oneTable<Schema extends ObjectSchema>(
  name: string,
  { isoDates = false, typeField = '_type', ...options }: OneTableOptions<Schema>,
): EntityOptions<Schema> {
  const timestamps = options.timestamps === true ? { created: 'created', updated: 'updated' } : options.timestamps;
  return {
    marker: { [typeField]: name },
    uniqueMarker(values) {
      const texts = values.map(({ text }) => text);
      const pk = ['_unique', ...texts.slice(0, -1), name, values.at(-1)?.attribute, texts.at(-1)].join('#');
      return { pk, sk: '_unique#', attributes: { [typeField]: '_Unique' } };
    },
    ...withRawKeys(options),
    schema: inOneTableForms(options.schema as unknown as $ZodType, isoDates) as unknown as Schema,
    ...(timestamps && { timestamps: isoDates ? timestamps : { ...timestamps, form: 'epochMilliseconds' } }),
  };
}
