import type { Item } from '../engine/attribute-value.ts';

export interface MigrateOptions {
  /** Writes nothing, and reports what a run would change and cost. */
  dryRun?: boolean | undefined;
  /** Writes nothing, and reports every item that breaks the model or lacks its keys or markers. */
  verify?: boolean | undefined;
  /** An older release is still writing: do only what it can live with, and leave new patterns unready. */
  rolling?: boolean | undefined;
  /** Write units a second. The default is half of a provisioned table's capacity, and no limit on demand. */
  writeCapacity?: number | undefined;
  /** Read units a second, with the same default. */
  readCapacity?: number | undefined;
  /** How many parts of the table are worked on at once. The default is 8. */
  segments?: number | undefined;
  /** Called after each page of items. */
  onProgress?: ((progress: MigrationProgress) => void) | undefined;
}

export interface MigrationProgress {
  table: string;
  /** Stored items, with Keyweave's own, and with those of an interrupted run that this one resumed. */
  scanned: number;
  /** The table's own estimate, which can be hours old. */
  total: number | undefined;
  /** Items and markers written, or in a dry run, that would be. */
  changed: number;
}

export interface MigrationProblem {
  entity: string;
  kind: 'duplicate' | 'invalid' | 'outdated' | 'marker' | 'blocked';
  /** Holds no stored value. */
  message: string;
  key: Item;
  /** For a duplicate, the item that holds the value. */
  otherKey?: Item;
}

export interface TableMigration extends MigrationProgress {
  resumed: boolean;
  /** Items that this run read and left alone, as they belong to none of the model's entities. */
  unrecognised: number;
  /** This run's capacity units, worked out from the items' sizes. */
  capacity: { read: number; write: number };
  problemCount: number;
  /** The first 1,000. */
  problems: MigrationProblem[];
}

export interface MigrateResult {
  /** No table had a problem. */
  ok: boolean;
  tables: TableMigration[];
}
