import type { KeySchemaElement } from '@keyweave/core/engine/table-operations';
import { invalid, invalidParameter } from '../validation/invalid.ts';
import type { IndexDefinition, TableDefinition } from './definition.ts';
import { checkTags } from './tags.ts';

const MAX_LOCAL_INDEXES = 5;
const MAX_GLOBAL_INDEXES = 20;
const MAX_PROJECTED_ATTRIBUTES = 100;

type UnplacedIndex = Omit<IndexDefinition, 'keyspace'>;

/** A definition whose indexes may have no keyspaces yet. */
export type DraftDefinition = Omit<TableDefinition, 'indexes'> & { readonly indexes: readonly UnplacedIndex[] };

export function keyAttributeNames({ KeySchema, indexes }: Pick<DraftDefinition, 'KeySchema' | 'indexes'>): Set<string> {
  return new Set([KeySchema, ...indexes.map((index) => index.KeySchema)].flatMap(namesOf));
}

/** The rules that hold between the parts of a table, whether it is being created or changed. */
export function checkDefinition(definition: DraftDefinition): void {
  const defined = definition.AttributeDefinitions.map((attribute) => attribute.AttributeName);
  if (defined.length < definition.KeySchema.length) {
    throw invalid('Invalid KeySchema: Some index key attribute have no definition');
  }
  refuseDuplicate(defined, 'Duplicate AttributeName in AttributeDefinitions');
  checkKeySchema(definition.KeySchema, defined, 1);
  checkBilling(definition);
  for (const index of definition.indexes) checkIndex(index, definition, defined);
  checkIndexTotals(definition.indexes);
  if (keyAttributeNames(definition).size !== defined.length) {
    throw invalidParameter(
      'Number of attributes in KeySchema does not exactly match number of attributes defined in AttributeDefinitions',
    );
  }
  checkTags(definition.Tags);
}

export function checkKeysDefined(elements: readonly KeySchemaElement[], defined: readonly string[]): void {
  const names = namesOf(elements);
  if (names.some((name) => !defined.includes(name))) {
    throw invalidParameter(
      'Some index key attributes are not defined in AttributeDefinitions. ' +
        `Keys: [${names.join(', ')}], AttributeDefinitions: [${defined.join(', ')}]`,
    );
  }
}

function checkKeySchema(elements: readonly KeySchemaElement[], defined: readonly string[], mostPerKind: number): void {
  checkKeysDefined(elements, defined);
  if (elements[0]?.KeyType !== 'HASH') {
    throw invalid('Invalid KeySchema: The first KeySchemaElement is not a HASH key type');
  }
  const hashes = elements.filter((element) => element.KeyType === 'HASH').length;
  if (mostPerKind === 1 && hashes > 1) {
    throw invalid('Invalid KeySchema: The second KeySchemaElement is not a RANGE key type');
  }
  if (
    hashes > mostPerKind ||
    elements.length - hashes > mostPerKind ||
    elements.slice(hashes).some((element) => element.KeyType === 'HASH')
  ) {
    throw invalid(
      `Invalid KeySchema: Up to ${mostPerKind} HASH elements must precede up to ${mostPerKind} RANGE elements`,
    );
  }
  if (firstDuplicate(namesOf(elements)) !== undefined) {
    throw invalid('Both the Hash Key and the Range Key element in the KeySchema have the same name');
  }
}

function checkBilling({ BillingMode, ProvisionedThroughput, OnDemandThroughput }: DraftDefinition): void {
  if (BillingMode === 'PAY_PER_REQUEST') {
    if (ProvisionedThroughput === undefined) return;
    throw invalidParameter(
      'Neither ReadCapacityUnits nor WriteCapacityUnits can be specified when BillingMode is PAY_PER_REQUEST',
    );
  }
  if (ProvisionedThroughput === undefined) {
    throw invalidParameter(
      'ReadCapacityUnits and WriteCapacityUnits must both be specified when BillingMode is PROVISIONED',
    );
  }
  if (OnDemandThroughput !== undefined) {
    throw invalidParameter('OnDemandThroughput cannot be specified when BillingMode is PROVISIONED');
  }
}

function checkIndex(index: UnplacedIndex, table: DraftDefinition, defined: readonly string[]): void {
  if (index.local && table.KeySchema.length < 2) {
    throw invalidParameter(
      'Table KeySchema does not have a range key, which is required when specifying a LocalSecondaryIndex',
    );
  }
  checkKeySchema(index.KeySchema, defined, index.local ? 1 : 4);
  const { ProjectionType, NonKeyAttributes } = index.Projection;
  if ((ProjectionType === 'INCLUDE') !== (NonKeyAttributes !== undefined)) {
    throw invalidParameter(
      `ProjectionType is ${ProjectionType}, but NonKeyAttributes is ${NonKeyAttributes ? '' : 'not '}specified`,
    );
  }
  refuseDuplicate(NonKeyAttributes ?? [], 'Duplicate element in NonKeyAttributes');
  if (index.local) {
    checkLocalKey(index, table);
  } else if (table.BillingMode === 'PROVISIONED' && index.ProvisionedThroughput === undefined) {
    throw invalidParameter(`ProvisionedThroughput must be specified for index: ${index.IndexName}`);
  } else if (table.BillingMode === 'PROVISIONED' && index.OnDemandThroughput !== undefined) {
    throw invalidParameter(
      `OnDemandThroughput cannot be specified for index: ${index.IndexName} when BillingMode is PROVISIONED`,
    );
  } else if (table.BillingMode === 'PAY_PER_REQUEST' && index.ProvisionedThroughput !== undefined) {
    throw invalidParameter(
      `ProvisionedThroughput should not be specified for index: ${index.IndexName} when BillingMode is PAY_PER_REQUEST`,
    );
  }
}

function checkLocalKey(index: UnplacedIndex, table: DraftDefinition): void {
  const [hash, range] = namesOf(index.KeySchema);
  const [tableHash] = namesOf(table.KeySchema);
  if (range === undefined)
    throw invalidParameter(`Index KeySchema does not have a range key for index: ${index.IndexName}`);
  if (hash !== tableHash) {
    throw invalidParameter(
      `Index KeySchema does not have the same leading hash key as table KeySchema for index: ${index.IndexName}. ` +
        `index hash key: ${hash}, table hash key: ${tableHash}`,
    );
  }
}

function checkIndexTotals(indexes: readonly UnplacedIndex[]): void {
  const locals = indexes.filter((index) => index.local).length;
  if (locals > MAX_LOCAL_INDEXES) {
    throw invalidParameter(`Number of LocalSecondaryIndexes exceeds per-table limit of ${MAX_LOCAL_INDEXES}`);
  }
  if (indexes.length - locals > MAX_GLOBAL_INDEXES) {
    throw invalidParameter(`GlobalSecondaryIndex count exceeds the per-table limit of ${MAX_GLOBAL_INDEXES}`);
  }
  refuseDuplicate(
    indexes.map((index) => index.IndexName),
    'Duplicate index name',
  );
  if (indexes.flatMap((index) => index.Projection.NonKeyAttributes ?? []).length > MAX_PROJECTED_ATTRIBUTES) {
    throw invalidParameter(
      `Number of projected attributes in all indexes exceeds limit of ${MAX_PROJECTED_ATTRIBUTES}`,
    );
  }
}

function namesOf(elements: readonly KeySchemaElement[]): string[] {
  return elements.map((element) => element.AttributeName);
}

function firstDuplicate(names: readonly string[]): string | undefined {
  const seen = new Set<string>();
  return names.find((name) => seen.size === seen.add(name).size);
}

function refuseDuplicate(names: readonly string[], fault: string): void {
  const repeated = firstDuplicate(names);
  if (repeated !== undefined) throw invalidParameter(`${fault}: ${repeated}`);
}
