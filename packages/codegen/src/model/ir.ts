import type { ScalarType } from '@keyweave/core/engine/attribute-value';
import type { RawField } from '@keyweave/core/keys/raw';
import type { EntityOptions, TableOptions } from '@keyweave/core/model/options';
import type { Site } from '../problem.ts';
import type { Field } from '../schema/value-type.ts';
import type { UpgradeIr } from './read-upgrades.ts';

// The intermediate form: a model read and checked, with nothing of zod left in it.

/** A field inside a key. */
export interface KeyField {
  readonly field: Field;
  /** The name of its encoding in core's keys folder, or how it is written in a raw key. */
  readonly encoding: string | RawField;
  /** Keys sort as this field's values do. */
  readonly ordered: boolean;
  /** Whether a text field's schema allows a value, which can show that two keys never collide. */
  readonly accepts?: ((text: string) => boolean) | undefined;
}

/** What one key attribute holds. `literals` stand around `fields`. */
export interface KeyTemplate {
  readonly literals: readonly string[];
  readonly fields: readonly KeyField[];
  readonly type: ScalarType;
  /** The attribute is this template's one field, as it is stored. */
  readonly plain?: true;
  /** The item has the attribute anyway: it is a field, or part of another key. */
  readonly borrowed?: true;
  /** Only the start of the key is described. */
  readonly open?: true;
}

export interface PatternIr {
  readonly entity: string;
  /** Absent for the primary key. */
  readonly name: string | undefined;
  readonly site: Site;
  readonly partition: readonly KeyTemplate[];
  readonly sort: readonly KeyTemplate[];
  readonly local: boolean;
  readonly declaredIndex: string | undefined;
  readonly shards: number | undefined;
  /** Optional fields without which an item is not in the index. */
  readonly needs: readonly string[];
  readonly when: Readonly<Record<string, readonly (string | number | boolean)[]>>;
  /** What the index holds, where that is not everything. */
  readonly projection: { readonly fields: readonly string[]; readonly attributes: readonly string[] } | undefined;
  readonly doc?: string | undefined;
}

export interface EntityIr {
  readonly name: string;
  readonly site: Site;
  readonly options: EntityOptions;
  /** The schema's fields, then the managed ones. */
  readonly fields: readonly Field[];
  readonly managed: readonly string[];
  readonly marker: Readonly<Record<string, string>>;
  readonly key: PatternIr;
  readonly patterns: readonly PatternIr[];
  readonly upgrades: readonly UpgradeIr[];
  readonly doc?: string | undefined;
}

export interface CollectionIr {
  readonly name: string;
  readonly members: readonly EntityIr[];
  /** Each member's pattern. */
  readonly patterns: readonly PatternIr[];
  /** What their keys have in common. */
  readonly common: PatternIr;
  readonly doc?: string | undefined;
}

/** A table's key, or one of its physical indexes. */
export interface IndexIr {
  readonly name: string | undefined;
  readonly local: boolean;
  readonly partition: readonly string[];
  readonly sort: readonly string[];
  /** The attributes that it holds besides keys. Absent for all. */
  readonly projection: readonly string[] | undefined;
}

/** A table before its entities are read. */
export interface TableFrame {
  readonly name: string;
  readonly site: Site;
  readonly options: TableOptions;
  readonly key: IndexIr;
  readonly declaredIndexes: readonly IndexIr[];
  readonly ttlAttribute: string;
}

export interface TableIr extends TableFrame {
  /** How generated code reaches it from the model's module: an export, and perhaps its `table`. */
  readonly exportPath: readonly string[];
  readonly fingerprint: string;
  readonly entities: readonly EntityIr[];
  readonly collections: readonly CollectionIr[];
}

export function templatesOf({ partition, sort }: PatternIr): KeyTemplate[] {
  return [...partition, ...sort];
}

export function fieldsOf(templates: readonly KeyTemplate[]): Field[] {
  return [...new Set(templates.flatMap((template) => template.fields.map(({ field }) => field)))];
}

export function attributesOf({ partition, sort }: IndexIr): string[] {
  return [...partition, ...sort];
}

/** As users write it: `ORDER#{orderId}`. */
export function templateSource({ literals, fields }: KeyTemplate): string {
  return literals
    .map((literal, position) => literal + (fields[position] ? `{${fields[position].field.name}}` : ''))
    .join('');
}

/** Equal for two templates that write the same keys. */
export function templateIdentity(template: KeyTemplate): string {
  const encodings = template.fields.map(({ field, encoding }) => (template.plain ? field.attribute : encoding));
  return JSON.stringify([templateSource(template), template.type, encodings]);
}
