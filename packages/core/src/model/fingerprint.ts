import { createHash } from 'node:crypto';
import type { $ZodType } from 'zod/v4/core';
import type { TableModel } from './define-table.ts';
import { storedFormIn } from './stored-form.ts';
import { definitionOf, ownChecks, wrappedBy } from './zod-shape.ts';

/** A schema that a function builds anew at each level never repeats, so identity alone cannot end the walk. */
const MAX_NESTING = 100;

/** The structure that a generated client depends on. Checks and defaults are left out: writes take those from zod. */
function outline(schema: $ZodType, parents: $ZodType[]): unknown {
  if (parents.includes(schema) || parents.length > MAX_NESTING) return 'recursion';
  // This runs once, before V8 has compiled it, and delays every start. So the usual schema, with no checks, costs little.
  const form = schema._zod.def.checks && storedFormIn(ownChecks(schema));
  parents.push(schema);
  const plain = structure(schema, parents);
  const whole = form === undefined ? plain : [plain, isSchema(form) ? outline(form, parents) : form];
  parents.pop();
  return whole;
}

function structure(schema: $ZodType, parents: $ZodType[]): unknown {
  const definition = definitionOf(schema);
  const inside = (child: $ZodType | null | undefined): unknown => child && outline(child, parents);
  switch (definition.type) {
    case 'object':
      return [Object.keys(definition.shape), Object.values(definition.shape).map(inside), inside(definition.catchall)];
    case 'array':
      return ['array', inside(definition.element)];
    case 'set':
      return ['set', inside(definition.valueType)];
    case 'record':
      return [
        'record',
        inside(definition.keyType),
        inside(definition.valueType),
        definition.mode,
        'partial' in definition,
      ];
    case 'map':
      return [definition.type, inside(definition.keyType), inside(definition.valueType)];
    case 'tuple':
      return ['tuple', definition.items.map(inside), inside(definition.rest)];
    case 'union':
      return ['union', definition.options.map(inside)];
    case 'intersection':
      return ['intersection', inside(definition.left), inside(definition.right)];
    case 'pipe':
      return ['pipe', inside(definition.in), inside(definition.out)];
    case 'lazy':
      return inside(wrappedBy(schema));
    case 'enum':
    case 'literal':
      return [...(schema._zod.values ?? [])].map(String);
    default:
      return 'innerType' in definition ? [definition.type, inside(definition.innerType)] : definition.type;
  }
}

function isSchema(value: unknown): value is $ZodType {
  return typeof value === 'object' && value !== null && '_zod' in value;
}

/** Sorted, so that the order of imports and declarations changes nothing. */
export function byName<Named extends { name: string }>(all: readonly Named[]): Named[] {
  return all.toSorted((a, b) => (a.name < b.name ? -1 : 1));
}

/** Changes whenever the table's model changes in a way that needs a new client. */
export function fingerprint(table: TableModel): string {
  const entities = byName(table.entities);
  const declarations = [
    table.name,
    table.options,
    entities.map(({ name, options }) => [name, { ...options, schema: undefined }]),
    byName(table.collections).map(({ name, members, options }) => [
      name,
      members.map((member) => member.name),
      options,
    ]),
  ];
  const text = JSON.stringify(declarations, function (this: Record<string, unknown>, name, value) {
    const original = this[name];
    return isSchema(original) ? outline(original, []) : value;
  });
  // These are most of the text, and need no replacer.
  const schemas = JSON.stringify(entities.map(({ options }) => outline(options.schema as $ZodType, [])));
  return createHash('sha256').update(text).update(schemas).digest('hex').slice(0, 16);
}
