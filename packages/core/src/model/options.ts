import type { $ZodType } from 'zod/v4/core';
import type { TableSettings } from './table-settings.ts';
import type { Upgrade } from './upgrade.ts';

/** An index that the table declares by name, for access patterns that must live in a given place. */
export interface TableIndexOptions {
  /** The partition key attribute, or up to four of them. A local index has none of its own. */
  pk?: string | readonly string[];
  /** The sort key attribute, or up to four of them. */
  sk?: string | readonly string[];
  local?: boolean;
  /** Which attributes the index holds. The default is all of them. */
  project?: 'all' | 'keys' | readonly string[];
}

export interface TableOptions extends TableSettings {
  /** The partition key attribute. The default is `pk`. Given without `sk`, the table has no sort key. */
  pk?: string;
  /** The sort key attribute. The default is `sk`. */
  sk?: string;
  /** The attribute that names each item's entity; `false` tells entities apart by their keys. The default is `_entity`. */
  marker?: string | false;
  /** The attribute that DynamoDB's TTL reads. The default is `_ttl`. */
  ttlAttribute?: string;
  indexes?: Readonly<Record<string, TableIndexOptions>>;
  /** The field that every entity's partition key holds, for `db.tenant(id)`. */
  tenant?: string;
}

/** Writes keys as an existing table has them, without escaping. See docs/existing-tables.md. */
export interface RawKeyFormat {
  /** Changes the case of the whole key. Its text fields are then matched and ordered whatever their case. */
  case?: 'lower' | 'upper';
  /** Pads whole numbers with zeros to a width, by field, which makes them sort. */
  pad?: Readonly<Record<string, number>>;
  /** The number of characters in every value of a text field, which lets it take ranges in the middle of a key. */
  width?: Readonly<Record<string, number>>;
  /** The character that a template's last field may not hold, or `false`. The default is `#`, if the template has one. */
  separator?: string | false;
}

export interface KeyOptions {
  /** A template such as `'CUSTOMER#{customerId}'`. It can be left out where the key attribute is a field. */
  pk?: string;
  /** A template such as `'{placedAt}#{orderId}'`. Items sort as the tuple of its fields does. */
  sk?: string;
  raw?: true | RawKeyFormat;
  /** Spreads each partition over this many. Queries read them all and merge the results in order. */
  shards?: number;
}

type Literal = string | number | boolean;

export interface PatternOptions<Field extends string = string> extends KeyOptions {
  /** Keeps the table's partition key, which allows consistent reads. It must exist when the table is created. */
  local?: boolean;
  /** One of the table's declared indexes. Without it, the compiler picks one. */
  index?: string;
  /** Only items with these values are in the index. A list means any of its values. */
  when?: { readonly [Name in Field]?: Literal | readonly Literal[] };
  /** Which fields the index holds besides its keys. The default is all of them. */
  project?: 'all' | 'keys' | readonly Field[];
}

export interface DerivedField<Item = Record<string, unknown>> {
  schema: $ZodType;
  /** The fields that `value` reads. It is given no others. */
  from: readonly (keyof Item & string)[];
  value(item: Item): unknown;
}

export interface Relation<Field extends string = string> {
  /** The name of the related entity. */
  entity: string;
  /** For each of its key fields, the field of this entity that holds the value. */
  key: Readonly<Record<string, Field>>;
}

/** The item that holds a unique value: its key, and any constant attributes. */
export interface UniqueMarker {
  pk: string;
  sk: string;
  attributes?: Readonly<Record<string, string>>;
}

/** Any zod object schema. Matching on this little keeps a large model cheap to type-check. */
export interface ObjectSchema {
  _zod: { output: unknown; def: { type: string } };
}

type FieldOf<Schema extends ObjectSchema> = Schema extends { shape: infer Shape } ? keyof Shape & string : string;

export interface EntityOptions<Schema extends ObjectSchema = ObjectSchema, Field extends string = FieldOf<Schema>> {
  schema: Schema;
  /** The primary key. It may be left out when the table's key attributes are fields of the schema. */
  key?: KeyOptions;
  /** Further access patterns. Each becomes a method of the entity. */
  indexes?: Readonly<Record<string, PatternOptions<Field | (string & {})>>>;
  /** Each entry is one constraint: a field, or a list of fields that are unique together. */
  unique?: readonly (Field | readonly Field[])[];
  /** Adds a field of this name that counts the item's writes, for optimistic locking. */
  version?: string;
  /** Adds `createdAt` and `updatedAt`, or fields with the names given. `form` stores them as numbers. */
  timestamps?: boolean | { created?: string; updated?: string; form?: 'epochMilliseconds' };
  /** A date field. From that moment the item is absent from reads and writes. */
  ttl?: Field;
  /** Fields that are computed from others on every write. */
  derived?: Readonly<Record<string, DerivedField<Schema['_zod']['output']>>>;
  /** Fields that keep the value that they were created with. */
  readOnly?: readonly Field[];
  /** Fields that reads return only when `select` names them. */
  hidden?: readonly (Field | (string & {}))[];
  /** Fields that are encrypted with the client's `encryptionKeys` before they are sent. */
  encrypted?: readonly Field[];
  /** The attribute that a field is stored under, where it differs from the field's name. */
  storedAs?: { readonly [Name in Field | (string & {})]?: string };
  /** Fields that are stored only inside a raw key, the primary one or a declared index's, and read back out of it. */
  keyOnly?: readonly Field[];
  /** The constant attributes that mark this entity's items, in place of the table's marker. */
  marker?: Readonly<Record<string, string>>;
  /** Keeps unique values in the items that another library keeps them in. It is given one constraint's stored values. */
  uniqueMarker?(values: readonly { attribute: string; text: string }[]): UniqueMarker;
  /** Other entities that reads can load beside this one with `include`. */
  relations?: Readonly<Record<string, Relation<Field>>>;
  /** How stored items of earlier shapes become this one, oldest first. Entries are only ever added. */
  upgrades?: readonly [] | readonly [...Upgrade[], Upgrade<Partial<NoInfer<Schema>['_zod']['output']>>];
}

export interface CollectionOptions {
  /** The access pattern, of this name in every member, that they share. The default is the primary key. */
  index?: string;
}
