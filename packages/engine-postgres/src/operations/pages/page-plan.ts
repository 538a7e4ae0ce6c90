import type { Consistency } from '@keyweave/core/capacity/units';
import type { Item } from '@keyweave/core/engine/attribute-value';
import type { PageInput } from '@keyweave/core/engine/item-operations';
import { type Condition, conditionPaths, type Expressions, type Path } from '../../expressions/index.ts';
import { entryAddress, itemAddress } from '../../items/key-encoding.ts';
import { checkKeyValues, isKeyOf } from '../../items/key-rules.ts';
import type { RowPosition } from '../../storage/rows.ts';
import type { Index, Table } from '../../tables/table.ts';
import { normaliseItem } from '../../validation/attribute-values.ts';
import type { Constraints } from '../../validation/constraints.ts';
import { invalid, invalidParameter } from '../../validation/invalid.ts';
import { checkCapacityMode } from '../../validation/request-members.ts';

const SELECTS = ['SPECIFIC_ATTRIBUTES', 'COUNT', 'ALL_ATTRIBUTES', 'ALL_PROJECTED_ATTRIBUTES'];

/** Everything about a Query or a Scan but its range. */
export interface PagePlan {
  readonly table: Table;
  readonly index: Index | undefined;
  /** The row after which the page starts. */
  readonly start: RowPosition | undefined;
  readonly limit: number | undefined;
  readonly filter: Condition | undefined;
  readonly projection: readonly Path[] | undefined;
  readonly countOnly: boolean;
  /** Whether a local index lacks attributes that are needed, so that each item is read from the table. */
  readonly fetchesItems: boolean;
  readonly consistency: Consistency;
  readonly capacityMode: PageInput['ReturnConsumedCapacity'];
}

export function checkPageMembers(check: Constraints, input: PageInput): void {
  checkCapacityMode(check, input);
  check.oneOf(input.Select, 'select', SELECTS);
  check.name(input.IndexName, 'indexName');
  check.optional(input.ConsistentRead, 'consistentRead', 'boolean');
  check.optional(input.ExclusiveStartKey, 'exclusiveStartKey', 'map');
}

export function planPage(
  table: Table,
  input: PageInput,
  { filter, projection }: Pick<Expressions, 'filter' | 'projection'>,
): PagePlan {
  const index = input.IndexName == null ? undefined : readableIndex(table, input.IndexName);
  if (index && !index.local && input.ConsistentRead) {
    throw invalid('Consistent reads are not supported on global secondary indexes');
  }
  const select =
    input.Select ?? (projection ? 'SPECIFIC_ATTRIBUTES' : index ? 'ALL_PROJECTED_ATTRIBUTES' : 'ALL_ATTRIBUTES');
  checkSelect(select, projection, index);
  const fetchesItems = index !== undefined && needsItems(index, select, projection, filter);
  // Items that are fetched only for the filter's sake are still returned as the index has them.
  const asIndexed = fetchesItems && select === 'ALL_PROJECTED_ATTRIBUTES';
  return {
    table,
    index,
    start: input.ExclusiveStartKey == null ? undefined : startOf(table, index, normaliseItem(input.ExclusiveStartKey)),
    limit: input.Limit ?? undefined,
    filter,
    projection: asIndexed ? Array.from(index.projected ?? [], (name): Path => [name]) : projection,
    countOnly: select === 'COUNT',
    fetchesItems,
    consistency: input.ConsistentRead ? 'strong' : 'eventual',
    capacityMode: input.ReturnConsumedCapacity,
  };
}

function readableIndex(table: Table, name: string): Index {
  const index = table.indexes.find((each) => each.name === name);
  if (index === undefined) throw invalid(`The table does not have the specified index: ${name}`);
  if (index.backfilling) throw invalid(`Cannot read from backfilling global secondary index: ${name}`);
  return index;
}

function checkSelect(select: string, projection: readonly Path[] | undefined, index: Index | undefined): void {
  if (select === 'SPECIFIC_ATTRIBUTES' && !projection) {
    throw invalid('Must specify the AttributesToGet or ProjectionExpression when choosing to get SPECIFIC_ATTRIBUTES');
  }
  if (select !== 'SPECIFIC_ATTRIBUTES' && projection) {
    throw invalid(`Cannot specify the AttributesToGet or ProjectionExpression when choosing to get ${select}`);
  }
  if (select === 'ALL_PROJECTED_ATTRIBUTES' && !index) {
    throw invalid('ALL_PROJECTED_ATTRIBUTES can be used only when Querying using an IndexName');
  }
}

function needsItems(
  { name, local, projected }: Index,
  select: string,
  projection: readonly Path[] = [],
  filter: Condition | undefined,
): boolean {
  if (projected === undefined) return false;
  const unprojected = (paths: readonly Path[]): string[] =>
    paths.map(([first]) => first).filter((each) => !projected.has(each));
  const lacking = unprojected(projection);
  if (local) {
    return (
      select === 'ALL_ATTRIBUTES' || lacking.length > 0 || (!!filter && unprojected(conditionPaths(filter)).length > 0)
    );
  }
  if (select === 'ALL_ATTRIBUTES') {
    throw invalidParameter(
      `Select type ALL_ATTRIBUTES is not supported for global secondary index ${name} because its projection type is not ALL`,
    );
  }
  if (lacking.length > 0)
    throw invalidParameter(`Global secondary index ${name} does not project [${lacking.join(', ')}]`);
  return false;
}

function startOf(table: Table, index: Index | undefined, key: Item): RowPosition {
  if (!isKeyOf(index?.entryKey ?? table.key.attributes, key)) {
    throw invalid('The provided starting key is invalid: The provided key element does not match the schema');
  }
  checkKeyValues(table.key, key);
  if (index === undefined) return itemAddress(table, key);
  checkKeyValues(index.key, key, index);
  return entryAddress(table, index, key);
}
