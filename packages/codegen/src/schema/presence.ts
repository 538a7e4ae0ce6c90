import { definitionOf, wrappedBy } from '@keyweave/core/model/zod-shape';
import { type $ZodType, globalRegistry } from 'zod/v4/core';

export function isSchema(value: unknown): value is $ZodType {
  return typeof value === 'object' && value !== null && '_zod' in value;
}

/** Whether a schema can give `undefined`. Of a transform, only its TypeScript type can tell. */
export function mayBeAbsent(schema: $ZodType, transformMay: () => boolean): boolean {
  const definition = definitionOf(schema);
  const inside = (child: $ZodType): boolean => mayBeAbsent(child, transformMay);
  switch (definition.type) {
    case 'pipe':
      return inside(definition.out);
    case 'transform':
      return transformMay();
    case 'optional':
      return !hasDefault(definition.innerType);
    case 'default':
    case 'prefault':
    case 'nonoptional':
      return false;
    case 'union':
      return definition.options.some(inside);
    case 'intersection':
      return inside(definition.left) && inside(definition.right);
    case 'literal':
      return definition.values.includes(undefined);
    case 'undefined':
    case 'void':
    case 'any':
    case 'unknown':
      return true;
    default: {
      const wrapped = wrappedBy(schema);
      return wrapped !== undefined && inside(wrapped);
    }
  }
}

export function hasDefault(schema: $ZodType): boolean {
  const definition = definitionOf(schema);
  if (definition.type === 'default' || definition.type === 'prefault') return true;
  const inner = definition.type === 'pipe' ? definition.in : wrappedBy(schema);
  return inner !== undefined && hasDefault(inner);
}

/** What `.describe()` or `.meta()` says of a schema, or of the one that it wraps. */
export function descriptionOf(schema: $ZodType): string | undefined {
  const wrapped = wrappedBy(schema);
  return globalRegistry.get(schema)?.description ?? (wrapped && descriptionOf(wrapped));
}

/** `z.json()`, which is a recursive union to zod. */
export function isJson(schema: $ZodType): boolean {
  const inner = wrappedBy(schema);
  const definition = inner && definitionOf(inner);
  if (definition?.type !== 'union') return false;
  const kinds = definition.options.map(definitionOf).map((option) => {
    const element = option.type === 'array' ? option.element : option.type === 'record' ? option.valueType : undefined;
    return element && wrappedBy(element) !== inner ? 'other' : option.type;
  });
  return kinds.join() === 'string,number,boolean,null,array,record';
}
