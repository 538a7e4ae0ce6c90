import type { $ZodCheckMaxLengthDef, $ZodType } from 'zod/v4/core';
import type { Entity } from '../client/entity.ts';
import type { Values } from '../client/plan.ts';
import { type Codec, Mismatch } from '../codecs/codec.ts';
import { definitionOf, unwrap } from '../model/zod-shape.ts';

const ELEMENTS = 3;
const DEEPEST = 4;
const SOME_DATE = Date.UTC(2027, 0, 15, 9, 30);
const FORMATTED: Readonly<Record<string, string>> = {
  uuid: '0194a1b2-c3d4-7e5f-8a6b-7c8d9e0f1a2b',
  ulid: '01JGZ4M8Q2R6T9V3W5X7Y0A1BC',
  email: 'someone@example.com',
  url: 'https://example.com/some/page',
  date: '2027-01-15',
  datetime: '2027-01-15T09:30:00.000Z',
};

function madeUpText(name: string, schema: $ZodType): string {
  const definitions = unwrap(schema).checks.map(
    (check) =>
      check._zod.def as Partial<$ZodCheckMaxLengthDef> & { format?: string; minimum?: number; length?: number },
  );
  const formatted = definitions.map(({ format }) => FORMATTED[format ?? '']).find(Boolean);
  const shortest = Math.max(0, ...definitions.map(({ minimum, length }) => minimum ?? length ?? 0));
  const longest = Math.min(...definitions.map(({ maximum, length }) => maximum ?? length ?? Number.POSITIVE_INFINITY));
  return formatted ?? `${name}-1`.padEnd(shortest, '0').slice(0, longest);
}

/** A value of the type that a schema gives. It need not pass the schema's refinements. */
function madeUp(name: string, wrapped: $ZodType, depth: number): unknown {
  const schema = unwrap(wrapped).inner;
  const definition = definitionOf(schema);
  const part = (inner: $ZodType, label = name): unknown => madeUp(label, inner, depth + 1);
  const several = (inner: $ZodType): unknown[] =>
    Array.from({ length: depth < DEEPEST ? ELEMENTS : 0 }, (_, position) => part(inner, `${name}${position}`));
  const [listed] = schema._zod.values ?? [];
  if (listed !== undefined) return listed;
  switch (definition.type) {
    case 'object': {
      const members = Object.entries(definition.shape).filter(
        ([, member]) =>
          depth < DEEPEST || (member._zod.optout === undefined && !member._zod.traits.has('$ZodNullable')),
      );
      return Object.fromEntries(members.map(([member, inner]) => [member, part(inner, member)]));
    }
    case 'array':
      return several(definition.element);
    case 'set':
      return new Set(several(definition.valueType));
    case 'record':
      return Object.fromEntries(
        several(definition.valueType).map((value, position) => [part(definition.keyType, `key${position}`), value]),
      );
    case 'map':
      return new Map(
        several(definition.valueType).map((value, position) => [part(definition.keyType, `key${position}`), value]),
      );
    case 'tuple':
      return definition.items.map((item) => part(item));
    case 'union':
      return part(definition.options[0] as $ZodType);
    case 'intersection':
      return Object.assign({}, part(definition.left), part(definition.right));
    case 'pipe':
      return part(definitionOf(definition.out).type === 'transform' ? definition.in : definition.out);
    case 'number':
      return 42;
    case 'bigint':
      return 42n;
    case 'boolean':
      return true;
    case 'date':
      return new Date(SOME_DATE);
    case 'custom':
      return new Uint8Array(32);
    default:
      return madeUpText(name, wrapped);
  }
}

function fits(codec: Codec, value: unknown): boolean {
  try {
    codec.encode(value);
    return true;
  } catch (error) {
    if (error instanceof Mismatch) return false;
    throw error;
  }
}

/** A typical item for an entity, with every optional field, and in every sparse index that it can be in. */
export function madeUpValues(entity: Entity): Values {
  const values: Values = {};
  for (const field in entity.plan.members) {
    const { schema = entity.options.derived?.[field]?.schema, codec } = entity.path(field);
    const candidates = [schema && madeUp(field, schema, 0), 42, new Date(SOME_DATE), '42', true, [], {}, null];
    values[field] = candidates.find((candidate) => candidate !== undefined && fits(codec, candidate));
  }
  for (const { when = {} } of Object.values(entity.plan.patterns))
    for (const [field, [value]] of Object.entries(when)) values[field] = value;
  return values;
}
