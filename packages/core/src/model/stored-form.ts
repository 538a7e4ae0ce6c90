import type { $ZodCheck, $ZodType } from 'zod/v4/core';
import type { EntityModel, TableModel } from './define-table.ts';
import { childrenOf, definitionOf, unwrap } from './zod-shape.ts';

export type DateForm = 'epochSeconds' | 'epochMilliseconds';

export interface DecimalLimits {
  /** The most digits after the point. */
  readonly scale?: number;
  /** The lowest value allowed. */
  readonly min?: string | number;
  /** The highest value allowed. */
  readonly max?: string | number;
}

/** `stored` and `decimal` leave this in a check's definition, as checks survive every method of a schema. */
export interface StoredFormMark {
  readonly storedForm?: DateForm | 'decimal' | $ZodType;
  readonly limits?: DecimalLimits;
}

export function markOf(check: $ZodCheck<unknown>): StoredFormMark {
  return check._zod.def as StoredFormMark;
}

export function storedFormIn(checks: readonly $ZodCheck<unknown>[]): StoredFormMark['storedForm'] {
  return checks.map((check) => markOf(check).storedForm).findLast(Boolean);
}

export function isCodec(schema: $ZodType): boolean {
  return typeof (definitionOf(schema) as { reverseTransform?: unknown }).reverseTransform === 'function';
}

/** Every `z.codec` in an entity. Generated code names one by its place in this list. */
export function conversionsOf({ options }: Pick<EntityModel, 'options'>): $ZodType[] {
  const derived = Object.values(options.derived ?? {}).map(({ schema }) => schema);
  const schemas = new Set([options.schema as $ZodType, ...derived]);
  for (const schema of schemas) {
    const form = storedFormIn(unwrap(schema).checks);
    for (const child of childrenOf(schema)) schemas.add(child);
    if (typeof form === 'object') schemas.add(form);
  }
  return [...schemas].filter(isCodec);
}

/** Finds one of them from the exports of a model's module. */
export function conversion(exports: object, entity: string, place: number): $ZodType {
  const entities = Object.values(exports).flatMap((value: TableModel | EntityModel | undefined) =>
    value?.kind === 'keyweave.table' ? value.entities : value?.kind === 'keyweave.entity' ? value.table.entities : [],
  );
  return conversionsOf(entities.find(({ name }) => name === entity) as EntityModel)[place] as $ZodType;
}
