import { isSet } from 'node:util/types';
import type { $ZodType } from 'zod/v4/core';
import type { Codec } from '../../codecs/codec.ts';
import { isPlainObject } from '../../codecs/containers.ts';
import { invalidInput } from '../../errors.ts';
import { definitionOf, unwrap } from '../../model/zod-shape.ts';
import { valuesEqual } from '../../values/compare.ts';
import type { Entity } from '../entity.ts';
import { childSchema, type Path } from '../paths.ts';
import type { Values } from '../plan.ts';
import { normalise, parse } from '../validation.ts';
import { managedFields } from './managed-fields.ts';

export const OPERATIONS = ['set', 'setIfAbsent', 'add', 'append', 'prepend', 'delete', 'remove'] as const;
export type Operation = (typeof OPERATIONS)[number];
export type Changes = { readonly [Name in Operation]?: unknown } & { readonly if?: unknown };

/** One validated change. For lists `value` is an array, and for sets a Set. */
export interface Change {
  readonly operation: Operation;
  readonly path: Path;
  readonly value?: unknown;
}

function refuse(entity: Entity, path: Path, cause: string): never {
  throw invalidInput(`${entity.name}.${path.text} ${cause}`, { entity: entity.name, fields: [path.text] });
}

/** Validates only the fields given: parsing a partial item would bring defaults back. */
export function parseChanges(entity: Entity, key: Values, changes: Changes, mayCreate: boolean): Change[] {
  const parsed: Change[] = [];
  for (const name in changes) {
    const operation = name as Operation;
    const operands = changes[operation];
    if (operands === undefined || !OPERATIONS.includes(operation)) continue;
    if (operation === 'remove' ? !isListOfText(operands) : !isPlainObject(operands)) {
      throw invalidInput(
        `${entity.name}: "${operation}" takes ${operation === 'remove' ? 'a list of fields' : 'an object of values by field'}`,
      );
    }
    for (const text of operation === 'remove' ? [...new Set(operands as string[])] : Object.keys(operands as Values)) {
      const path = entity.path(text);
      const given = operation === 'remove' ? null : (operands as Values)[text];
      if (given === undefined || (operation === 'set' && repeatsKey(entity, path, key, given))) continue;
      checkWritable(entity, path, mayCreate, operation);
      parsed.push(parseChange(entity, operation, path, given));
    }
  }
  checkNoOverlap(entity, parsed);
  return parsed;
}

function isListOfText(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((each) => typeof each === 'string');
}

function repeatsKey(entity: Entity, path: Path, key: Values, given: unknown): boolean {
  if (!entity.keyFields.includes(path.field)) return false;
  return valuesEqual(entity.encodeAt(path, entity.keyValue(path.field, given)), entity.encodeAt(path, key[path.field]));
}

function checkWritable(entity: Entity, path: Path, mayCreate: boolean, operation: Operation): void {
  const { field } = path;
  if (entity.keyFields.includes(field))
    refuse(entity, path, 'is part of the primary key. Create a new item and delete this one');
  if (entity.options.readOnly?.includes(field) && !(mayCreate && operation === 'setIfAbsent'))
    refuse(entity, path, mayCreate ? 'is read-only. Give a new item its value in setIfAbsent' : 'is read-only');
  if (path.schema) return;
  refuse(
    entity,
    path,
    managedFields(entity).includes(field) ? 'is managed by Keyweave' : 'can only be set with the whole of its parent',
  );
}

function parseChange(entity: Entity, operation: Operation, path: Path, given: unknown): Change {
  const schema = path.schema as $ZodType;
  if (operation === 'set' || operation === 'setIfAbsent') {
    checkRecordKeys(entity, path);
    const value = parse(entity.name, schema, given, path);
    return { operation: value === undefined && operation === 'set' ? 'remove' : operation, path, value };
  }
  if (operation === 'remove')
    return path.optional ? { operation, path } : refuse(entity, path, 'is required, so it cannot be removed');
  checkRecordKeys(entity, path);
  const { kind, element } = path.codec;
  if (operation === 'add' && kind === 'number') {
    const definition = definitionOf(unwrap(schema).inner);
    if (definition.type === 'pipe' && definitionOf(definition.out).type === 'transform') {
      refuse(entity, path, 'has a one-way transform, so a sum cannot be validated. Use z.codec, or set the value');
    }
    entity.encodeAt(path, given ?? undefined);
    return { operation, path, value: given };
  }
  const container = operation === 'append' || operation === 'prepend' ? 'list' : 'set';
  const elementSchema = childSchema(path, 0);
  if (kind !== container || !elementSchema || path.codec.members) refuse(entity, path, `does not take "${operation}"`);
  if (!Array.isArray(given) && !isSet(given)) refuse(entity, path, `needs an array of elements for "${operation}"`);
  const elementPath: Path = {
    ...path,
    codec: element as Codec,
    schema: elementSchema,
    checks: unwrap(elementSchema).checks,
  };
  const elements = [...given].map((each) =>
    operation === 'delete' ? normalise(elementPath, each) : parse(entity.name, elementSchema, each, path),
  );
  return { operation, path, value: container === 'set' ? new Set(elements) : elements };
}

/** A path can bring a record a new key, which its key schema must allow as it stands. */
function checkRecordKeys(entity: Entity, path: Path): void {
  const { parent } = path;
  if (!parent || path.named) return;
  const definition = definitionOf(unwrap(parent.schema as $ZodType).inner);
  const key = path.steps.at(-1);
  if (
    definition.type === 'record' &&
    `${parse(entity.name, definition.keyType, numeric(definition.keyType, key), parent)}` !== key
  ) {
    refuse(entity, path, 'has a key that its schema would rewrite');
  }
}

function numeric(keySchema: $ZodType, key: unknown): unknown {
  return definitionOf(keySchema).type === 'number' ? Number(key) : key;
}

function checkNoOverlap(entity: Entity, changes: readonly Change[]): void {
  for (let later = 1; later < changes.length; later++) {
    const { path } = changes[later] as Change;
    for (let earlier = 0; earlier < later; earlier++) {
      const other = (changes[earlier] as Change).path;
      if (
        other.field === path.field &&
        other.steps.every((step, depth) => depth >= path.steps.length || step === path.steps[depth])
      ) {
        refuse(entity, path, `overlaps ${other.text}: one update can change a value only once`);
      }
    }
  }
}
