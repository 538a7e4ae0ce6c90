export type { BatchResult } from './client/batches/write-many.ts';
export type { Condition } from './client/conditions/operators.ts';
export {
  and,
  beginsWith,
  between,
  contains,
  exists,
  gt,
  gte,
  lt,
  lte,
  ne,
  not,
  oneOf,
  or,
  size,
} from './client/conditions/operators.ts';
export type { CapacityUsed } from './client/measure.ts';
export type { CollectionQuery, Query, Scan } from './client/query-types.ts';
export type { Page, PageOptions } from './client/reads/page.ts';
export type { CallOptions, DbOptions, EntityClient, Measured } from './client/types.ts';
export type { Json } from './codecs/dynamic.ts';
export type { AttributeValue, Item } from './engine/attribute-value.ts';
export type { Engine, InputOf, OperationName, OutputOf, SendOptions } from './engine/engine.ts';
export { ServiceError } from './engine/service-error.ts';
export { type ErrorCode, type ErrorDetails, KeyweaveError } from './errors.ts';
export { defineWorkload, type Workload } from './estimate/workload.ts';
export type {
  MigrateOptions,
  MigrateResult,
  MigrationProblem,
  MigrationProgress,
  TableMigration,
} from './migrate/types.ts';
export { type Config, defineConfig } from './model/config.ts';
export { type CollectionModel, defineTable, type EntityModel, type TableModel } from './model/define-table.ts';
export type { EntityOptions, PatternOptions, TableOptions } from './model/options.ts';
export { decimal, stored, ulid, uuidv7 } from './model/schema-helpers.ts';
export type { TableSettings } from './model/table-settings.ts';
export { type Upgrade, upgrade } from './model/upgrade.ts';
export { type ElectroDbOptions, electroDb } from './presets/electrodb.ts';
export { type OneTableOptions, oneTable } from './presets/onetable.ts';
export { toolbox } from './presets/toolbox.ts';
export type { Difference } from './push/diff.ts';
export type { PushOptions, PushResult } from './push/push.ts';
export { type CacheOptions, withCache } from './wrappers/cache.ts';
export { type EngineRequest, type RequestHook, withHook } from './wrappers/hook.ts';
export { type Tracer, withTracing } from './wrappers/tracing.ts';
export { type WriteBufferOptions, withWriteBuffer } from './wrappers/write-buffer.ts';
