import { isRegExp } from 'node:util/types';
import type { $ZodCheck, $ZodType } from 'zod/v4/core';
import { remembered } from '../remembered.ts';
import { constantDefault } from '../schema/constant-default.ts';
import { descriptionOf, isSchema } from '../schema/presence.ts';

/** A schema that contains itself ends here. */
const MAX_DEPTH = 40;
/** zod makes the first two anew for each check, and they only word or skip its message. */
const UNSIGNED = ['error', 'when', 'defaultValue'];

let identities = 0;
/** Nothing can be known of a function but that it is the same one. */
const identityOf = remembered(() => `#${++identities}`);

class TooDeep extends Error {}

function zodSignature(part: $ZodType | $ZodCheck, depth: number): string {
  const definition = part._zod.def as unknown as Record<string, unknown>;
  // Its function is kept outside its definition.
  if (definition.check === 'custom') return identityOf(part);
  let text = 'zod(';
  for (const name of Object.keys(definition))
    if (!UNSIGNED.includes(name)) text += `${name}:${signature(definition[name], depth)},`;
  if ('defaultValue' in definition) text += JSON.stringify(constantDefault(part as $ZodType));
  return `${text})${(isSchema(part) && JSON.stringify(descriptionOf(part))) || ''}`;
}

function signature(value: unknown, depth: number): string {
  if (typeof value === 'string') return JSON.stringify(value);
  if (typeof value === 'function') return identityOf(value);
  if (typeof value === 'symbol') return identityOf({});
  if (typeof value !== 'object' || value === null) return `${typeof value} ${Object.is(value, -0) ? '-0' : value}`;
  if (depth === MAX_DEPTH) throw new TooDeep();
  if ('_zod' in value) return zodSignature(value as $ZodType, depth + 1);
  if (isRegExp(value)) return String(value);
  const isList = Array.isArray(value);
  if (!isList && value.constructor?.name !== 'Object') return identityOf(value);
  let text = isList ? '[' : '{';
  for (const name of Object.keys(value))
    text += `${name.length}:${name}${signature((value as Record<string, unknown>)[name], depth + 1)},`;
  return `${text}}`;
}

/** Equal for two declarations only if the compiler could not tell them apart. */
export function declarationSignature(declaration: unknown): string {
  try {
    return signature(declaration, 0);
  } catch (error) {
    if (error instanceof TooDeep) return identityOf({});
    throw error;
  }
}
