import type { Item } from '../engine/attribute-value.ts';
import type { DeleteItemInput, GetItemInput, PutItemInput, UpdateItemInput } from '../engine/item-operations.ts';
import type { MigrateOptions, MigrateResult } from '../migrate/types.ts';
import type { Difference } from '../push/diff.ts';
import type { PushOptions, PushResult } from '../push/push.ts';
import type { BatchResult } from './batches/write-many.ts';
import type { Condition } from './conditions/operators.ts';
import type { Secret } from './encryption.ts';
import type { CapacityUsed } from './measure.ts';
import type { EntityTypes, Scan, Selected, Tagged, TypeOf } from './query-types.ts';

export interface DbOptions {
  /** Goes before every table's name, to keep environments apart: `'staging-'`. */
  tablePrefix?: string;
  /** Encrypts cursors. To change it, give a list: the first encrypts, and any decrypts. */
  cursorSecret?: Secret | readonly Secret[];
  /** The secrets for `encrypted` fields: the first encrypts, and any decrypts. */
  encryptionKeys?: Secret | readonly Secret[];
  /** The clock for timestamps and TTL, in milliseconds. */
  now?: () => number;
}

export interface CallOptions {
  /** Stops requests and retries. A write that was already sent rejects with `OutcomeUnknown`. */
  signal?: AbortSignal | undefined;
  /** How long each request may take. */
  timeoutMs?: number | undefined;
  /** Sends the gets of one turn of the event loop as one batch. */
  coalesce?: boolean | undefined;
}

export interface Measured<Result> {
  result: Result;
  capacity: CapacityUsed;
}

type Many<Value> = Iterable<Value> | AsyncIterable<Value>;

interface Guard<Types extends EntityTypes> {
  /** The write happens only if the stored item meets this. Otherwise it throws `ConditionFailed`. */
  if?: Condition<Types['where']>;
}

interface Old {
  return: 'old';
}

interface Nothing {
  return: 'none';
}

interface Consistency {
  /** Reads the latest write, for twice the capacity. */
  consistent?: boolean;
}

/** Options kept in a variable escape the check for excess properties, and would be typed as reading the whole item. */
interface Whole extends Consistency {
  select?: undefined;
  include?: undefined;
}

interface Shaped<Paths, Name> extends Consistency {
  /** Returns only these fields, or nested paths such as `'address.city'`. */
  select?: Paths;
  /** Loads related items too. */
  include?: readonly Name[];
}

type Shape<Types extends EntityTypes, Paths, Name extends keyof Types['relations']> = ([Paths] extends [never]
  ? Types['item']
  : Selected<Types['stored'], Paths>) &
  Pick<Types['relations'], Name>;

type Update<Types extends EntityTypes> = Types['changes'] & Guard<Types>;
type Upsert<Types extends EntityTypes> = Types['key'] & Partial<Types['input']>;

/** The methods of every entity. The generated client adds `query`, and one method for each index. */
export interface EntityClient<Types extends EntityTypes> {
  /** Stores a new item, and gives it back with its defaults. Throws `AlreadyExists` if the key is taken. */
  create(item: Types['input'], options?: Guard<Types>): Promise<Types['item']>;

  put(item: Types['input'], options: Guard<Types> & Old): Promise<Types['item'] | undefined>;
  /** Stores an item, in place of any with its key. If it carries a version, that must be the stored one. */
  put(item: Types['input'], options?: Guard<Types>): Promise<Types['item']>;

  /** The item with this key, or `undefined`. */
  get(key: Types['key'], options?: Whole): Promise<Types['item'] | undefined>;
  get<const Paths extends readonly Types['path'][] = never, Name extends keyof Types['relations'] = never>(
    key: Types['key'],
    options: Shaped<Paths, Name>,
  ): Promise<Shape<Types, Paths, Name> | undefined>;

  update(key: Types['key'], changes: Update<Types> & Nothing): Promise<void>;
  /**
   * Changes an item, keeps its index keys right, and gives the new item. Throws `NotFound` if there is none.
   *
   * @example
   * await db.Order.update(key, { set: { status: 'shipped' }, add: { total: 5 }, remove: ['returnBy'] });
   */
  update(key: Types['key'], changes: Update<Types> & Partial<Old>): Promise<Types['item']>;

  /** Updates the item, or creates it from the key and the changes. Further fields beside the key are set. */
  upsert(key: Upsert<Types>, changes?: Update<Types>): Promise<Types['item']>;

  delete(key: Types['key'], options: Guard<Types> & Old): Promise<Types['item'] | undefined>;
  /** Deletes the item. A missing one is no error, unless there is an `if`. */
  delete(key: Types['key'], options?: Guard<Types>): Promise<void>;

  /** Any number of items, in the order of their keys, with `undefined` for those that are missing. */
  getMany(keys: Many<Types['key']>, options?: Whole): Promise<(Types['item'] | undefined)[]>;
  getMany<const Paths extends readonly Types['path'][] = never, Name extends keyof Types['relations'] = never>(
    keys: Many<Types['key']>,
    options: Shaped<Paths, Name>,
  ): Promise<(Shape<Types, Paths, Name> | undefined)[]>;

  /** Puts any number of items; for one key, the last wins. `BatchIncomplete` lists whatever was not written. */
  putMany(items: Many<Types['input']>): Promise<BatchResult>;
  deleteMany(keys: Many<Types['key']>): Promise<BatchResult>;

  scan(): Scan<Types>;

  /** The key attributes as they are stored. */
  key(key: Types['key']): Item;
  /** Decodes an item in DynamoDB JSON, such as a stream record's image. Another entity's gives `undefined`. */
  parse(item: Item | undefined): Types['item'] | undefined;

  /** The request that a call would send, unsent. Throws if the call would take more than one. */
  params(
    method: 'get',
    key: Types['key'],
    options?: Shaped<readonly Types['path'][], never>,
  ): { operation: 'GetItem'; input: GetItemInput };
  params(
    method: 'create' | 'put',
    item: Types['input'],
    options?: Guard<Types>,
  ): { operation: 'PutItem'; input: PutItemInput };
  params(
    method: 'update',
    key: Types['key'],
    changes: Update<Types>,
  ): { operation: 'UpdateItem'; input: UpdateItemInput };
  params(
    method: 'delete',
    key: Types['key'],
    options?: Guard<Types>,
  ): { operation: 'DeleteItem'; input: DeleteItemInput };
}

/** An entity's part in a transaction. Calls only describe actions; nothing is sent until the function returns. */
export interface EntityActions<Types extends EntityTypes> {
  create(item: Types['input'], options?: Guard<Types>): void;
  put(item: Types['input'], options?: Guard<Types>): void;
  update(key: Types['key'], changes: Update<Types>): void;
  upsert(key: Upsert<Types>, changes?: Update<Types>): void;
  delete(key: Types['key'], options?: Guard<Types>): void;
  /** Writes nothing, but fails the transaction unless the item exists and meets the condition. */
  check(key: Types['key'], options?: Guard<Types>): void;
}

export type Transaction<Entities> = {
  [Name in keyof Entities]: Entities[Name] extends EntityTypes ? EntityActions<Entities[Name]> : never;
};

type KeysByEntity<Entities, Names extends keyof Entities> = { [Name in Names]: Many<TypeOf<Entities[Name], 'key'>> };
type ItemsByEntity<Entities, Names extends keyof Entities> = {
  [Name in Names]: (TypeOf<Entities[Name], 'item'> | undefined)[];
};

export type Write<Entities> = {
  [Name in keyof Entities]:
    | { entity: Name; put: TypeOf<Entities[Name], 'input'> }
    | { entity: Name; delete: TypeOf<Entities[Name], 'key'> };
}[keyof Entities];

/** What every view of a client can do. */
export interface Client<Entities> {
  /** Makes up to 100 writes, all or none. Conflicts are retried; an error names the action that failed. */
  transact(describe: (tx: Transaction<Entities>) => unknown): Promise<void>;
  /** Reads up to 100 items as they were at one moment: `db.transactGet({ Order: [key] })`. */
  transactGet<Names extends keyof Entities>(
    keys: KeysByEntity<Entities, Names>,
  ): Promise<ItemsByEntity<Entities, Names>>;
  /** `getMany` across entities. The answer has the shape of the question. */
  getMany<Names extends keyof Entities>(
    keys: KeysByEntity<Entities, Names>,
    options?: Consistency,
  ): Promise<ItemsByEntity<Entities, Names>>;
  /** `putMany` and `deleteMany` across entities. */
  writeMany(writes: Many<Write<Entities>>): Promise<BatchResult>;
  /** Decodes an item in DynamoDB JSON, whichever entity it belongs to. */
  parse(item: Item | undefined): Tagged<Entities> | undefined;
  /** The same client with a signal, a timeout or coalesced gets. It is cheap enough to make for each call. */
  with(options: CallOptions): this;
  /** Runs `work` on the client that it is handed, and says what that cost. */
  measure<Result>(work: (db: this) => Result): Promise<Measured<Awaited<Result>>>;
}

export interface RootClient<Entities> extends Client<Entities> {
  /** Creates missing tables and indexes, applies their settings, and brings a small table's items up to date. It never destroys. */
  push(options?: PushOptions): Promise<PushResult>;
  /** Lists how the live tables differ from the model. */
  diff(): Promise<Difference[]>;
  /** Brings every stored item up to date with the model, while the table is in use. After an interruption it resumes. */
  migrate(options?: MigrateOptions): Promise<MigrateResult>;
  /** Closes the engine. */
  close(): Promise<void>;
}

type Implied<Shape, Field> = Shape extends unknown
  ? Omit<Shape, Field & string> & Partial<Pick<Shape, Field & keyof Shape>>
  : never;

/** An entity's types in a tenant's client, where the tenant's field can be left out. */
export interface ForTenant<Types extends EntityTypes, Field> extends EntityTypes {
  item: Types['item'];
  stored: Types['stored'];
  input: Implied<Types['input'], Field> & object;
  key: Implied<Types['key'], Field> & object;
  where: Types['where'];
  changes: Types['changes'];
  path: Types['path'];
  relations: Types['relations'];
}
