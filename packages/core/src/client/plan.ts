import type { Members } from '../codecs/codec.ts';
import type { Shape } from '../codecs/containers.ts';
import type { AttributeValue, Item } from '../engine/attribute-value.ts';
import type { CreateTableInput } from '../engine/table-operations.ts';
import type { KeyEncoding } from '../keys/encodings.ts';
import type { KeyOnlyField } from '../keys/key-only.ts';
import type { TableModel } from '../model/define-table.ts';
import type { FieldCipher } from './encryption.ts';

// What `keyweave generate` emits, and the client runs.

export type Values = Record<string, unknown>;

/** A sort key's template, in pieces, for building ranges. `literals` has one entry more than the key has fields. */
export interface SortTemplate {
  readonly literals: readonly string[];
  readonly encodings: readonly KeyEncoding[];
  /** Fields whose stored form does not sort as their values do, so that no range can be taken on them. */
  readonly unordered?: readonly string[];
  /** Only the start of the key is known, as in a collection whose members go on differently. */
  readonly open?: true;
}

export interface KeyPart {
  readonly attribute: string;
  readonly fields: readonly string[];
  build(values: Values): AttributeValue;
  /** The attribute is a field or a table key, which the item holds anyway. */
  readonly borrowed?: true;
  /** Absent where the key is one field's stored value. */
  readonly template?: SortTemplate;
}

/** Attributes that are computed from an item's fields, and so must follow them. */
export interface Derivation {
  /** Names it in the table's layout record once old items have the attributes. Absent if they need nothing. */
  readonly id?: string;
  readonly parts: readonly KeyPart[];
  /** The attributes exist only while these fields are present... */
  readonly needs?: readonly string[];
  /** ...and these have one of the values listed. */
  readonly when?: Readonly<Record<string, readonly unknown[]>>;
}

export interface Pattern extends Derivation {
  /** The physical index. Absent for the primary key. */
  readonly index?: string;
  readonly local?: true;
  /** How many of `parts` make the partition key. The rest make the sort key. */
  readonly partitionParts: number;
  /** The partition key ends in `#` and a shard number below this. */
  readonly shards?: number;
  /** The fields that the index holds, where that is not all of them. */
  readonly projected?: readonly string[];
  /** Other entities can have keys inside this pattern's ranges. */
  readonly shared?: true;
}

/** One of an entity's upgrades. Its functions stay in the model. */
export interface UpgradePlan {
  /** Names it in the table's layout record. */
  readonly id: string;
  /** The old attributes that it reads. */
  readonly from: Members;
  /** The fields that it sets, and those derived from them. */
  readonly changes: readonly string[];
  /** The attributes that it removes. */
  readonly drops: readonly string[];
  readonly formerKey?: Pattern;
  /** Today's key fields are not enough to build `formerKey`. */
  readonly unreachable?: true;
}

export interface EntityPlan extends Shape {
  readonly name: string;
  /** Constant attributes that tell this entity's items from others. */
  readonly marker: Item;
  owns(item: Item): boolean;
  readonly key: Pattern;
  readonly patterns: Readonly<Record<string, Pattern>>;
  /** Copies the `ttl` field to the table's TTL attribute. */
  readonly expiry?: Derivation;
  /** Given if it has encrypted fields, so that other models' bundles lack the code. */
  readonly Cipher?: typeof FieldCipher;
  readonly upgrades?: readonly UpgradePlan[];
  /** The fields that are stored only inside a key. */
  readonly keyOnly?: Readonly<Record<string, KeyOnlyField>>;
}

export interface CollectionPlan {
  readonly name: string;
  /** What the members' keys have in common. */
  readonly pattern: Pattern;
}

/** One line of a table's layout: something that stored items must have before the model can rely on it. */
export interface LayoutEntry {
  readonly entity: string;
  readonly kind: 'key' | 'pattern' | 'unique' | 'ttl' | 'field' | 'encrypted' | 'upgrade';
  readonly name: string;
  readonly index?: string;
  /** Changes when the stored attributes would. */
  readonly signature: string;
  /** For a key, the signatures of those that its items can be moved from. */
  readonly replaces?: readonly string[];
}

export interface TablePlan {
  readonly model: TableModel;
  readonly fingerprint: string;
  readonly definition: CreateTableInput;
  /** By id. Empty for a table that holds nothing but its items' own fields. */
  readonly layout: Readonly<Record<string, LayoutEntry>>;
  readonly entities: readonly EntityPlan[];
  readonly collections: readonly CollectionPlan[];
}
