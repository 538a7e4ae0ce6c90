import { readUnits } from '@keyweave/core/capacity/units';
import type { Item } from '@keyweave/core/engine/attribute-value';
import type { ConsumedCapacity, PageOutput } from '@keyweave/core/engine/item-operations';
import type { ExecuteStatementInput, ExecuteStatementOutput } from '@keyweave/core/engine/statement-operations';
import type { Context } from '../../context.ts';
import { conditionPaths, type Path } from '../../expressions/index.ts';
import { isKeyRange } from '../../partiql/key-tests.ts';
import type { Select } from '../../partiql/statement.ts';
import type { Reply } from '../../reply.ts';
import type { Index, Table } from '../../tables/table.ts';
import { invalid, invalidParameter } from '../../validation/invalid.ts';
import { resumeKeyRange } from '../pages/key-range.ts';
import { type PagePlan, planPage } from '../pages/page-plan.ts';
import { readPage } from '../pages/read-page.ts';
import { segmentRange } from '../pages/segment-range.ts';
import { type Resumption, readToken, writeToken } from './next-token.ts';
import { parsed, pickColumns, sumCapacity } from './results.ts';
import { type SelectRange, selectRanges } from './select-ranges.ts';

const PAGE_BYTES = 1024 * 1024;

interface Reads {
  pages: Reply<PageOutput>[];
  next: Resumption | undefined;
}

/** One page of a select, read as Query and Scan read theirs. */
export async function runSelect(
  context: Context,
  table: Table,
  select: Select,
  input: ExecuteStatementInput,
): Promise<Reply<ExecuteStatementOutput>> {
  const from = input.NextToken == null ? { range: 0 } : readToken(input, input.NextToken);
  const plan = planOf(table, select, input, from);
  const { key } = plan.index ?? table;
  const ranges = selectRanges(key, select);
  // With no filter, the stored text goes into the reply unparsed.
  const rangePlan = isKeyRange(key, select.where) ? { ...plan, filter: undefined } : plan;
  if (ranges && plan.index) checkFilterProjected(plan.index, select);
  const { pages, next } = await (ranges ? readRanges(context, rangePlan, ranges, from.range) : scan(context, plan));
  const asStored = pages.length === 1 && select.columns === undefined;
  const items = (page: Reply<PageOutput>): Item[] => parsed<Item[] | undefined>(page.Items) ?? [];
  return {
    Items: asStored ? pages[0]?.Items : pages.flatMap(items).map((item) => pickColumns(item, select)),
    NextToken: next && writeToken(input, next),
    LastEvaluatedKey: next?.after,
    ConsumedCapacity:
      (input.ReturnConsumedCapacity ?? 'NONE') === 'NONE' ? undefined : sumCapacity(pages.map(costOf))[0],
  };
}

function planOf(table: Table, select: Select, input: ExecuteStatementInput, from: Resumption): PagePlan {
  const attributes = select.columns && new Set(Array.from(select.columns.values(), ([name]) => name));
  // Unlike a Query's filter, this one never makes a local index fetch items from the table.
  const plan = planPage(
    table,
    {
      TableName: table.name,
      IndexName: select.index,
      ConsistentRead: input.ConsistentRead,
      Limit: input.Limit,
      ExclusiveStartKey: from.after,
      // The units tell how much has been read.
      ReturnConsumedCapacity: input.ReturnConsumedCapacity === 'INDEXES' ? 'INDEXES' : 'TOTAL',
    },
    { filter: undefined, projection: attributes && Array.from(attributes, (name): Path => [name]) },
  );
  return { ...plan, filter: select.where };
}

/** A keyed read may test only what the index holds. In a scan, or between alternatives, the rest counts as missing. */
function checkFilterProjected({ name, projected }: Index, { where }: Select): void {
  if (projected === undefined || where === undefined || where.kind === 'OR') return;
  const lacking = new Set(conditionPaths(where).flatMap(([first]) => (projected.has(first) ? [] : [first])));
  if (lacking.size === 0) return;
  throw invalidParameter(
    `Secondary index ${name} does not project one or more filter attributes: [${[...lacking].join(', ')}]`,
  );
}

async function scan(context: Context, plan: PagePlan): Promise<Reads> {
  const page = await readPage(context, plan, segmentRange(0, 1, plan.start));
  const after = lastKeyOf(page);
  return { pages: [page], next: after && { range: 0, after } };
}

async function readRanges(context: Context, plan: PagePlan, ranges: SelectRange[], first: number): Promise<Reads> {
  if (first > 0 && first >= ranges.length) throw invalid('Invalid NextToken');
  const pages: Reply<PageOutput>[] = [];
  let { limit } = plan;
  let units = readUnits(PAGE_BYTES, plan.consistency);
  for (let position = first; position < ranges.length; position++) {
    if (limit === 0 || units <= 0) return { pages, next: { range: position } };
    const { range } = ranges[position] as SelectRange;
    const rest = position === first && plan.start ? resumeKeyRange(range, plan.start) : range;
    const page = await readPage(context, { ...plan, limit }, rest);
    pages.push(page);
    const after = lastKeyOf(page);
    if (after) return { pages, next: { range: position, after } };
    if (limit !== undefined) limit -= parsed<number>(page.ScannedCount);
    units -= costOf(page)?.CapacityUnits ?? 0;
  }
  return { pages, next: undefined };
}

function lastKeyOf(page: Reply<PageOutput>): Item | undefined {
  return parsed<Item | undefined>(page.LastEvaluatedKey);
}

function costOf(page: Reply<PageOutput>): ConsumedCapacity | undefined {
  return parsed<ConsumedCapacity | undefined>(page.ConsumedCapacity);
}
