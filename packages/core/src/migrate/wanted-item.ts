import { safeParse } from 'zod/v4/core';
import { includes } from '../client/derivations.ts';
import type { Entity } from '../client/entity.ts';
import { deriveField } from '../client/writes/managed-fields.ts';
import { markerFields } from '../client/writes/unique.ts';
import { getOwn, type Item } from '../engine/attribute-value.ts';
import { refuseNewerShape, shapeOf } from '../upgrade/shape.ts';
import { rekeyed, storeField } from '../upgrade/upgrader.ts';
import { valuesEqual } from '../values/compare.ts';

/** What may be done to an entity's items, besides giving them their keys. */
export interface Scope {
  /** Upgrades and encryption, after which an older release cannot read the item. */
  readonly reshape: boolean;
  /** Encrypts again under the newest key. */
  readonly rotate: boolean;
  /** Encrypted fields that old items may hold as plain values. */
  readonly unsealed: readonly string[];
  /** Attributes of what the model no longer has. */
  readonly purge: readonly string[];
}

const SHORTEST_SEALED_BYTES = 37;

/** Gives old items the defaults that came after them. A constant is stored too, so that changing it later leaves them be. */
function fillDefaults(entity: Entity, item: Item): void {
  for (const { field } of entity.table.fieldIds.get(entity.name) ?? []) {
    const { schema, fallback } = entity.path(field);
    if (entity.options.derived?.[field] || getOwn(item, entity.attributeOf(field)) !== undefined) continue;
    storeField(entity, item, field, fallback ? fallback() : schema && safeParse(schema, undefined).data);
  }
}

function seal(entity: Entity, item: Item, { rotate, unsealed }: Scope): void {
  const { cipher } = entity;
  for (const [field, attribute] of cipher?.attributes ?? []) {
    const value = getOwn(item, attribute);
    if (!cipher || !value) continue;
    const bytes = Buffer.from(value.B ?? '', 'base64');
    // What looks sealed is never sealed twice: a missing secret must show as a failure.
    const isPlain = unsealed.includes(field) && !(bytes[0] === 1 && bytes.length >= SHORTEST_SEALED_BYTES);
    if (isPlain) item[attribute] = cipher.seal(item, attribute, value);
    else if (rotate && !cipher.keyring?.isCurrent(bytes))
      storeField(entity, item, field, entity.decodeFields(item, [field])[field]);
  }
}

function derive(entity: Entity, item: Item): void {
  for (const [field, { from }] of Object.entries(entity.options.derived ?? {})) {
    const value = deriveField(entity, field, entity.decodeFields(item, from));
    const fresh: Item = {};
    storeField(entity, fresh, field, value);
    const attribute = entity.attributeOf(field);
    if (!valuesEqual(fresh[attribute], getOwn(item, attribute))) storeField(entity, item, field, value);
  }
}

/** The fields that keys and markers are made from. Damage to any other does not hold an item up. */
function keyedFields(entity: Entity): string[] {
  const keyed = entity.dependents.flatMap(({ derivation, gates }) => [
    ...gates,
    ...derivation.parts.flatMap((part) => part.fields),
  ]);
  return [...new Set([...entity.keyFields, ...keyed, ...markerFields(entity)])];
}

function index(entity: Entity, item: Item, fields: readonly string[]): void {
  const values = entity.decodeFields(item, fields);
  for (const field of fields) {
    // A default that a key was made from is stored, so that changing the default later cannot part the two.
    if (entity.path(field).fallback && getOwn(item, entity.attributeOf(field)) === undefined)
      storeField(entity, item, field, values[field]);
  }
  for (const each of entity.dependents) {
    for (const part of each.parts) {
      if (includes(each, values)) item[part.attribute] = entity.build(part, values);
      else delete item[part.attribute];
    }
  }
}

/** Gives a function from a stored item to what it should be. Attributes that the model does not know are kept. */
export function itemPlanner(entity: Entity, scope: Scope): (stored: Item) => Item {
  const fields = keyedFields(entity);
  return (stored) => {
    refuseNewerShape(entity.name, entity.shape, stored);
    const shape = shapeOf(stored);
    if (shape < entity.shape && !scope.reshape) return stored;
    let item = { ...(entity.upgrader?.upgrade(stored) ?? stored) };
    for (const attribute of scope.purge) delete item[attribute];
    if (scope.reshape) seal(entity, item, scope);
    fillDefaults(entity, item);
    derive(entity, item);
    if (entity.upgrader?.mayMove(stored)) item = rekeyed(entity, item);
    index(entity, item, fields);
    return item;
  };
}

export function changedAttributes(stored: Item, wanted: Item): string[] {
  const changed = Object.keys(wanted).filter(
    (name) => wanted[name] !== stored[name] && !valuesEqual(wanted[name], getOwn(stored, name)),
  );
  for (const name in stored) if (!Object.hasOwn(wanted, name)) changed.push(name);
  return changed;
}

/** The attributes that `itemPlanner` reads, which must be unchanged for its answer to hold. */
export function sourceAttributes(entity: Entity): string[] {
  const derivedFrom = Object.values(entity.options.derived ?? {}).flatMap(({ from }) => from);
  const fields = [...keyedFields(entity), ...derivedFrom].filter((field) => !entity.keyFields.includes(field));
  const upgradedFrom = entity.upgrader?.steps.flatMap(({ from }) => Object.keys(from)) ?? [];
  return [...fields.map((field) => entity.attributeOf(field)), ...upgradedFrom];
}
