import { $ZodAny, type $ZodCheck, type $ZodCheckOverwriteDef, type $ZodType, safeParse, type util } from 'zod/v4/core';
import { invalidInput } from '../errors.ts';
import { storedFormIn } from '../model/stored-form.ts';
import { rewritesValue, unwrap } from '../model/zod-shape.ts';
import type { Path } from './paths.ts';
import { withProtoKeys } from './proto-keys.ts';

/** Runs a schema, and turns its refusal into `InvalidInput`. `at` is where the value sits in the item. */
export function parse(entity: string, schema: $ZodType, input: unknown, at?: Path): unknown {
  const output = accepted(entity, safeParse(schema, input), at);
  if (typeof output !== 'object') return output;
  return withProtoKeys(schema, input, output, {
    parse: (part, value) => parse(entity, part, value, at),
    recheck: (whole, value) => recheck(entity, unwrap(whole).checks, value, at),
  });
}

export function accepted(entity: string, result: util.SafeParseResult<unknown>, at?: Path): unknown {
  if (result.success) return result.data;
  const issues = result.error.issues.map(({ path, message }) => ({ path: [...(at?.steps ?? []), ...path], message }));
  const shown = issues.slice(0, 5).map(({ path, message }) => `${[entity, ...path.map(String)].join('.')}: ${message}`);
  throw invalidInput(shown.join('; '), { entity, issues });
}

/** Runs only a value's own rules, such as a refinement across fields. Its parts were validated when they were written. */
export function recheck(entity: string, checks: readonly $ZodCheck<unknown>[], value: unknown, at?: Path): void {
  if (checks.length > 0) parse(entity, new $ZodAny({ type: 'any', checks: [...checks] }), value, at);
}

/** Normalises a value that is compared but never stored, such as a bound, which need not be valid itself. */
export function normalise(path: Path, value: unknown): unknown {
  // Dropping a bound's milliseconds would move it.
  if (storedFormIn(path.checks) === 'epochSeconds') return value;
  const result = path.schema && safeParse(path.schema, value);
  return result?.success ? result.data : rewrite(path.schema, value);
}

/** Applies only rewrites such as `toLowerCase`, to a value that has the stored type and so must not be transformed. */
export function rewrite(schema: $ZodType | undefined, value: unknown): unknown {
  if (typeof value !== 'string' || !schema) return value;
  return unwrap(schema)
    .checks.filter(rewritesValue)
    .reduce((text, check) => (check._zod.def as $ZodCheckOverwriteDef<string>).tx(text), value);
}

/** Rewrites part of a text with a character at each open end, so that `trim()` keeps the space in "New ". */
export function normaliseFragment(path: Path, fragment: unknown, isPrefix: boolean): string | undefined {
  if (typeof fragment !== 'string') return undefined;
  const before = isPrefix ? '' : '0';
  const padded = rewrite(path.schema, `${before}${fragment}0`) as string;
  return padded.startsWith(before) && padded.endsWith('0') ? padded.slice(before.length, -1) : undefined;
}
