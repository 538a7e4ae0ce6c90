import { $ZodAny, type $ZodType, safeEncode } from 'zod/v4/core';
import type { Codec } from '../../codecs/codec.ts';
import { type Item, setOwn } from '../../engine/attribute-value.ts';
import { invalidInput } from '../../errors.ts';
import { definitionOf, unwrap } from '../../model/zod-shape.ts';
import { addNumbers } from '../../values/number.ts';
import type { Entity } from '../entity.ts';
import { type Path, storedAt, valueAt } from '../paths.ts';
import type { Values } from '../plan.ts';
import { toKeyweaveError } from '../service-errors.ts';
import { accepted, recheck } from '../validation.ts';
import type { Change } from './changes.ts';

/**
 * Makes the changes to `values` as DynamoDB would, and checks every rule that they could break.
 * Gives those that had an effect, each with the value that its path now has.
 */
export function applyChanges(entity: Entity, values: Values, changes: readonly Change[], stored: Item = {}): Change[] {
  const containers = new Map<unknown, Path>();
  const applied: Change[] = [];
  const removals: [unknown[], number][] = [];
  for (const change of changes) {
    const { operation, path } = change;
    const container = valueAt(values, path.steps.slice(0, -1)) as Values | undefined;
    const step = path.steps.at(-1) as string;
    const old = valueAt(values, path.steps);
    const takesAway = operation === 'remove' || operation === 'delete';
    if (old === undefined ? takesAway : operation === 'setIfAbsent') continue;
    if (old === null && operation === 'delete') continue;
    if (!container || (old === undefined && Array.isArray(container))) {
      const missing = container ? path : path.parent;
      throw invalidInput(`${entity.name}.${missing?.text} does not exist in the stored item`, {
        entity: entity.name,
        fields: [path.text],
      });
    }
    for (let above = path.parent; above; above = above.parent) containers.set(valueAt(values, above.steps), above);
    const value = newValue(entity, change, old, stored);
    if (value !== undefined) setOwn<unknown>(container, step, value);
    else if (Array.isArray(container)) removals.push([container, Number(step)]);
    else delete container[step];
    applied.push({ operation, path, value });
  }
  // Positions mean what they did before the update, so later elements go first.
  for (const [list, position] of removals.sort((a, b) => b[1] - a[1])) list.splice(position, 1);
  for (const [container, path] of containers) recheck(entity.name, path.checks, container, path);
  if (applied.length > 0) recheck(entity.name, entity.rules, values);
  return applied;
}

function newValue(entity: Entity, { operation, path, value }: Change, old: unknown, stored: Item): unknown {
  if (operation === 'set' || operation === 'setIfAbsent' || operation === 'remove') return value;
  if (operation === 'add' && path.codec.kind === 'number') return sum(entity, path, old, value, stored);
  const before = [...((old ?? []) as Iterable<unknown>)];
  const given = [...(value as Iterable<unknown>)];
  const after =
    operation === 'append'
      ? [...before, ...given]
      : operation === 'prepend'
        ? [...given, ...before]
        : changedSet(entity, path, before, given, operation === 'add');
  recheck(entity.name, path.checks, after, path);
  return after;
}

/** In decimal, as DynamoDB adds, and only once, so that the field and every key made from it agree. */
function sum(entity: Entity, path: Path, old: unknown, delta: unknown, stored: Item): unknown {
  const start =
    storedAt(stored, path.attributes)?.N ?? (old === undefined || old === null ? '0' : path.codec.encode(old).N);
  let total: unknown;
  try {
    total = path.codec.decode({ N: addNumbers(start as string, path.codec.encode(delta).N as string) });
  } catch (error) {
    throw toKeyweaveError(error, entity.name, undefined);
  }
  if (path.schema) accepted(entity.name, checkSum(path.schema, total), path);
  return total;
}

/** Encoding runs a schema's checks on an output value, and no transform forwards. */
function checkSum(schema: $ZodType, total: unknown): ReturnType<typeof safeEncode> {
  const { inner, checks } = unwrap(schema);
  const definition = definitionOf(inner);
  const isOneWay = definition.type === 'pipe' && !('reverseTransform' in definition && definition.reverseTransform);
  if (!isOneWay) return safeEncode(schema, total);
  const result = checkSum(definition.out, total);
  return result.success ? safeEncode(new $ZodAny({ type: 'any', checks }), total) : result;
}

function changedSet(entity: Entity, path: Path, before: unknown[], given: unknown[], adding: boolean): Set<unknown> {
  const identity = (member: unknown): string =>
    JSON.stringify(entity.encodeAt(path, member, path.codec.element as Codec));
  const members = new Map(before.map((member) => [identity(member), member]));
  for (const member of given) {
    if (adding) members.set(identity(member), member);
    else members.delete(identity(member));
  }
  return new Set(members.values());
}
