import { isSet } from 'node:util/types';
import type { AttributeValue, Item, ScalarType } from '../engine/attribute-value.ts';
import { type Codec, expected, isAbsentWhenEmpty, type Member, type Members } from './codec.ts';

export function nullable<Value>(inner: Codec<Value>): Codec<Value | null> {
  return {
    ...inner,
    nullable: true,
    encode: (value) => (value === null ? { NULL: true } : inner.encode(value)),
    decode: (stored) => (stored?.NULL ? null : inner.decode(stored)),
  };
}

export function list<Value>(element: Codec<Value>): Codec<Value[]> {
  return {
    kind: 'list',
    element,
    encode: (value) => ({ L: Array.isArray(value) ? value.map((each) => element.encode(each)) : expected('an array') }),
    decode: (stored) => (stored?.L ?? expected('a list')).map((each) => element.decode(each)),
  };
}

/** DynamoDB has no empty set. Where a missing attribute means something else, an empty list stands for one. */
export function set<Value>(type: ScalarType, element: Codec<Value>): Codec<Set<Value>> {
  const tag = `${type}S` as const;
  return {
    kind: 'set',
    element,
    encode(value: unknown): AttributeValue {
      if (!isSet(value)) expected('a Set');
      // Equal dates and byte arrays are different members to JavaScript, and one member to DynamoDB.
      const members = new Set([...value].map((each) => element.encode(each)[type] as string));
      return members.size === 0 ? { L: [] } : { [tag]: [...members] };
    },
    decode(stored: AttributeValue | undefined): Set<Value> {
      const members = stored?.[tag] ?? (stored?.L?.length === 0 ? [] : expected('a set'));
      return new Set(members.map((each) => element.decode({ [type]: each })));
    },
  };
}

/** An object's fields, and the generated, straight-line function that decodes them. */
export interface Shape {
  readonly members: Members;
  decode(item: Item): Record<string, unknown>;
}

export type FieldEncoder = (value: Record<string, unknown>, item: Item) => Item;

/**
 * Adds an object's fields to `item`. Unlike decoding, which a query does by the hundred, this is not generated: the code
 * would be a fourth of each entity's share of a bundle.
 */
export function fieldEncoder(members: Members, unstored: readonly string[] = []): FieldEncoder {
  let fields: (Member & { name: string })[] | undefined;
  return (value, item) => {
    fields ??= Object.entries(members)
      .filter(([name]) => !unstored.includes(name))
      .map(([name, { attribute, codec, optional }]) => ({ name, attribute, codec, optional }));
    for (const field of fields) {
      const given = value[field.name];
      const isAbsent =
        given === undefined
          ? field.optional
          : typeof given === 'object' && isAbsentWhenEmpty(field) && (given as Set<unknown> | null)?.size === 0;
      if (!isAbsent) item[field.attribute] = field.codec.encode(given);
    }
    return item;
  };
}

export function object(shape: Shape): Codec {
  const encodeFields = fieldEncoder(shape.members);
  return {
    kind: 'object',
    members: shape.members,
    encode: (value) => ({ M: isPlainObject(value) ? encodeFields(value, {}) : expected('an object') }),
    decode: (stored) => shape.decode(stored?.M ?? expected('a map')),
  };
}

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && Object.prototype.toString.call(value) === '[object Object]';
}
