import { type $ZodType, safeParse } from 'zod/v4/core';
import { isAbsentWhenEmpty } from '../../codecs/codec.ts';
import type { Item } from '../../engine/attribute-value.ts';
import { and } from '../conditions/operators.ts';
import type { Entity } from '../entity.ts';
import type { Values } from '../plan.ts';
import { applyChanges } from './apply-changes.ts';
import { type Change, type Changes, parseChanges } from './changes.ts';
import { checkVersion, heldVersion, type Intent, type Read, type WritePlan } from './intent.ts';
import { managedFields } from './managed-fields.ts';
import { PutIntent, parseItem } from './put.ts';
import { UpdateIntent } from './update.ts';

/** An `undefined` means no change, so it must not hide a value that is given elsewhere. */
function defined(values: unknown): Values {
  return Object.fromEntries(Object.entries(values ?? {}).filter(([, value]) => value !== undefined));
}

/** Updates the item if it exists. Otherwise it creates one from the key and the changes, which the schema must accept. */
export class UpsertIntent implements Intent {
  readonly verb = 'upsert';
  readonly key: Item;
  readonly condition: unknown;
  readonly #update: UpdateIntent;
  readonly #input: Values;
  /** The version inside an item as read, whose other fields are about to be written back. */
  readonly #held: unknown;
  #create: PutIntent | undefined;

  constructor(
    readonly entity: Entity,
    /** The key, and any further fields to set. */
    given: Values,
    readonly changes: Changes,
  ) {
    const keyValues = entity.keyValues(given);
    const managed = managedFields(entity);
    const fields = Object.fromEntries(Object.entries(given).filter(([field]) => !managed.includes(field)));
    const set = { ...defined(fields), ...defined(changes.set) };
    const { version } = entity.options;
    this.#held = version === undefined ? undefined : given[version];
    const isCurrent = this.#held === undefined ? undefined : { [version as string]: this.#held };
    this.condition = isCurrent && changes.if !== undefined ? and(changes.if, isCurrent) : (isCurrent ?? changes.if);
    this.#input = { ...(changes.setIfAbsent as Values | undefined), ...set };
    this.#update = new UpdateIntent(
      entity,
      this.verb,
      keyValues,
      parseChanges(entity, keyValues, { ...changes, set }, true),
      this.condition,
    );
    this.key = this.#update.key;
  }

  check(item: Item | undefined, now: number): void {
    const mustExist = (this.#held ?? heldVersion(this)) !== undefined;
    (mustExist || this.entity.isLive(item, now) ? this.#update : this.#creation()).check(item, now);
    checkVersion(this, item as Item, this.#held);
  }

  plan(read: Read | undefined, now: number): WritePlan | undefined {
    if (read && !this.entity.isLive(read.item, now)) return this.#creation().plan(read, now);
    const plan = this.#existing().plan(read, now);
    // A failure may only mean that the item is missing, which a caller's condition must not be blamed for.
    return plan && !read && this.condition !== undefined ? { ...plan, assumes: 'more' } : plan;
  }

  /** A read-only field is set at creation or never. */
  #existing(): UpdateIntent {
    const { entity, keyValues, changes, condition } = this.#update;
    const { readOnly } = entity.options;
    if (!readOnly) return this.#update;
    return new UpdateIntent(
      entity,
      this.verb,
      keyValues,
      changes.filter(({ path }) => !readOnly.includes(path.field)),
      condition,
    );
  }

  #creation(): PutIntent {
    this.#create ??= new PutIntent(this.entity, this.verb, this.#initialValues(), this.condition, true);
    return this.#create;
  }

  #initialValues(): Values {
    const { entity } = this;
    const input: Values = {};
    for (const field of entity.keyFields) input[field] = this.#input[field];
    const later: Change[] = [];
    for (const change of this.#update.changes) {
      const { operation, path, value } = change;
      if (path.parent) later.push(change);
      else if (operation === 'set' || operation === 'setIfAbsent') input[path.field] = this.#input[path.field];
      else if (operation === 'remove') continue;
      else if (safeParse(path.schema as $ZodType, undefined).success) later.push(change);
      else if (operation !== 'delete') input[path.field] = this.#operand(change, value);
      else if (isAbsentWhenEmpty(path)) input[path.field] = new Set();
    }
    const values = parseItem(entity, input);
    if (later.length === 0) return values;
    // Defaults can be shared or frozen, so changes are made to a copy.
    const copy = { ...values };
    for (const { path } of later) {
      const { codec } = entity.path(path.field);
      if (values[path.field] !== undefined) copy[path.field] = codec.decode(codec.encode(values[path.field]));
    }
    applyChanges(entity, copy, later);
    return copy;
  }

  /** The operand as the caller gave it, as the schema is about to parse it. */
  #operand({ operation, path }: Change, parsed: unknown): unknown {
    const given = (this.changes[operation] as Values)[path.field];
    if (path.codec.kind === 'number') return parsed;
    return path.codec.kind === 'set' ? new Set(given as Iterable<unknown>) : [...(given as Iterable<unknown>)];
  }
}
