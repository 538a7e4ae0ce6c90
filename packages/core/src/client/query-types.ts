import type { QueryInput, ScanInput } from '../engine/item-operations.ts';
import type { Condition } from './conditions/operators.ts';
import type { Page, PageOptions } from './reads/page.ts';

/** The generated types of one entity. */
export interface EntityTypes {
  item: object;
  /** The item with its hidden fields. */
  stored: object;
  input: object;
  key: object;
  where: object;
  changes: object;
  /** What `select` can name. */
  path: string;
  relations: object;
}

type Head<Path> = Path extends `${infer First}.${string}` ? First : Path;
type Tail<Path, First> = Path extends `${First & string}.${infer Rest}` ? Rest : never;

/** What these paths leave of one member. */
type Member<Value, Name, Path> = Name extends Path ? Value : Named<Value, Tail<Path, Name>>;

/** The part of an item that these paths name. A record may lack any of its keys. */
type Named<Item, Path> = Item extends object
  ? string extends keyof Item
    ? { [Key in Head<Path> & string]?: Member<Item[Key & keyof Item], Key, Path> }
    : { [Field in keyof Item as Field extends Path | Head<Path> ? Field : never]: Member<Item[Field], Field, Path> }
  : Item;

/** The same, where any of the paths may have been left out. */
type Possible<Row, Path> = Row extends object
  ? { [Field in keyof Row]?: Field extends Path ? Row[Field] : Possible<Row[Field], Tail<Path, Field>> }
  : Row;

type Listed<List> = List extends readonly (infer Element)[] ? Listed<Element> : List;
type UnlessUnion<Name, All = Name> = Name extends unknown ? ([All] extends [Name] ? Name : never) : never;

/** The names that a list is sure to hold: none of an array's, and none that is one of several. */
type Certain<List> = [List] extends [readonly [infer First, ...infer Rest]]
  ? ([First] extends [string] ? UnlessUnion<First> : Certain<First>) | Certain<Rest>
  : never;

/** The part of an item that a list of paths gives. What a list chosen at run time may name is optional. */
export type Selected<Item, List> = [Listed<List>] extends [Certain<List>]
  ? Named<Item, Listed<List>>
  : Named<Item, Certain<List>> & Possible<Named<Item, Listed<List>>, Listed<List>>;

type Selectable<Path> = readonly (Path | readonly Path[])[];

interface Readable<Row, Rows> extends AsyncIterable<Row> {
  /** Reads what was written before the query began. A global index cannot. */
  consistent(): this;
  /** Every match, however many requests that takes. `for await` holds only one reply at a time. */
  all(): Promise<Rows>;
  first(): Promise<Row | undefined>;
  /** Counts on the server. It uses as much capacity as reading the items. */
  count(): Promise<number>;
  /** A full page, whatever was filtered out, and the cursors on either side of it. */
  page(options: PageOptions): Promise<Page<Rows>>;
  /** Deletes every match, and says how many. It is not atomic; an item that stops matching meanwhile is kept. */
  deleteAll(): Promise<number>;
}

export interface OnGlobalIndex {
  /** A global index cannot be read consistently. */
  consistent: never;
}

interface Ranged<Bound, Prefix> {
  /** After every item with these leading sort fields. */
  gt(bound: Bound): this;
  /** From the first item with these leading sort fields. */
  gte(bound: Bound): this;
  /** Before every item with these leading sort fields. */
  lt(bound: Bound): this;
  /** Up to the last item with these leading sort fields. */
  lte(bound: Bound): this;
  /** Both ends are included. */
  between(low: Bound, high: Bound): this;
  /** The last field given is a prefix of its text. */
  beginsWith(prefix: Prefix): this;
  /** From the highest sort key to the lowest. */
  desc(): this;
  /** The first request, unsent. */
  params(): QueryInput;
}

/** A query that has not run. Each step gives a new one, so it can be kept and shared. */
export interface Query<Types extends EntityTypes, Bound = never, Prefix = never, Row = Types['item'], Held = string>
  extends Readable<Row, Row[]>,
    Ranged<Bound, Prefix> {
  /** Keeps the items that meet a condition. Those that do not are still read, and paid for. */
  where(condition: Condition<string extends Held ? Types['where'] : HeldBy<Types['where'], Held>>): this;
  /** Returns only these fields, or nested paths such as `'address.city'`. */
  select<
    const Paths extends Selectable<
      Types['path'] & (string extends Held ? string : Held | `${Held & string}.${string}`)
    >,
  >(...paths: Paths): Query<Types, Bound, Prefix, Selected<Types['stored'], Paths>, Held>;
  /** Loads related items beside each result, in batches. */
  include<Name extends keyof Types['relations']>(
    ...relations: Name[]
  ): Query<Types, Bound, Prefix, Row & Pick<Types['relations'], Name>, Held>;
}

type HeldBy<Where, Held> = { [Path in keyof Where as Head<Path> extends Held ? Path : never]: Where[Path] };

/** A query of an index that holds only some fields. */
export interface ProjectedQuery<Types extends EntityTypes, Bound, Prefix, Held extends string>
  extends Query<Types, Bound, Prefix, Pick<Types['item'], Held & keyof Types['item']>, Held> {
  /** Reads each match's whole item from the table, in batches. */
  hydrate(): Query<Types, Bound, Prefix>;
}

/** Reads the whole table, and keeps one entity's items. They come in no order. */
export interface Scan<Types extends EntityTypes, Row = Types['item']> extends Readable<Row, Row[]> {
  where(condition: Condition<Types['where']>): this;
  select<const Paths extends Selectable<Types['path']>>(...paths: Paths): Scan<Types, Selected<Types['stored'], Paths>>;
  include<Name extends keyof Types['relations']>(
    ...relations: Name[]
  ): Scan<Types, Row & Pick<Types['relations'], Name>>;
  /** Reads this many segments side by side. */
  parallel(segments: number): this;
  /** Reads only one segment, numbered from 0, to share a scan between workers. */
  segment(segment: number, of: number): this;
  params(): ScanInput;
}

/** An item with the name of its entity. Testing `entity` narrows `item`. */
export type Tagged<Entities> = {
  [Name in keyof Entities]: { entity: Name; item: TypeOf<Entities[Name], 'item'> };
}[keyof Entities];

export type TypeOf<Types, Part extends keyof EntityTypes> = Types extends EntityTypes ? Types[Part] : never;

/** One query for several entities. Lists are grouped by entity; `first` and `for await` give `{ entity, item }`. */
export interface CollectionQuery<Entities, Bound = never, Prefix = never>
  extends Readable<Tagged<Entities>, { [Name in keyof Entities]: TypeOf<Entities[Name], 'item'>[] }>,
    Ranged<Bound, Prefix> {
  /** A condition for each entity that needs one. The others' items are all kept. */
  where(conditions: { [Name in keyof Entities]?: Condition<TypeOf<Entities[Name], 'where'>> }): this;
}
