// An export's FilterSpecification: a Query's or a Scan's expressions, applied as the files are written.
import type { Item } from '@keyweave/core/engine/attribute-value';
import type { FilterSpecification } from '@keyweave/core/engine/transfer-operations';
import type { Context } from '../context.ts';
import { matches, parseExpressions, project } from '../expressions/index.ts';
import { itemAddress } from '../items/key-encoding.ts';
import { checkScalarKeys } from '../items/key-rules.ts';
import { checkNonKeyFilter, keyRange } from '../operations/pages/key-range.ts';
import type { CopyState } from '../recovery/copy.ts';
import type { Table } from '../tables/table.ts';

export interface ExportFilter {
  keeps(item: Item): boolean;
  shape(item: Item): Item;
}

/** Throws where a Query or a Scan with these expressions would. */
export function exportFilter(table: Table, specification: FilterSpecification): ExportFilter {
  const expressions = parseExpressions(specification, [
    'KeyConditionExpression',
    'FilterExpression',
    'ProjectionExpression',
  ]);
  const { keyCondition, filter, projection } = expressions;
  checkScalarKeys(table, expressions);
  const range = keyCondition && keyRange(table.key, keyCondition, 'ascending');
  if (range) checkNonKeyFilter(table.key, filter);
  function isInRange(item: Item): boolean {
    if (range === undefined) return true;
    const { partition, sort } = itemAddress(table, item);
    return partition === range.partition && sort >= range.low && sort < range.high;
  }
  return {
    keeps: (item) => isInRange(item) && (filter === undefined || matches(filter, item)),
    shape: (item) => (projection ? project(item, projection) : item),
  };
}

/** Its values are those of items, so it is sealed as they are. */
export function storedFilter({ vault }: Context, table: Table, specification: FilterSpecification): Promise<string> {
  exportFilter(table, specification);
  return vault.withKeys(() => vault.reseal(JSON.stringify(specification), table.definition.encryption?.dataKey));
}

export async function filterOf({ vault }: Context, { filter }: CopyState): Promise<FilterSpecification | undefined> {
  return filter === undefined ? undefined : JSON.parse(await vault.withKeys(() => vault.open(filter)));
}
