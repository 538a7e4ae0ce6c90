import type { $ZodCheck, $ZodObject } from 'zod/v4/core';
import { Mismatch } from '../codecs/codec.ts';
import { type FieldEncoder, fieldEncoder } from '../codecs/containers.ts';
import { type AttributeValue, getOwn, type Item } from '../engine/attribute-value.ts';
import { invalidInput, KeyweaveError } from '../errors.ts';
import { withKeyOnly } from '../keys/key-only.ts';
import { isReserved, RESERVED_PREFIX } from '../keys/reserved.ts';
import { type EntityModel, type TimestampFields, timestampFields, uniqueConstraints } from '../model/define-table.ts';
import type { EntityOptions } from '../model/options.ts';
import { ownChecks } from '../model/zod-shape.ts';
import { refuseNewerShape, SHAPE_ATTRIBUTE } from '../upgrade/shape.ts';
import type { Upgrader } from '../upgrade/upgrader.ts';
import { type Dependent, dependent, includes, pick, withShards } from './derivations.ts';
import type { FieldCipher } from './encryption.ts';
import { childPath, fieldPath, type Path, splitPath } from './paths.ts';
import type { EntityPlan, KeyPart, Values } from './plan.ts';
import type { Table } from './table.ts';
import { parse } from './validation.ts';
import { deriveField } from './writes/managed-fields.ts';

/** An entity's generated plan joined with its model: conversions between values and stored items. It does no I/O. */
export class Entity {
  readonly name: string;
  readonly options: EntityOptions;
  readonly schema: $ZodObject;
  /** Refinements across fields. */
  readonly rules: readonly $ZodCheck<unknown>[];
  readonly keyFields: readonly string[];
  readonly dependents: readonly Dependent[];
  readonly timestamps: TimestampFields;
  readonly unique: readonly (readonly string[])[];
  /** How many upgrades it has. */
  readonly shape: number;
  /** Set by `withUpgrades`, if it has any. */
  upgrader: Upgrader | undefined;
  readonly #keyParts: readonly KeyPart[];
  readonly #encodeFields: FieldEncoder;
  readonly #fields = new Map<string, Path>();

  constructor(
    readonly table: Table,
    readonly plan: EntityPlan,
    model: EntityModel,
    readonly cipher: FieldCipher | undefined,
  ) {
    this.name = plan.name;
    this.options = model.options;
    this.schema = model.schema as $ZodObject;
    this.rules = ownChecks(this.schema);
    this.keyFields = [...new Set(plan.key.parts.flatMap((part) => part.fields))];
    this.#keyParts = withShards(plan.key, plan.key).parts;
    this.#encodeFields = fieldEncoder(plan.members, model.options.keyOnly);
    const patterns = Object.values(plan.patterns).map((pattern) => withShards(pattern, plan.key));
    this.dependents = [...patterns, ...(plan.expiry ? [plan.expiry] : [])].map(dependent);
    this.timestamps = timestampFields(model.options);
    this.shape = plan.upgrades?.length ?? 0;
    this.unique = uniqueConstraints(model.options);
  }

  /** Resolves a field, or a nested path such as `address.city`. */
  path(text: string): Path {
    const field = this.#field(text);
    if (field) return field;
    const [first, ...rest] = splitPath(text) ?? [];
    let path = typeof first === 'string' ? this.#field(first) : undefined;
    for (const step of rest) path &&= childPath(path, step);
    if (!path)
      throw invalidInput(`${this.name} has no field ${JSON.stringify(text.slice(0, 100))}`, { entity: this.name });
    return path;
  }

  #field(name: string): Path | undefined {
    let path = this.#fields.get(name);
    if (path) return path;
    const member = getOwn(this.plan.members, name);
    if (!member) return undefined;
    path = fieldPath(name, member, getOwn(this.schema._zod.def.shape, name));
    this.#fields.set(name, path);
    return path;
  }

  /** The attribute that holds a field. For a `keyOnly` field, that is its key. */
  attributeOf(field: string): string {
    const { keyOnly } = this.plan;
    return (keyOnly && getOwn(keyOnly, field)?.key) ?? (this.path(field).attributes[0] as string);
  }

  /** One field of a key argument, validated and normalised as it was when the item was written. */
  keyValue(field: string, given: unknown): unknown {
    if (given === undefined || given === null) {
      throw invalidInput(`${this.name}: the key field ${field} is ${given}`, { entity: this.name, fields: [field] });
    }
    const path = this.path(field);
    if (path.schema) return parse(this.name, path.schema, given, path);
    this.encodeAt(path, given);
    return given;
  }

  /** The primary key's fields out of an argument, which may be a whole item. */
  keyValues(key: unknown): Values {
    if (typeof key !== 'object' || key === null) {
      throw invalidInput(`${this.name}: a key is an object with ${this.keyFields.join(' and ')}`, {
        entity: this.name,
      });
    }
    const values: Values = {};
    for (const field of this.keyFields) values[field] = this.keyValue(field, (key as Values)[field]);
    return values;
  }

  /** The stored primary key for these values, added to `item`. */
  key(values: Values, item: Item = {}): Item {
    for (const part of this.#keyParts) item[part.attribute] = this.build(part, values);
    if (isReserved(item[this.table.partitionKey] as AttributeValue)) {
      throw invalidInput(`${this.name}: this partition key is reserved (${RESERVED_PREFIX})`, { entity: this.name });
    }
    this.upgrader?.noteOrigin(item, values);
    return item;
  }

  build(part: KeyPart, values: Values): AttributeValue {
    try {
      return part.build(values);
    } catch (error) {
      throw this.unstorable(error, part.fields);
    }
  }

  encodeAt(path: Path, value: unknown, codec = path.codec): AttributeValue {
    try {
      return codec.encode(value);
    } catch (error) {
      throw this.unstorable(error, [path.text]);
    }
  }

  unstorable(error: unknown, fields: readonly string[]): unknown {
    if (!(error instanceof Mismatch)) return error;
    return invalidInput(`${this.name}.${fields.join(', ')}: ${error.message}`, { entity: this.name, fields });
  }

  /** The whole stored item for validated values: fields, marker, and every key. */
  encode(values: Values): Item {
    let item: Item;
    try {
      item = this.#encodeFields(values, Object.assign({}, this.plan.marker));
    } catch (error) {
      for (const field in this.plan.members) {
        if (getOwn(values, field) !== undefined) this.encodeAt(this.path(field), values[field]);
      }
      throw this.unstorable(error, Object.keys(this.plan.members));
    }
    this.key(values, item);
    for (const each of this.dependents) {
      if (includes(each, values)) for (const part of each.parts) item[part.attribute] = this.build(part, values);
    }
    if (this.shape > 0) item[SHAPE_ATTRIBUTE] = { N: `${this.shape}` };
    this.cipher?.sealItem(item);
    return item;
  }

  /** Every field of a stored item, hidden ones too. */
  decode(found: Item): Values {
    const stored = this.upgrader ? this.upgrader.upgrade(found) : found;
    const item = this.#readable(stored);
    try {
      return this.plan.decode(item);
    } catch (error) {
      const underived = Object.keys(this.options.derived ?? {}).filter((field) => !(this.attributeOf(field) in item));
      const fields = Object.keys(this.plan.members).filter((field) => !underived.includes(field));
      const values = this.decodeFields(stored, fields);
      if (underived.length === 0) throw error;
      // The item was stored before the model derived these.
      for (const field of underived) {
        const value = deriveField(this, field, values);
        if (value !== undefined) values[field] = value;
      }
      return values;
    }
  }

  /** Only some fields, so that the others may be missing or damaged. */
  decodeFields(stored: Item, fields: readonly string[]): Values {
    const item = this.#readable(stored, fields);
    const values: Values = {};
    for (const field of fields) {
      const { attributes, codec, optional, fallback } = this.path(field);
      const attribute = getOwn(item, attributes[0] as string);
      try {
        if (attribute === undefined && fallback) values[field] = fallback();
        else if (attribute !== undefined || !optional) values[field] = codec.decode(attribute);
      } catch (error) {
        if (!(error instanceof Mismatch)) throw error;
        const found = attribute === undefined ? 'the attribute is missing' : 'the stored value does not fit';
        throw new KeyweaveError('CorruptItem', `${this.name}.${field}: ${error.message}, but ${found}`, {
          entity: this.name,
          fields: [field],
          key: pick(stored, this.table.keyAttributes),
        });
      }
    }
    return values;
  }

  #readable(stored: Item, fields?: readonly string[]): Item {
    refuseNewerShape(this.name, this.shape, stored);
    const item = this.plan.keyOnly ? withKeyOnly(stored, this.plan.keyOnly, this.plan.members) : stored;
    return this.cipher ? this.cipher.openItem(item, fields) : item;
  }

  /** What callers see of an item. It takes hidden fields out of `values`. */
  visible(values: Values): Values {
    if (this.options.hidden) for (const field of this.options.hidden) delete values[field];
    return values;
  }

  isExpired(item: Item, now: number): boolean {
    const { ttl } = this.options;
    if (ttl === undefined) return false;
    const expiry = this.decodeFields(item, [ttl])[ttl] as Date | null | undefined;
    return !!expiry && expiry.getTime() <= now;
  }

  /** Whether a stored item is one of this entity's, and has not expired. */
  isLive(item: Item | undefined, now: number): item is Item {
    return item !== undefined && this.plan.owns(item) && !this.isExpired(item, now);
  }
}
