import type { Item } from '@keyweave/core/engine/attribute-value';
import type { CreateTableInput } from '@keyweave/core/engine/table-operations';
import type { TableOptions } from '@keyweave/core/model/options';
import type { TableSettings } from '@keyweave/core/model/table-settings';

/** A kind of item that a NoSQL Workbench model names. */
export interface Facet {
  readonly name: string;
  /** What it calls the partition key and the sort key, such as `ORDER#orderId`. */
  readonly aliases: readonly (string | undefined)[];
  readonly attributes: readonly string[];
  /** Those of the table's `items` that are in it. */
  readonly items: readonly Item[];
}

/** All that is known of a table that has no model. */
export interface TableSample {
  readonly definition: CreateTableInput;
  readonly settings: TableSettings & Pick<TableOptions, 'ttlAttribute'>;
  readonly items: readonly Item[];
  /** Whether `items` are all that the table holds. */
  readonly isComplete: boolean;
  readonly facets: readonly Facet[];
  /** The type, such as `S`, of each attribute that the source declares. */
  readonly declared: ReadonlyMap<string, string>;
  /** What the user should know of the source, a sentence each. */
  readonly notes: readonly string[];
}
