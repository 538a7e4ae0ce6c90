// UpdateTable's GlobalSecondaryIndexUpdates.
import { ServiceError } from '@keyweave/core/engine/service-error';
import type { AttributeDefinition, IndexUpdate } from '@keyweave/core/engine/table-operations';
import { addJob } from '../storage/job-store.ts';
import type { Call } from '../storage/round-trip.ts';
import type { TableStore } from '../storage/table-store.ts';
import type { Constraints } from '../validation/constraints.ts';
import { invalid, invalidParameter } from '../validation/invalid.ts';
import { refuseUnsupported } from '../validation/request-members.ts';
import type { IndexDefinition, TableDefinition } from './definition.ts';
import { checkKeysDefined, keyAttributeNames } from './definition-rules.ts';
import { readIndex, readList, readOnDemandThroughput, readThroughput } from './table-members.ts';
import { changedThroughput, refuseSameThroughput } from './throughput.ts';

export function readIndexUpdates(check: Constraints, list: IndexUpdate[] | undefined): IndexUpdate[] {
  const isGiven = <Action extends { IndexName: string }>(
    action: Action | undefined,
    path: string,
  ): action is Action => {
    if (!check.optional(action, path, 'map')) return false;
    if (check.required(action.IndexName, `${path}.indexName`, 'string'))
      check.name(action.IndexName, `${path}.indexName`);
    refuseUnsupported(action, ['WarmThroughput']);
    return true;
  };
  return readList(check, list, 'globalSecondaryIndexUpdates', ({ Create, Update, Delete }, path): IndexUpdate => {
    const creates = check.optional(Create, `${path}.create`, 'map');
    return {
      Create: creates ? readIndex(check, Create, `${path}.create`, 'global') : undefined,
      Delete: isGiven(Delete, `${path}.delete`) ? Delete : undefined,
      Update: isGiven(Update, `${path}.update`)
        ? {
            IndexName: Update.IndexName,
            ProvisionedThroughput: readThroughput(
              check,
              Update.ProvisionedThroughput,
              `${path}.update.provisionedThroughput`,
            ),
            OnDemandThroughput: readOnDemandThroughput(
              check,
              Update.OnDemandThroughput,
              `${path}.update.onDemandThroughput`,
            ),
          }
        : undefined,
    };
  });
}

/** `attributes` are the request's own, which must cover a new index's key even where the table has them already. */
export function checkIndexUpdates(updates: readonly IndexUpdate[], attributes: readonly AttributeDefinition[]): void {
  if (updates.some(({ Create, Update, Delete }) => !Create && !Update && !Delete)) {
    throw invalidParameter(
      'One of GlobalSecondaryIndexUpdate.Update, GlobalSecondaryIndexUpdate.Create, ' +
        'GlobalSecondaryIndexUpdate.Delete must not be null',
    );
  }
  if (updates.some(({ Create, Update, Delete }) => [Create, Update, Delete].filter(Boolean).length > 1)) {
    throw invalidParameter('Only one of Create, Update and Delete is allowed in a GlobalSecondaryIndexUpdate');
  }
  const names = updates.flatMap(({ Create, Update, Delete }) =>
    [Create, Update, Delete].flatMap((each) => each?.IndexName ?? []),
  );
  if (new Set(names).size < names.length) {
    throw invalidParameter('Only one global secondary index update per index is allowed simultaneously');
  }
  if (updates.flatMap(({ Create, Delete }) => [Create, Delete]).filter(Boolean).length > 1) {
    throw new ServiceError(
      'LimitExceededException',
      'Subscriber limit exceeded: Only 1 online index can be created or deleted simultaneously per table',
    );
  }
  if (updates.some(({ Update }) => Update && !Update.ProvisionedThroughput && !Update.OnDemandThroughput)) {
    throw invalidParameter('An update of an index needs ProvisionedThroughput or OnDemandThroughput');
  }
  const defined = attributes.map(({ AttributeName }) => AttributeName);
  for (const { Create } of updates) if (Create) checkKeysDefined(Create.KeySchema, defined);
}

/** The indexes after the updates, and the jobs to commit with them. `now` is in epoch seconds. */
export async function updateIndexes(
  store: TableStore,
  tableName: string,
  current: readonly IndexDefinition[],
  updates: readonly IndexUpdate[],
  now: number,
): Promise<{ indexes: IndexDefinition[]; jobs: Call[] }> {
  const indexes = [...current];
  const jobs: Call[] = [];
  for (const { Create, Update, Delete } of updates) {
    if (Create) {
      if (indexes.some((index) => index.IndexName === Create.IndexName)) {
        throw invalid('Attempting to create an index which already exists');
      }
      const [keyspace] = (await store.newKeyspaces(1)) as [number];
      indexes.push({ ...Create, keyspace, local: false, backfilling: true });
      jobs.push(addJob('backfill', keyspace, tableName));
    }
    if (Update) {
      const index = globalIndex(indexes, Update.IndexName);
      refuseSameThroughput(`index ${index.IndexName}`, index, Update);
      indexes[indexes.indexOf(index)] = { ...index, ...changedThroughput(index, Update, now) };
    }
    if (Delete) {
      const index = globalIndex(indexes, Delete.IndexName);
      indexes.splice(indexes.indexOf(index), 1);
      jobs.push(addJob('purge', index.keyspace, tableName));
    }
  }
  return { indexes, jobs };
}

function globalIndex(indexes: readonly IndexDefinition[], name: string): IndexDefinition {
  const found = indexes.find((index) => index.IndexName === name && !index.local);
  if (found) return found;
  throw new ServiceError('ResourceNotFoundException', `Requested resource not found: Index: ${name} not found`);
}

/** Takes in the request's attribute definitions, and keeps only those that some key uses. */
export function withAttributes(definition: TableDefinition, given: readonly AttributeDefinition[]): TableDefinition {
  const attributes = new Map(definition.AttributeDefinitions.map((each) => [each.AttributeName, each]));
  const newKeys = keyAttributeNames({
    KeySchema: [],
    indexes: definition.indexes.filter((index) => index.backfilling),
  });
  for (const { AttributeName: name, AttributeType: type } of given) {
    const existing = attributes.get(name)?.AttributeType ?? type;
    // DynamoDB passes over a contradiction, unless a new index would be built on it.
    if (existing !== type && newKeys.has(name))
      throw invalidParameter(
        `Attribute ${name} is already a key attribute of type ${existing}, and cannot be redefined`,
      );
    attributes.set(name, { AttributeName: name, AttributeType: existing });
  }
  const used = keyAttributeNames(definition);
  return {
    ...definition,
    AttributeDefinitions: [...attributes.values()].filter((each) => used.has(each.AttributeName)),
  };
}
