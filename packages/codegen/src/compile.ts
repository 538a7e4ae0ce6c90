import { getOwn } from '@keyweave/core/engine/attribute-value';
import { clientFileText } from './emit/client-file.ts';
import type { EntityCache } from './model/entity-cache.ts';
import { readModel } from './model/read-model.ts';
import { type ModelChange, modelChanges } from './plan/changes.ts';
import { LOCK_FORMAT, type Lock } from './plan/lock.ts';
import { type PlannedTable, planTable } from './plan/plan-table.ts';
import { gather } from './problem.ts';
import type { ModelSource } from './schema/model-source.ts';

export interface Compiled {
  readonly tables: readonly PlannedTable[];
  readonly source: string;
  readonly lock: Lock;
  /** How the model differs from the last lock's. */
  readonly changes: readonly ModelChange[];
}

/** The compiler, without files: a model's exports and the last lock give a client and the next lock. */
export function compile(
  exports: Readonly<Record<string, unknown>>,
  previous: Lock | undefined,
  modelImport: string,
  source?: ModelSource,
  cache?: EntityCache,
): Compiled {
  const tables = gather(readModel(exports, source, cache), (table) =>
    planTable(table, previous && getOwn(previous.tables, table.name)),
  );
  // A table that left the model may come back, and its items have not moved.
  const absent = Object.entries(previous?.tables ?? {}).map(([name, table]) => [name, { ...table, absent: true }]);
  const locked = Object.fromEntries([...absent, ...tables.map((table) => [table.name, table.locked])]);
  return {
    tables,
    source: clientFileText(tables, modelImport),
    lock: { format: LOCK_FORMAT, tables: locked },
    changes: modelChanges(tables, previous),
  };
}
