import type { $ZodCheck, $ZodType, $ZodTypes } from 'zod/v4/core';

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

export function unwrap(schema: $ZodType): Unwrapped {
  const definition = definitionOf(schema);
  const wrapped =
    definition.type === 'lazy' ? definition.getter() : 'innerType' in definition ? definition.innerType : undefined;
  if (wrapped === undefined) return { inner: schema, checks: ownChecks(schema) };
  const { inner, checks } = unwrap(wrapped);
  return { inner, checks: [...checks, ...ownChecks(schema)] };
}

export function rewritesValue(check: $ZodCheck<unknown>): boolean {
  return check._zod.def.check === 'overwrite';
}
