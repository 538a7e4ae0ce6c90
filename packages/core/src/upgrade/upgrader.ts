import { pick, withShards } from '../client/derivations.ts';
import { FieldCipher, type Keyring } from '../client/encryption.ts';
import type { Entity } from '../client/entity.ts';
import type { UpgradePlan, Values } from '../client/plan.ts';
import { deriveField } from '../client/writes/managed-fields.ts';
import { isAbsentWhenEmpty, Mismatch } from '../codecs/codec.ts';
import { type AttributeValue, getOwn, type Item, setOwn } from '../engine/attribute-value.ts';
import { KeyweaveError } from '../errors.ts';
import type { Upgrade } from '../model/upgrade.ts';
import { SHAPE_ATTRIBUTE, shapeOf } from './shape.ts';

/** Where a request's key came from. */
export interface Origin {
  readonly entity: Entity;
  readonly values: Values;
}

/** By the key's partition value, which passes unchanged from `Entity.key` into a request. Keys cannot be parsed back. */
export const origins = new WeakMap<AttributeValue, Origin>();

/** Sets one field of an item that is being put together. */
export function storeField(entity: Entity, item: Item, field: string, value: unknown): void {
  const path = entity.path(field);
  const attribute = entity.attributeOf(field);
  if (value === undefined || (isAbsentWhenEmpty(path) && (value as Set<unknown>).size === 0)) {
    delete item[attribute];
    return;
  }
  const stored = entity.encodeAt(path, value);
  setOwn(item, attribute, entity.cipher?.attributes.has(field) ? entity.cipher.seal(item, attribute, stored) : stored);
}

/** Gives an item the primary key that its fields call for. Encrypted fields are tied to the key, so they follow. */
export function rekeyed(entity: Entity, item: Item): Item {
  const moved = entity.key(entity.decodeFields(item, entity.keyFields), entity.cipher?.openItem(item) ?? { ...item });
  entity.cipher?.sealItem(moved);
  return moved;
}

/** Runs an entity's upgrades on stored items, in memory. */
export class Upgrader {
  readonly latest: number;

  constructor(
    readonly entity: Entity,
    readonly steps: readonly UpgradePlan[],
    readonly keyring: Keyring | undefined,
  ) {
    this.latest = steps.length;
  }

  noteOrigin(key: Item, values: Values): void {
    const { entity } = this;
    origins.set(key[entity.table.partitionKey] as AttributeValue, { entity, values });
  }

  /** The steps that some items may not have been through. */
  pending(): UpgradePlan[] {
    return this.steps.filter(({ id }) => !this.entity.table.ready.has(id));
  }

  /** Whether a stored item has yet to go through a change of key. */
  mayMove(stored: Item): boolean {
    return this.steps.slice(shapeOf(stored)).some(({ formerKey }) => formerKey);
  }

  /** Where an item with these key fields may still be, oldest first. Gives nothing if they do not say. */
  formerKeys(values: Values): Item[] | undefined {
    const keys: Item[] = [];
    for (const { formerKey, unreachable } of this.pending()) {
      if (unreachable) return undefined;
      if (!formerKey) continue;
      const { parts } = withShards(formerKey, formerKey);
      keys.push(Object.fromEntries(parts.map((part) => [part.attribute, this.entity.build(part, values)])));
    }
    return keys;
  }

  /** The item with today's fields. Its primary and index keys stay as stored. */
  upgrade(stored: Item): Item {
    const first = shapeOf(stored);
    if (first >= this.latest) return stored;
    const { entity } = this;
    const item: Item = { ...stored, [SHAPE_ATTRIBUTE]: { N: `${this.latest}` } };
    const results = new Map<string, unknown>();
    let position = first;
    try {
      for (; position < this.latest; position++) this.#run(position, stored, results);
      position--;
      const steps = this.steps.slice(first);
      for (const { drops } of steps) for (const attribute of drops) delete item[attribute];
      for (const [field, value] of results)
        if (Object.hasOwn(entity.plan.members, field)) storeField(entity, item, field, value);
      for (const [field, { from }] of Object.entries(entity.options.derived ?? {})) {
        if (steps.some(({ changes }) => changes.includes(field)))
          storeField(entity, item, field, deriveField(entity, field, entity.decodeFields(item, from)));
      }
      // A result that the entity could not read back must never replace what was stored.
      entity.decodeFields(
        item,
        [...results.keys()].filter((field) => Object.hasOwn(entity.plan.members, field)),
      );
    } catch (error) {
      throw this.#failure(position, stored, error);
    }
    return item;
  }

  #run(position: number, stored: Item, results: Map<string, unknown>): void {
    const { name, options, table } = this.entity;
    const { set = {}, encrypted = [] } = (options.upgrades as readonly Upgrade[])[position] as Upgrade;
    const sealed = new Map(encrypted.filter((field) => !results.has(field)).map((field) => [field, field]));
    const item =
      sealed.size > 0 ? new FieldCipher(name, sealed, table.keyAttributes, this.keyring).openItem(stored) : stored;
    const old: Values = {};
    for (const [field, { codec, optional, fallback }] of Object.entries((this.steps[position] as UpgradePlan).from)) {
      const attribute = getOwn(item, field);
      if (results.has(field)) old[field] = results.get(field);
      else if (attribute === undefined && fallback) old[field] = fallback();
      else if (attribute !== undefined || !optional) old[field] = codec.decode(attribute);
    }
    for (const [field, compute] of Object.entries(set as Record<string, (old: Values) => unknown>))
      results.set(field, compute(old));
  }

  #failure(position: number, stored: Item, error: unknown): KeyweaveError {
    if (error instanceof KeyweaveError && (error.code === 'InvalidConfig' || error.code === 'DecryptionFailed'))
      return error;
    const { name, table } = this.entity;
    // What a user's function throws may quote stored values, so it stays in `cause`.
    const cause =
      error instanceof Mismatch
        ? `the item does not fit \`from\` (${error.message})`
        : error instanceof KeyweaveError
          ? error.message
          : 'its function threw';
    return new KeyweaveError('CorruptItem', `${name}, upgrade ${position + 1}: ${cause}`, {
      entity: name,
      key: pick(stored, table.keyAttributes),
      cause: error,
    });
  }
}
