import type { KeyOptions, ObjectSchema } from './options.ts';

/** One step from an older shape of an entity's items to the next. `Result` is the fields that it sets. */
export interface Upgrade<Result = object> {
  readonly from?: ObjectSchema | undefined;
  readonly set?: { readonly [Field in keyof Result]: (old: never) => Result[Field] } | undefined;
  readonly sets: readonly string[];
  readonly key?: KeyOptions | undefined;
  readonly encrypted?: readonly string[] | undefined;
}

export interface UpgradeOptions<From extends ObjectSchema, Result> {
  /** The attributes that the step reads, as they were stored. Those that the entity no longer has are then removed. */
  from?: From;
  /** For each field that the step changes or adds, its new value. The same item must always give the same value. */
  set?: { [Field in keyof Result]: (old: From['_zod']['output']) => Result[Field] };
  /** The primary key's templates before this step, if they changed. */
  key?: KeyOptions;
  /** Those of `from` that were stored encrypted. */
  encrypted?: readonly (keyof From['_zod']['output'] & string)[];
}

/**
 * Says how stored items become what the entity is now. Add it to the end of the entity's `upgrades`.
 *
 * @example
 * upgrade({ from: z.object({ total: z.number() }), set: { cents: (old) => Math.round(old.total * 100) } })
 */
export function upgrade<From extends ObjectSchema, Result = object>(
  options: UpgradeOptions<From, Result>,
): Upgrade<Result> {
  // A model's fingerprint passes over functions, so their names are listed too.
  return { ...options, sets: Object.keys(options?.set ?? {}) } as Upgrade<Result>;
}
