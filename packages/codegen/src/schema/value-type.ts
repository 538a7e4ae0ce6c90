import type { ScalarType } from '@keyweave/core/engine/attribute-value';

export type ScalarKind = 'text' | 'number' | 'bigint' | 'boolean' | 'date' | 'bytes' | 'buffer';

export type Stored =
  | { readonly kind: ScalarKind }
  | { readonly kind: 'enum'; readonly base: ScalarKind; readonly values: readonly (string | number | boolean)[] }
  | { readonly kind: 'list' | 'set'; readonly element: ValueType }
  | { readonly kind: 'object'; readonly fields: readonly Field[] };

/** What a zod schema stores, reduced to plain data. */
export type ValueType = Stored & {
  readonly nullable?: true;
  /** The TypeScript type that a write accepts. */
  readonly input: string;
  /** It is transformed or rewritten as a whole, so an update can only replace it. */
  readonly whole?: true;
};

export interface Field {
  readonly name: string;
  readonly attribute: string;
  readonly type: ValueType;
  /** An item can lack it. */
  readonly optional: boolean;
  /** A write can leave it out. */
  readonly inputOptional: boolean;
  /** Source text for what a missing attribute reads as. */
  readonly fallback?: string | undefined;
  readonly doc?: string | undefined;
}

export function scalarKind(type: ValueType): ScalarKind | undefined {
  if (type.kind === 'enum') return type.base;
  return Object.hasOwn(KEY_TYPES, type.kind) ? (type.kind as ScalarKind) : undefined;
}

const KEY_TYPES: Readonly<Record<ScalarKind, ScalarType | undefined>> = {
  text: 'S',
  date: 'S',
  number: 'N',
  bigint: 'N',
  bytes: 'B',
  buffer: 'B',
  boolean: undefined,
};

/** How it is stored, if that is as one of the types that key attributes and sets can hold. */
export function scalarType(type: ValueType): ScalarType | undefined {
  const kind = scalarKind(type);
  return kind && KEY_TYPES[kind];
}

export function isRequiredSet({ type, optional }: Pick<Field, 'type' | 'optional'>): boolean {
  return type.kind === 'set' && !optional && !type.nullable;
}
