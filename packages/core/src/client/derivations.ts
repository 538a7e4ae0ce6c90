import { crc32 } from 'node:zlib';
import type { AttributeValue, Item } from '../engine/attribute-value.ts';
import type { Derivation, KeyPart, Pattern, Values } from './plan.ts';

/** Whether a field's value keeps an item out of a sparse index. */
export function excludes({ needs, when }: Derivation, field: string, value: unknown): boolean {
  if (value === undefined || value === null)
    return needs?.includes(field) === true || (when !== undefined && Object.hasOwn(when, field));
  return when !== undefined && Object.hasOwn(when, field) && !when[field]?.includes(value);
}

/** A derivation with what writes need to know of it worked out once. */
export interface Dependent {
  readonly derivation: Derivation;
  /** The attributes that it writes. */
  readonly parts: readonly KeyPart[];
  /** The fields that decide whether an item has the attributes at all. */
  readonly gates: readonly string[];
  /** Every field that it reads. */
  readonly fields: readonly string[];
}

export function dependent(derivation: Derivation): Dependent {
  const parts = derivation.parts.filter((part) => !part.borrowed);
  const gates = [...(derivation.needs ?? []), ...Object.keys(derivation.when ?? {})];
  return { derivation, parts, gates, fields: [...new Set([...gates, ...parts.flatMap((part) => part.fields)])] };
}

export function includes({ derivation, gates }: Dependent, values: Values): boolean {
  for (const field of gates) if (excludes(derivation, field, values[field])) return false;
  return true;
}

export function inShard(partitionKey: AttributeValue, shard: number): AttributeValue {
  return { S: `${partitionKey.S}#${shard}` };
}

/**
 * The pattern as writes see it: its partition key ends in a shard number. The number comes from the primary key,
 * so that it never changes, and a read by key knows it.
 */
export function withShards(pattern: Pattern, primary: Pattern): Pattern {
  const { shards, parts } = pattern;
  if (shards === undefined) return pattern;
  const [partition, ...rest] = parts as [KeyPart, ...KeyPart[]];
  const build = (values: Values): AttributeValue =>
    inShard(partition.build(values), crc32(JSON.stringify(primary.parts.map((part) => part.build(values)))) % shards);
  return { ...pattern, parts: [{ ...partition, build }, ...rest] };
}

export function pick(item: Item, attributes: readonly string[]): Item {
  const picked: Item = {};
  for (const attribute of attributes) picked[attribute] = item[attribute] as AttributeValue;
  return picked;
}
