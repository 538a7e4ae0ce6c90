// What generated clients import. It changes together with the generator, and is not for use by hand.

export type { $brand as Brand } from 'zod/v4/core';
export type { Condition, ListTest, Test, TextTest } from './client/conditions/operators.ts';
export { connect } from './client/connect.ts';
export { FieldCipher } from './client/encryption.ts';
export type { EntityPlan, TablePlan, Values } from './client/plan.ts';
export type { CollectionQuery, OnGlobalIndex, ProjectedQuery, Query } from './client/query-types.ts';
export type { Client, DbOptions, EntityClient, ForTenant, RootClient, Transaction } from './client/types.ts';
export * from './codecs/index.ts';
export { getOwn as own } from './engine/attribute-value.ts';
export type { Engine } from './engine/engine.ts';
export type { CreateTableInput } from './engine/table-operations.ts';
export * from './keys/index.ts';
export type { OutputAt } from './model/output-at.ts';
export { conversion } from './model/stored-form.ts';
export { withUpgrades } from './upgrade/upgrading-engine.ts';
