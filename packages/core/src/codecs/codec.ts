import type { AttributeValue } from '../engine/attribute-value.ts';

/** Converts one type between its JavaScript value and its stored form. Both directions throw on any other type. */
export interface Codec<Value = unknown> {
  /** What updates and conditions can do with the value. */
  readonly kind: 'text' | 'number' | 'ordered' | 'list' | 'set' | 'object' | 'other';
  encode(value: unknown): AttributeValue;
  decode(stored: AttributeValue | undefined): Value;
  readonly nullable?: true;
  /** The named parts of an object, or the positions of a tuple. */
  readonly members?: Members;
  /** The elements of a list or set, or the values of a record. */
  readonly element?: Codec;
  /** All that an enum or a literal can be. */
  readonly values?: ReadonlySet<unknown>;
}

export interface Member {
  readonly attribute: string;
  readonly codec: Codec;
  readonly optional?: true;
  /** What a missing attribute reads as: a constant default, or the empty set that DynamoDB cannot store. */
  readonly fallback?: () => unknown;
}

export type Members = Readonly<Record<string, Member>>;

/** A codec alone stands for a required field that is stored under its own name. */
export function members(given: Readonly<Record<string, Codec | Member>>): Members {
  const all = { ...given };
  for (const name in all) {
    const codec = all[name] as Codec | Member;
    if (!('codec' in codec)) all[name] = { attribute: name, codec };
  }
  return all as Members;
}

/** Thrown by codecs, which know no field names. The entity that catches it says where it happened. */
export class Mismatch extends Error {}

export function expected(description: string): never {
  throw new Mismatch(`expected ${description}`);
}

/** A required set is stored as no attribute while it is empty, so that `ADD` and `DELETE` work on it. */
export function isAbsentWhenEmpty({ codec, optional }: Pick<Member, 'codec' | 'optional'>): boolean {
  return codec.kind === 'set' && !optional && !codec.nullable;
}
