// The settings that CreateTable gives and UpdateTable changes.
import type { TableSettings } from '@keyweave/core/engine/table-operations';
import type { Constraints } from '../validation/constraints.ts';
import type { TableDefinition } from './definition.ts';
import { readOnDemandThroughput, readThroughput } from './table-members.ts';
import { changedThroughput, DAILY_SWITCHES, refuseSameThroughput } from './throughput.ts';

export function readSettings(check: Constraints, input: TableSettings): TableSettings {
  check.oneOf(input.BillingMode, 'billingMode', ['PROVISIONED', 'PAY_PER_REQUEST']);
  check.oneOf(input.TableClass, 'tableClass', ['STANDARD', 'STANDARD_INFREQUENT_ACCESS']);
  check.optional(input.DeletionProtectionEnabled, 'deletionProtectionEnabled', 'boolean');
  return {
    BillingMode: input.BillingMode ?? undefined,
    ProvisionedThroughput: readThroughput(check, input.ProvisionedThroughput, 'provisionedThroughput'),
    OnDemandThroughput: readOnDemandThroughput(check, input.OnDemandThroughput, 'onDemandThroughput'),
    TableClass: input.TableClass ?? undefined,
    DeletionProtectionEnabled: input.DeletionProtectionEnabled ?? undefined,
  };
}

/** `now` is in epoch seconds. */
export function withSettings(definition: TableDefinition, settings: TableSettings, now: number): TableDefinition {
  refuseSameThroughput('table', definition, settings);
  const billed = withBillingMode(definition, settings.BillingMode ?? definition.BillingMode, now);
  return {
    ...billed,
    ...changedThroughput(billed, settings, now),
    TableClass: settings.TableClass ?? definition.TableClass,
    DeletionProtectionEnabled: settings.DeletionProtectionEnabled ?? definition.DeletionProtectionEnabled,
  };
}

/** A switch drops the throughput of the old mode, from the table and from each GSI. */
function withBillingMode(
  definition: TableDefinition,
  mode: TableDefinition['BillingMode'],
  now: number,
): TableDefinition {
  if (mode === definition.BillingMode) return definition;
  const switches = definition.onDemandSwitches ?? [];
  const none = { ProvisionedThroughput: undefined, OnDemandThroughput: undefined, throughputHistory: undefined };
  return {
    ...definition,
    ...none,
    BillingMode: mode,
    onDemandSwitches: mode === 'PAY_PER_REQUEST' ? [...switches, now].slice(-DAILY_SWITCHES) : switches,
    indexes: definition.indexes.map((index) => ({ ...index, ...none })),
  };
}
