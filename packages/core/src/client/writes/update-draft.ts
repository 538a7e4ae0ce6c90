import { isAbsentWhenEmpty } from '../../codecs/codec.ts';
import type { AttributeValue, Item } from '../../engine/attribute-value.ts';
import type { UpdateAction } from '../../engine/item-operations.ts';
import { excludes, includes } from '../derivations.ts';
import type { Entity } from '../entity.ts';
import { Expression } from '../expression.ts';
import type { Path } from '../paths.ts';
import type { Values } from '../plan.ts';
import { deriveField } from './managed-fields.ts';

/** What an update knows of the item that it leaves. */
export interface Knowledge {
  readonly values: Values;
  has(field: string): boolean;
  /** Whether all of these are known. Saying yes commits the update to their values. */
  rely(fields: readonly string[]): boolean;
}

/** An update expression being put together. */
export class UpdateDraft {
  readonly expression = new Expression();
  /** The top-level fields that it changes. */
  readonly touched: string[] = [];
  #set = '';
  #remove = '';
  #add = '';
  #delete = '';

  constructor(
    readonly entity: Entity,
    readonly key: Item,
  ) {}

  assign(target: string, source: string): void {
    this.#set += `${this.#set ? ', ' : 'SET '}${target} = ${source}`;
  }

  add(target: string, value: AttributeValue): void {
    this.#add += `${this.#add ? ', ' : ' ADD '}${target} ${this.expression.value(value)}`;
  }

  deleteFrom(target: string, value: AttributeValue): void {
    this.#delete += `${this.#delete ? ', ' : ' DELETE '}${target} ${this.expression.value(value)}`;
  }

  /** Stores a value at a place, or removes what is there. */
  store(target: string, value: AttributeValue | undefined): void {
    if (value === undefined) this.#remove += `${this.#remove ? ', ' : ' REMOVE '}${target}`;
    else this.assign(target, this.expression.value(value));
  }

  write(path: Path, value: unknown): void {
    // `follow` writes the key that holds it.
    if (this.entity.options.keyOnly?.includes(path.field)) return;
    const isAbsent =
      value === undefined || (path.named && isAbsentWhenEmpty(path) && (value as Set<unknown>).size === 0);
    this.store(this.expression.path(path.attributes), isAbsent ? undefined : this.encode(path, value));
  }

  encode(path: Path, value: unknown): AttributeValue {
    const { entity } = this;
    const stored = entity.encodeAt(path, value);
    return entity.cipher?.attributes.has(path.field)
      ? entity.cipher.seal(this.key, path.attributes[0] as string, stored)
      : stored;
  }

  /** Rewrites the derived fields and index keys that the touched fields feed. Gives up if that takes more than is known. */
  follow(known: Knowledge): boolean {
    const { entity, expression } = this;
    const { values } = known;
    for (const field in entity.options.derived) {
      const from = entity.options.derived[field]?.from as readonly string[];
      if (!this.touches(from)) continue;
      if (!known.rely(from)) return false;
      const value = deriveField(entity, field, values);
      values[field] = value;
      this.touched.push(field);
      this.write(entity.path(field), value);
    }
    for (const each of entity.dependents) {
      if (!this.touches(each.fields)) continue;
      const isSparse = each.gates.length > 0;
      const leaves = each.gates.some(
        (gate) => known.has(gate) && excludes(each.derivation, gate, values[gate]) && known.rely([gate]),
      );
      if (isSparse && !leaves && !known.rely(each.fields)) return false;
      for (const part of each.parts) {
        if (!isSparse && !this.touches(part.fields)) continue;
        if (!isSparse && !known.rely(part.fields)) return false;
        this.store(
          expression.name(part.attribute),
          !leaves && includes(each, values) ? entity.build(part, values) : undefined,
        );
      }
    }
    return true;
  }

  touches(fields: readonly string[]): boolean {
    for (const field of fields) if (this.touched.includes(field)) return true;
    return false;
  }

  request(): UpdateAction {
    const others = this.#remove + this.#add + this.#delete;
    const text = this.#set ? this.#set + others : others.slice(1);
    const request: UpdateAction = { TableName: this.entity.table.name, Key: this.key };
    if (text) request.UpdateExpression = text;
    return request;
  }
}
