import type { $ZodType } from 'zod/v4/core';
import { isPlainObject } from '../../codecs/containers.ts';
import { getOwn, type Item } from '../../engine/attribute-value.ts';
import { invalidInput } from '../../errors.ts';
import { valuesEqual } from '../../values/compare.ts';
import { expiredTerm } from '../conditions/condition.ts';
import { pick } from '../derivations.ts';
import type { Entity } from '../entity.ts';
import { Expression } from '../expression.ts';
import type { Values } from '../plan.ts';
import { parse, recheck } from '../validation.ts';
import {
  attributesToPin,
  checkExists,
  checkVersion,
  conditioned,
  heldVersion,
  type Intent,
  type Read,
  refusal,
  unchangedTerms,
  type WritePlan,
} from './intent.ts';
import { deriveField, keptFields, managedFields } from './managed-fields.ts';
import { markerChanges } from './unique.ts';

/** Runs the schema on a whole item. Managed fields are passed over, so that an item as read can be written back. */
export function parseItem(entity: Entity, input: unknown): Values {
  const managed = managedFields(entity);
  const own = managed.length > 0 && isPlainObject(input) ? omit(input, managed) : input;
  return parse(entity.name, entity.schema as $ZodType, own) as Values;
}

function omit(values: Values, fields: readonly string[]): Values {
  return Object.fromEntries(Object.entries(values).filter(([field]) => !fields.includes(field)));
}

/** `create` and `put`: writes a whole item. */
export class PutIntent implements Intent {
  readonly key: Item;
  /** The stored item, where it depends on nothing but the input. */
  readonly #item: Item | undefined;
  readonly #values: Values;

  constructor(
    readonly entity: Entity,
    readonly verb: string,
    values: Values,
    readonly condition: unknown,
    /** Refuses to replace an item. */
    readonly onlyNew: boolean,
    /** The version that the caller read. */
    readonly heldVersion?: unknown,
    /** Hidden fields that the caller did not mention, and may never have seen. They keep their stored values. */
    readonly unseen: readonly string[] = [],
  ) {
    if (heldVersion !== undefined && !Number.isSafeInteger(heldVersion)) {
      throw invalidInput(`${entity.name}.${entity.options.version}: expected a whole number`, { entity: entity.name });
    }
    // A frozen result, from `readonly()`, cannot take the managed fields.
    this.#values = Object.isFrozen(values) ? { ...values } : values;
    this.#item = managedFields(entity).length + unseen.length === 0 ? entity.encode(values) : undefined;
    this.key = this.#item ? pick(this.#item, entity.table.keyAttributes) : entity.key(values);
  }

  check(item: Item | undefined, now: number): void {
    const { entity } = this;
    if (this.onlyNew) {
      const isFree = item === undefined || (entity.plan.owns(item) && entity.isExpired(item, now));
      if (!isFree) throw refusal(this, 'AlreadyExists', 'an item with this key exists', item);
    } else if (this.heldVersion !== undefined) {
      checkExists(this, item, now);
      checkVersion(this, item, this.heldVersion);
    } else if (heldVersion(this) !== undefined) {
      checkExists(this, item, now);
    }
  }

  plan(read: Read | undefined, now: number): WritePlan | undefined {
    const { entity, condition } = this;
    const expression = new Expression();
    if (read) {
      const kept = [...keptFields(entity), ...this.unseen];
      const before = entity.isLive(read.item, now) ? entity.decodeFields(read.item, kept) : undefined;
      const pinned = attributesToPin(entity, read.isReturned ? Object.keys(entity.plan.members) : kept);
      return this.#put(before, now, expression, unchangedTerms(expression, read, pinned), pinned, before === undefined);
    }
    const expires = entity.options.ttl !== undefined;
    if (!this.onlyNew) {
      if (keptFields(entity).length + this.unseen.length > 0 || (expires && condition !== undefined)) return undefined;
      return this.#put(undefined, now, expression, [], [], false);
    }
    const isFree = expression.equals(entity.table.partitionKey, undefined);
    const term = expires ? `(${isFree} OR ${expiredTerm(entity, expression, now)})` : isFree;
    return this.#put(undefined, now, expression, [term], condition === undefined ? 'absent' : [], true);
  }

  #put(
    before: Values | undefined,
    now: number,
    expression: Expression,
    terms: string[],
    assumes: WritePlan['assumes'],
    absent: boolean,
  ): WritePlan {
    const { entity } = this;
    const result = this.#item ? this.#values : this.#complete(before, now);
    if (before) this.#checkReadOnly(before, result);
    const item = this.#item ?? entity.encode(result);
    return {
      kind: 'Put',
      request: conditioned({ TableName: entity.table.name, Item: item }, this, expression, terms, absent),
      idempotent: terms.length === 0,
      assumes,
      markers: entity.unique.length > 0 ? markerChanges(entity, this.key, before, result) : undefined,
      result,
    };
  }

  #complete(before: Values | undefined, now: number): Values {
    const { options, timestamps } = this.entity;
    const values: Values = Object.assign({}, this.#values);
    if (before && this.unseen.length > 0) {
      for (const field of this.unseen) if (Object.hasOwn(before, field)) values[field] = before[field];
      recheck(this.entity.name, this.entity.rules, values);
    }
    if (options.version) values[options.version] = ((before?.[options.version] as number | undefined) ?? 0) + 1;
    if (timestamps.created) values[timestamps.created] = before?.[timestamps.created] ?? new Date(now);
    if (timestamps.updated) values[timestamps.updated] = new Date(now);
    for (const field in options.derived) {
      const value = deriveField(this.entity, field, values);
      if (value !== undefined) values[field] = value;
    }
    return values;
  }

  #checkReadOnly(before: Values, after: Values): void {
    const { entity } = this;
    for (const field of entity.options.readOnly ?? []) {
      const [was, is] = [before, after].map((values) => {
        const value = getOwn(values, field);
        return value === undefined ? undefined : entity.encodeAt(entity.path(field), value);
      });
      if (!valuesEqual(was, is)) {
        throw invalidInput(`${entity.name}.${field} is read-only, and differs from the stored value`, {
          entity: entity.name,
          fields: [field],
        });
      }
    }
  }
}

export function putIntent(entity: Entity, verb: 'create' | 'put', input: unknown, condition: unknown): PutIntent {
  const values = parseItem(entity, input);
  const { version, hidden } = entity.options;
  const held = verb === 'put' && version !== undefined ? (input as Values)[version] : undefined;
  const unseen = hidden?.filter(
    (field) =>
      verb === 'put' &&
      !Object.hasOwn(input as Values, field) &&
      !entity.keyFields.includes(field) &&
      !managedFields(entity).includes(field),
  );
  return new PutIntent(entity, verb, values, condition, verb === 'create', held, unseen);
}
