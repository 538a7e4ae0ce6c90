import { definitionOf, ownChecks, rewritesValue } from '@keyweave/core/model/zod-shape';
import type { $ZodObject, $ZodType } from 'zod/v4/core';
import { refuse, type Site, within } from '../problem.ts';
import { constantDefault } from './constant-default.ts';
import { inputObjectText, SCALAR_TEXT, typeText } from './type-text.ts';
import { type Field, isRequiredSet, type ScalarKind, type Stored, scalarType, type ValueType } from './value-type.ts';

const MAX_NESTING = 31;
const STORABLE = 'Use strings, numbers, bigints, booleans, dates, Uint8Array, enums, objects, arrays or sets.';

export function isSchema(value: unknown): value is $ZodType {
  return typeof value === 'object' && value !== null && '_zod' in value;
}

function mayBeAbsent(schema: $ZodType): boolean {
  const definition = definitionOf(schema);
  if (definition.type === 'pipe') return mayBeAbsent(definition.out);
  if (definition.type === 'optional') return !hasDefault(definition.innerType);
  if (definition.type === 'default' || definition.type === 'prefault' || definition.type === 'nonoptional')
    return false;
  return 'innerType' in definition && mayBeAbsent(definition.innerType);
}

function hasDefault(schema: $ZodType): boolean {
  const definition = definitionOf(schema);
  if (definition.type === 'default' || definition.type === 'prefault') return true;
  if (definition.type === 'pipe') return hasDefault(definition.in);
  return 'innerType' in definition && hasDefault(definition.innerType);
}

export function describeField(name: string, schema: unknown, site: Site, depth = 0): Field {
  if (!isSchema(schema)) refuse(site, 'this is not a zod 4 schema', "Build it with `import * as z from 'zod'`.");
  const type = describe(schema, site, depth);
  const optional = mayBeAbsent(schema);
  const inputOptional = schema._zod.optin !== undefined;
  if (name === '' || name === '__proto__' || (inputOptional && name in Object.prototype)) {
    refuse(
      site,
      `JavaScript cannot tell whether an object has a field named "${name}"`,
      'Rename the field. `storedAs` can keep the name of its attribute.',
    );
  }
  const fallback = isRequiredSet({ type, optional })
    ? 'new Set()'
    : !optional && hasDefault(schema)
      ? constantDefault(schema)
      : undefined;
  return { name, attribute: name, type, optional, inputOptional, fallback };
}

export function describeFields(schema: $ZodObject, site: Site, depth = 0): Field[] {
  const { shape, catchall } = schema._zod.def;
  if (catchall && definitionOf(catchall).type !== 'never') {
    refuse(
      site,
      'an object that keeps unknown fields cannot be stored',
      'List every field in z.object or z.strictObject.',
    );
  }
  return Object.entries(shape).map(([name, field]) => describeField(name, field, within(site, name), depth));
}

function describe(schema: $ZodType, site: Site, depth: number): ValueType {
  if (depth > MAX_NESTING)
    refuse(
      site,
      `this nests deeper than DynamoDB's ${MAX_NESTING + 1} levels`,
      'Flatten it, or store the parts as items of their own.',
    );
  const type = describeUnchecked(schema, site, depth);
  return ownChecks(schema).some(rewritesValue) && !scalarType(type) ? { ...type, whole: true } : type;
}

function describeUnchecked(schema: $ZodType, site: Site, depth: number): ValueType {
  const definition = definitionOf(schema);
  const scalar = (kind: ScalarKind): ValueType => ({
    kind,
    input: 'coerce' in definition && definition.coerce ? 'unknown' : SCALAR_TEXT[kind],
  });
  switch (definition.type) {
    case 'string':
    case 'template_literal':
      return scalar('text');
    case 'number':
    case 'bigint':
    case 'boolean':
    case 'date':
      return scalar(definition.type);
    case 'custom': {
      const { name } = (schema._zod.bag.Class ?? {}) as { name?: string };
      if (name === 'Uint8Array' || name === 'Buffer') return scalar(name === 'Buffer' ? 'buffer' : 'bytes');
      return refuse(site, `${name ? `an instance of ${name}` : 'a custom schema'} cannot be stored`, STORABLE);
    }
    case 'enum':
    case 'literal':
      return describeEnum([...(schema._zod.values ?? [])], site);
    case 'optional':
    case 'default':
    case 'prefault':
    case 'catch':
    case 'readonly':
    case 'nonoptional':
      return describe(definition.innerType, site, depth);
    case 'nullable': {
      const inner = describe(definition.innerType, site, depth);
      return { ...inner, nullable: true, input: `${inner.input} | null` };
    }
    case 'array': {
      const element = describeElement(definition.element, site, depth);
      return { kind: 'list', element, input: `ReadonlyArray<${element.input}>` };
    }
    case 'set': {
      const element = describeElement(definition.valueType, site, depth);
      if (!scalarType(element) || element.nullable)
        refuse(site, 'a set holds only strings, numbers, dates or binary', 'Use z.array for other elements.');
      return { kind: 'set', element, input: `ReadonlySet<${element.input}>` };
    }
    case 'object': {
      const fields = describeFields(schema as $ZodObject, site, depth + 1);
      return { kind: 'object', fields, input: inputObjectText(fields) };
    }
    case 'pipe': {
      if (definitionOf(definition.out).type === 'transform') {
        refuse(
          site,
          'the type that this transform gives is not known',
          'Follow it with .pipe(z.string()) or the like, or use z.codec.',
        );
      }
      return { ...describe(definition.out, site, depth), input: inputOf(definition.in, site, depth), whole: true };
    }
    default:
      return refuse(site, `z.${definition.type} cannot be stored`, STORABLE);
  }
}

function inputOf(schema: $ZodType, site: Site, depth: number): string {
  const definition = definitionOf(schema);
  if (definition.type === 'transform') return 'unknown';
  return definition.type === 'pipe' ? inputOf(definition.in, site, depth) : describe(schema, site, depth).input;
}

function describeElement(schema: $ZodType, site: Site, depth: number): ValueType {
  if (mayBeAbsent(schema)) refuse(site, 'an element cannot be undefined', 'Use .nullable() for gaps.');
  return describe(schema, site, depth + 1);
}

function describeEnum(all: readonly unknown[], site: Site): ValueType {
  const values = all.filter((value) => value !== null) as (string | number | boolean)[];
  const [type, ...others] = new Set(values.map((value) => typeof value));
  if (others.length > 0 || (type !== 'string' && type !== 'number' && type !== 'boolean')) {
    refuse(site, 'the values must be all strings, all numbers or all booleans', 'Give them one type.');
  }
  const stored: Stored = { kind: 'enum', base: type === 'string' ? 'text' : type, values };
  const described: ValueType = { ...stored, ...(all.includes(null) && { nullable: true }), input: '' };
  return { ...described, input: typeText(described) };
}
