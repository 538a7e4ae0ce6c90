// What the browser and the server say to each other. Values travel as DynamoDB JSON, so no number is ever a double.
import type { CapacityUsed } from '@keyweave/core/client/measure';
import type { AttributeValue, Item } from '@keyweave/core/engine/attribute-value';
import type { PatternOutline } from '@keyweave/core/model/outline';

export type FieldKind = 'text' | 'number' | 'boolean' | 'date' | 'binary' | 'json';

export interface FieldInfo {
  name: string;
  attribute: string;
  kind: FieldKind;
  /** The only values that it takes. */
  choices: string[] | undefined;
  optional: boolean;
  /** It cannot be left out of an item, and takes null in place of a value. */
  nullWhenEmpty: boolean;
  /** Keyweave writes a managed field. The other two are settled when the item is created. */
  role: 'key' | 'readOnly' | 'managed' | undefined;
}

export interface EntityInfo {
  name: string;
  fields: FieldInfo[];
}

export interface ModelTable {
  name: string;
  entities: EntityInfo[];
  patterns: readonly PatternOutline[];
}

export interface Overview {
  target: string;
  readOnly: boolean;
  /** The engine has Keyweave's own operations: usage, partitions, hot keys, auto scaling and replication lag. */
  ownEngine: boolean;
  model: ModelTable[];
  /** Why a model that exists could not be loaded. */
  modelProblem: string | undefined;
}

export type Operator = 'eq' | 'ne' | 'lt' | 'lte' | 'gt' | 'gte' | 'between' | 'beginsWith' | 'contains' | Presence;
type Presence = 'exists' | 'missing';

export interface Test {
  /** An attribute or, in a filter, a path such as `lines[0].price`. In an access pattern, a field. */
  name: string;
  operator: Operator;
  values: AttributeValue[];
}

export interface PageRequest {
  table: string;
  index?: string | undefined;
  /** Without any, it scans. */
  keys?: Test[];
  filters?: Test[];
  entity?: string | undefined;
  descending?: boolean;
  /** Includes the layout record and unique markers. */
  internal?: boolean;
  limit: number;
  start?: Item | undefined;
}

export interface Row {
  item: Item;
  /** Its key in the table, unless the row does not show it. */
  key: Item | undefined;
  entity: string | undefined;
}

export interface Page {
  rows: Row[];
  next: Item | undefined;
  scanned: number;
  capacity: CapacityUsed;
}

export interface Address {
  table: string;
  key: Item;
}

export interface OpenItem {
  stored: Item;
  bytes: number;
  entity: string | undefined;
  /** What an editor shows: an entity's fields, or else the attributes. */
  values: Item;
  /** The fields that cannot be shown as they are stored, each with the reason. */
  withheld: Record<string, string>;
}

export interface Edit extends Address {
  /** The stored item that the changes were made to. */
  seen: Item;
  set: Item;
  remove: string[];
}

export interface PatternRequest {
  name: string;
  key: Item;
  range?: Test | undefined;
  filters: Test[];
  descending: boolean;
  limit: number;
  cursor?: string | undefined;
}

export interface PatternResult {
  rows: Row[];
  cursor: string | undefined;
  requests: { operation: string; input: object }[];
  capacity: CapacityUsed;
  code: string;
}

export interface Calls {
  overview: { input: object; output: Overview };
  send: { input: { operation: string; input: object }; output: object };
  push: { input: object; output: object };
  readPage: { input: PageRequest; output: Page };
  openItem: { input: Address; output: OpenItem };
  /** Gives the new item's key. */
  createItem: { input: { table: string; entity: string | undefined; values: Item }; output: Item };
  /** Gives the item's key, which is a new one if a migration had yet to move it. */
  editItem: { input: Edit; output: Item };
  deleteItem: { input: Address; output: object };
  runPattern: { input: PatternRequest; output: PatternResult };
}

export interface Failure {
  code: string;
  message: string;
}

export type Reply<Output> = { output: Output } | { failure: Failure };

/** An export's body ends with its `Reply`, and then that reply's length in bytes, in this many characters. */
export const REPLY_LENGTH_DIGITS = 8;
