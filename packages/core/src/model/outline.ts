// A compiled model as plain data, for tools that show it and cannot load the compiler.

export interface KeyOutline {
  readonly attribute: string;
  /** As users write it: `ORDER#{orderId}`. */
  readonly template: string;
  readonly fields: readonly string[];
}

export interface PatternOutline {
  /** As it is called: `Order.byStatus`, or a collection's name. */
  readonly name: string;
  readonly entities: readonly string[];
  readonly isCollection: boolean;
  /** Absent for the table itself. */
  readonly index: string | undefined;
  readonly partition: readonly KeyOutline[];
  readonly sort: readonly KeyOutline[];
  readonly shards: number | undefined;
  /** What an item needs to be in the index. */
  readonly sparse: string | undefined;
}

export interface TableOutline {
  /** Without the client's `tablePrefix`. */
  readonly name: string;
  readonly patterns: readonly PatternOutline[];
}
