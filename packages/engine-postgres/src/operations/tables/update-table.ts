import { ServiceError } from '@keyweave/core/engine/service-error';
import type { AttributeDefinition, IndexUpdate, SecondaryIndex } from '@keyweave/core/engine/table-operations';
import { changeTable } from '../../changes/change-table.ts';
import { checkStreamSpecification, requestedStream } from '../../changes/stream.ts';
import type { Context } from '../../context.ts';
import { updateReplicas } from '../../replication/update-replicas.ts';
import { addJob } from '../../storage/job-store.ts';
import type { Call } from '../../storage/round-trip.ts';
import type { IndexDefinition, TableDefinition } from '../../tables/definition.ts';
import { checkDefinition, keyAttributeNames } from '../../tables/definition-rules.ts';
import { describe } from '../../tables/description.ts';
import type { Table } from '../../tables/table.ts';
import { readAttributeDefinitions, readIndex, readList } from '../../tables/table-members.ts';
import { Constraints, tableNameOf } from '../../validation/constraints.ts';
import { invalid, invalidParameter } from '../../validation/invalid.ts';
import { refuseUnsupported } from '../../validation/request-members.ts';
import type { Handler } from '../operation.ts';

const UNSUPPORTED = [
  'BillingMode',
  'ProvisionedThroughput',
  'OnDemandThroughput',
  'WarmThroughput',
  'TableClass',
  'DeletionProtectionEnabled',
  'SSESpecification',
  'MultiRegionConsistency',
  'GlobalTableWitnessUpdates',
  'VectorIndexUpdates',
];

interface IndexChange {
  readonly indexes: readonly IndexDefinition[];
  readonly job: Call;
}

export const updateTable: Handler<'UpdateTable'> = async (context, input) => {
  if (input.ReplicaUpdates != null) return updateReplicas(context, input);
  const name = tableNameOf(input.TableName);
  const check = new Constraints();
  checkStreamSpecification(check, input.StreamSpecification);
  const attributes = readAttributeDefinitions(check, input.AttributeDefinitions);
  const updates = readList(check, input.GlobalSecondaryIndexUpdates, 'globalSecondaryIndexUpdates', (update, path) =>
    readIndexUpdate(check, update, path),
  );
  check.finish();
  await context.catalog.require(name);
  refuseUnsupported(input, UNSUPPORTED);
  const { Create, Delete } = updates.length === 0 && input.StreamSpecification ? {} : onlyUpdate(updates);
  return context.catalog.withTable(name, async (table) => {
    const change = Create ? await addIndex(context, table, Create) : Delete && dropIndex(table, Delete.IndexName);
    const { indexes } = change ?? table.definition;
    const stream = requestedStream(input.StreamSpecification, table.definition);
    const definition = withAttributes({ ...table.definition, indexes, stream }, attributes);
    checkDefinition(definition);
    await changeTable(context, table, definition, change ? [change.job] : []);
    return { TableDescription: describe(name, definition) };
  });
};

function readIndexUpdate(check: Constraints, update: IndexUpdate, path: string): IndexUpdate {
  refuseUnsupported(update, ['Update']);
  const { Create, Delete } = update;
  if (check.optional(Delete, `${path}.delete`, 'map')) {
    check.required(Delete.IndexName, `${path}.delete.indexName`, 'string');
    check.name(Delete.IndexName, `${path}.delete.indexName`);
  }
  const creates = check.optional(Create, `${path}.create`, 'map');
  return { Create: creates ? readIndex(check, Create, `${path}.create`, 'global') : undefined, Delete };
}

function onlyUpdate(updates: readonly IndexUpdate[]): IndexUpdate {
  const count = updates.flatMap(({ Create, Delete }) => [Create, Delete]).filter(Boolean).length;
  if (count === 0) throw invalid('At least one change is required to update a table');
  if (count > 1 || updates.length > 1) {
    throw new ServiceError(
      'LimitExceededException',
      'Subscriber limit exceeded: Only 1 online index can be created or deleted simultaneously per table',
    );
  }
  return updates[0] as IndexUpdate;
}

async function addIndex({ tableStore }: Context, table: Table, index: SecondaryIndex): Promise<IndexChange> {
  if (table.indexes.some(({ name }) => name === index.IndexName)) {
    throw invalid('Attempting to create an index which already exists');
  }
  const [keyspace] = (await tableStore.newKeyspaces(1)) as [number];
  return {
    indexes: [...table.definition.indexes, { ...index, keyspace, local: false, backfilling: true }],
    job: addJob('backfill', keyspace, table.name),
  };
}

function dropIndex(table: Table, name: string | undefined): IndexChange {
  const dropped = table.definition.indexes.find((index) => index.IndexName === name && !index.local);
  if (dropped === undefined) {
    throw new ServiceError('ResourceNotFoundException', `Requested resource not found: Index: ${name} not found`);
  }
  return {
    indexes: table.definition.indexes.filter((index) => index !== dropped),
    job: addJob('purge', dropped.keyspace, table.name),
  };
}

/** Takes in the request's attribute definitions, and keeps only those that some key uses. */
function withAttributes(definition: TableDefinition, given: readonly AttributeDefinition[]): TableDefinition {
  const attributes = new Map(definition.AttributeDefinitions.map((each) => [each.AttributeName, each]));
  for (const attribute of given) {
    const { AttributeName: name, AttributeType: type } = attribute;
    const existing = attributes.get(name)?.AttributeType ?? type;
    if (existing !== type) throw invalidParameter(`Attribute ${name} is already a key attribute of type ${existing}`);
    attributes.set(name, attribute);
  }
  const used = keyAttributeNames(definition);
  return {
    ...definition,
    AttributeDefinitions: [...attributes.values()].filter((each) => used.has(each.AttributeName)),
  };
}
