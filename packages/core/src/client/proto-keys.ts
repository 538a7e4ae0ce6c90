import { type $ZodType, safeParse } from 'zod/v4/core';
import { isPlainObject } from '../codecs/containers.ts';
import { getOwn, setOwn } from '../engine/attribute-value.ts';
import { childrenOf, definitionOf, unwrap } from '../model/zod-shape.ts';

const PROTO = '__proto__';
const MAX_DEPTH = 32;
const openSchemas = new WeakMap<$ZodType, boolean>();

/** Whether a schema has a record in it, or an object that keeps unknown keys. */
function isOpen(root: $ZodType): boolean {
  let open = openSchemas.get(root);
  if (open !== undefined) return open;
  const schemas = new Set([root]);
  for (const schema of schemas) for (const child of childrenOf(schema)) schemas.add(child);
  open = [...schemas].some((schema) => otherValues(schema) !== undefined);
  openSchemas.set(root, open);
  return open;
}

function otherValues(schema: $ZodType): $ZodType | undefined {
  const definition = definitionOf(schema);
  if (definition.type === 'record') return definition.valueType;
  const catchall = definition.type === 'object' ? definition.catchall : undefined;
  return catchall && definitionOf(catchall).type !== 'never' ? catchall : undefined;
}

function holdsProtoKey(value: unknown, depth = 0): boolean {
  if (depth > MAX_DEPTH || !(Array.isArray(value) || isPlainObject(value))) return false;
  return Object.hasOwn(value, PROTO) || Object.values(value).some((part) => holdsProtoKey(part, depth + 1));
}

function partSchema(schema: $ZodType, key: string): $ZodType | undefined {
  const definition = definitionOf(schema);
  if (definition.type === 'array') return definition.element;
  if (definition.type === 'tuple') return definition.items[Number(key)] ?? definition.rest ?? undefined;
  return (definition.type === 'object' ? getOwn(definition.shape, key) : undefined) ?? otherValues(schema);
}

interface Validator {
  parse(schema: $ZodType, input: unknown): unknown;
  recheck(schema: $ZodType, output: unknown): void;
}

/** zod drops the key `__proto__` from records without a word. This gives its output with those entries, validated. */
export function withProtoKeys(schema: $ZodType, input: unknown, output: unknown, validator: Validator): unknown {
  if (typeof output !== 'object' || output === null || !isOpen(schema) || !holdsProtoKey(input)) return output;
  const { inner } = unwrap(schema);
  const definition = definitionOf(inner);
  if (definition.type === 'union') {
    const option = definition.options.find((each) => safeParse(each, input).success);
    return option ? withProtoKeys(option, input, output, validator) : output;
  }
  if (!['object', 'record', 'array', 'tuple'].includes(definition.type)) return output;
  const result = (Array.isArray(output) ? [...output] : { ...output }) as Record<string, unknown>;
  for (const [key, part] of Object.entries(input as object)) {
    const child = partSchema(inner, key);
    if (child && key === PROTO) setOwn(result, key, validator.parse(child, part));
    else if (child && Object.hasOwn(result, key)) result[key] = withProtoKeys(child, part, result[key], validator);
  }
  validator.recheck(schema, result);
  return result;
}
