import type { ScalarType } from '@keyweave/core/engine/attribute-value';
import type { DateForm } from '@keyweave/core/model/stored-form';

export type ScalarKind = 'text' | 'number' | 'bigint' | 'decimal' | 'boolean' | 'date' | 'bytes' | 'buffer';

export type Stored =
  | { readonly kind: ScalarKind; readonly form?: DateForm }
  | { readonly kind: 'enum'; readonly base: ScalarKind; readonly values: readonly (string | number | boolean)[] }
  | { readonly kind: 'list' | 'set'; readonly element: ValueType }
  /** `rest` is the type under any other key. A record has only that. */
  | { readonly kind: 'object'; readonly fields: readonly Field[]; readonly rest?: ValueType }
  | {
      readonly kind: 'tuple';
      readonly items: readonly ValueType[];
      readonly required: number;
      readonly rest?: ValueType;
    }
  | { readonly kind: 'map'; readonly key: ValueType; readonly element: ValueType }
  /** `fields` are those of its objects that conditions can test, whichever option an item has. */
  | { readonly kind: 'union'; readonly options: readonly ValueType[]; readonly fields: readonly Field[] }
  /** `dynamic` is whatever has a stored form of its own, as JSON does. */
  | { readonly kind: 'null' | 'dynamic' }
  /** A type that contains itself, where it holds a `reference` of the same name. */
  | { readonly kind: 'recursive'; readonly name: string; readonly type: ValueType }
  | { readonly kind: 'reference'; readonly name: string }
  /** Stored as the input side of one of the entity's `conversionsOf`. */
  | { readonly kind: 'converted'; readonly stored: ValueType; readonly entity: string; readonly place: number };

/** What a zod schema stores, reduced to plain data. */
export type ValueType = Stored & {
  readonly nullable?: true;
  /** The TypeScript type that a write accepts. */
  readonly input: string;
  /** The TypeScript type that reads return, where the stored form does not show it. */
  readonly output?: string;
  readonly brands?: readonly string[];
  readonly readonly?: true;
  /** It is transformed, rewritten or validated as a whole, so an update can only replace it. */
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
  decimal: 'N',
  bytes: 'B',
  buffer: 'B',
  boolean: undefined,
};

/** How it is stored, if that is as one of the types that key attributes and sets can hold. */
export function scalarType(type: ValueType): ScalarType | undefined {
  if (type.kind === 'date' && type.form) return 'N';
  const kind = scalarKind(type);
  return kind && KEY_TYPES[kind];
}

export function isRequiredSet({ type, optional }: Pick<Field, 'type' | 'optional'>): boolean {
  return type.kind === 'set' && !optional && !type.nullable;
}

function partsOf(type: ValueType): readonly (ValueType | undefined)[] {
  switch (type.kind) {
    case 'list':
    case 'set':
      return [type.element];
    case 'map':
      return [type.key, type.element];
    case 'object':
      return [...type.fields.map((field) => field.type), type.rest];
    case 'tuple':
      return [...type.items, type.rest];
    case 'union':
      return type.options;
    case 'recursive':
      return [type.type];
    case 'converted':
      return [type.stored];
    default:
      return [];
  }
}

/** A type, and every type inside it. */
export function typesIn(type: ValueType): ValueType[] {
  const types = [type];
  for (const part of partsOf(type)) if (part) types.push(...typesIn(part));
  return types;
}

/** The recursive types among these, by name. */
export function definitionsIn(types: readonly ValueType[]): Map<string, ValueType> {
  const definitions = new Map<string, ValueType>();
  for (const outer of types)
    for (const type of typesIn(outer)) if (type.kind === 'recursive') definitions.set(type.name, type.type);
  return definitions;
}
