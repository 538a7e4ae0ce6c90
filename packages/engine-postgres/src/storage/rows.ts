/** Bytes held one to a character, so that they compare with `<` and serve as map keys without a Buffer each. */
export type Bytes = string;

/** Where a row lives. A table, an LSI and a GSI are each one keyspace. */
export interface RowAddress {
  readonly keyspace: number;
  /** The 16-byte hash of the partition key. */
  readonly partition: Bytes;
  readonly sort: Bytes;
}

export type RowPosition = Omit<RowAddress, 'keyspace'>;

export interface Row {
  /** The item's size as DynamoDB counts it. */
  readonly size: number;
  readonly text: string;
}

/** One state of one table's definition. No two states, of any tables, share a `version`. */
export interface TableVersion {
  readonly id: number;
  readonly version: number;
  readonly stamping?: Stamping | undefined;
  readonly sealing?: Sealing | undefined;
}

/** Set on a table that may have sealed rows. What it writes to these keyspaces is sealed by the data key, if it has one. */
export interface Sealing {
  readonly dataKey: number | undefined;
  readonly keyspaces: readonly number[];
}

/** Where a global table keeps the stamps of its keys, and the Region that its own writes name. */
export interface Stamping {
  readonly keyspace: number;
  readonly region: string;
}

/** The request was planned on a definition that has since changed. Nothing was written. */
export class StaleTable extends Error {}

export function rowId({ keyspace, partition, sort }: RowAddress): string {
  return `${keyspace}:${partition}${sort}`;
}
