import type { $ZodCheck, $ZodLazy, $ZodType, $ZodTypes } from 'zod/v4/core';

export type ZodDefinition = $ZodTypes['_zod']['def'];

export function definitionOf(schema: $ZodType): ZodDefinition {
  return schema._zod.def as ZodDefinition;
}

/** A format such as `z.int()` or `z.email()` is its own first check. */
export function ownChecks(schema: $ZodType): $ZodCheck<unknown>[] {
  const checks = (schema._zod.def.checks ?? []) as $ZodCheck<unknown>[];
  return schema._zod.traits.has('$ZodCheck') ? [schema as unknown as $ZodCheck<unknown>, ...checks] : checks;
}

export interface Unwrapped {
  /** The schema inside `optional`, `nullable`, `default` and the like. */
  inner: $ZodType;
  /** The checks of that schema and of every wrapper. */
  checks: $ZodCheck<unknown>[];
}

/** The schema inside one `optional`, `default`, `lazy` or the like. A lazy one is always the same object. */
export function wrappedBy(schema: $ZodType): $ZodType | undefined {
  const definition = definitionOf(schema);
  if (definition.type === 'lazy') return (schema as $ZodLazy)._zod.innerType;
  return 'innerType' in definition ? definition.innerType : undefined;
}

const CHILD_PROPERTIES = 'catchall element keyType valueType items rest options left right in out'.split(' ');

/** The schemas directly inside one. */
export function childrenOf(schema: $ZodType): $ZodType[] {
  const definition = definitionOf(schema);
  const fields = definition.type === 'object' ? Object.values(definition.shape) : [];
  const others = CHILD_PROPERTIES.flatMap((name) => Reflect.get(definition, name));
  return [...fields, wrappedBy(schema), ...others].filter((child) => child?._zod);
}

export function unwrap(schema: $ZodType): Unwrapped {
  const wrapped = wrappedBy(schema);
  if (wrapped === undefined) return { inner: schema, checks: ownChecks(schema) };
  const { inner, checks } = unwrap(wrapped);
  return { inner, checks: [...checks, ...ownChecks(schema)] };
}

export function rewritesValue(check: $ZodCheck<unknown>): boolean {
  return check._zod.def.check === 'overwrite';
}
