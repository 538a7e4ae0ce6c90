import { changeTable } from '../../changes/change-table.ts';
import { checkStreamSpecification, requestedStream } from '../../changes/stream.ts';
import { updatedEncryption } from '../../encryption/table-encryption.ts';
import { updateReplicas } from '../../replication/update-replicas.ts';
import { checkDefinition } from '../../tables/definition-rules.ts';
import { describe } from '../../tables/description.ts';
import { checkIndexUpdates, readIndexUpdates, updateIndexes, withAttributes } from '../../tables/index-updates.ts';
import { readSettings, withSettings } from '../../tables/settings.ts';
import { readAttributeDefinitions } from '../../tables/table-members.ts';
import { usageOf, withUsage } from '../../tables/usage.ts';
import { Constraints, tableNameOf } from '../../validation/constraints.ts';
import { invalid } from '../../validation/invalid.ts';
import { refuseUnsupported } from '../../validation/request-members.ts';
import type { Handler } from '../operation.ts';

const UNSUPPORTED = ['WarmThroughput', 'MultiRegionConsistency', 'GlobalTableWitnessUpdates', 'VectorIndexUpdates'];

export const updateTable: Handler<'UpdateTable'> = async (context, input) => {
  if (input.ReplicaUpdates != null) return updateReplicas(context, input);
  const name = tableNameOf(input.TableName);
  const check = new Constraints();
  checkStreamSpecification(check, input.StreamSpecification);
  const settings = readSettings(check, input);
  const attributes = readAttributeDefinitions(check, input.AttributeDefinitions);
  const updates = readIndexUpdates(check, input.GlobalSecondaryIndexUpdates);
  check.finish();
  refuseUnsupported(input, UNSUPPORTED);
  if (
    [...Object.values(settings), ...updates, input.StreamSpecification, input.SSESpecification].every(
      (change) => change == null,
    )
  ) {
    throw invalid(
      'At least one of ProvisionedThroughput, BillingMode, UpdateStreamEnabled, GlobalSecondaryIndexUpdates ' +
        'or SSESpecification or ReplicaUpdates is required',
    );
  }
  checkIndexUpdates(updates, attributes);
  // Read first, so that a failure here cannot hide a change that was made.
  const usage = await usageOf(context, await context.catalog.require(name));
  return context.catalog.withTable(name, async (table) => {
    const now = context.clock.now() / 1000;
    const settled = withSettings(table.definition, settings, now);
    const { indexes, jobs } = await updateIndexes(context.tableStore, name, settled.indexes, updates, now);
    const stream = requestedStream(input.StreamSpecification, table.definition);
    const encryption = await updatedEncryption(context, input.SSESpecification, table.definition.encryption);
    const definition = withAttributes({ ...settled, indexes, stream, encryption }, attributes);
    checkDefinition(definition);
    await changeTable(context, table, definition, jobs);
    return { TableDescription: withUsage(describe(name, definition, context.clock), usage) };
  });
};
