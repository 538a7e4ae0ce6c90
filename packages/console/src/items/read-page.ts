import { pick } from '@keyweave/core/client/derivations';
import { Expression, joined, type Step } from '@keyweave/core/client/expression';
import { metered } from '@keyweave/core/client/measure';
import { splitPath } from '@keyweave/core/client/paths';
import { fill } from '@keyweave/core/client/reads/reader';
import type { AttributeValue, Item } from '@keyweave/core/engine/attribute-value';
import type { QueryInput } from '@keyweave/core/engine/item-operations';
import { isReserved } from '@keyweave/core/keys/reserved';
import { keyAttributesOf } from '@keyweave/core/transfer/target';
import type { Operator, Page, PageRequest, Test } from '../protocol.ts';
import { ownerOf, type Workspace } from '../workspace.ts';

/** So that a filter which matches little never reads a whole table unasked. */
const MOST_REQUESTS = 6;

const TERMS: Readonly<Record<Operator, (name: string, first?: string, second?: string) => string>> = {
  eq: (name, value) => `${name} = ${value}`,
  ne: (name, value) => `${name} <> ${value}`,
  lt: (name, value) => `${name} < ${value}`,
  lte: (name, value) => `${name} <= ${value}`,
  gt: (name, value) => `${name} > ${value}`,
  gte: (name, value) => `${name} >= ${value}`,
  between: (name, low, high) => `${name} BETWEEN ${low} AND ${high}`,
  beginsWith: (name, value) => `begins_with(${name}, ${value})`,
  contains: (name, value) => `contains(${name}, ${value})`,
  exists: (name) => `attribute_exists(${name})`,
  missing: (name) => `attribute_not_exists(${name})`,
};

function termAt(expression: Expression, path: readonly Step[], { operator, values }: Test): string {
  return TERMS[operator](expression.path(path), ...values.map((value) => expression.value(value)));
}

/** `a.b` can be a path into a map or an attribute's own name, and a filter looks at both. */
function filterTerm(expression: Expression, test: Test): string {
  const steps = splitPath(test.name) ?? [];
  const isPath = typeof steps[0] === 'string' && steps[0] !== test.name;
  const terms = (isPath ? [[test.name], steps] : [[test.name]]).map((path) => termAt(expression, path, test));
  // These two hold where there is nothing, so the reading that finds nothing must not decide.
  return joined(test.operator === 'ne' || test.operator === 'missing' ? 'AND' : 'OR', terms);
}

function requestFor({ table, index, keys = [], filters = [], descending }: PageRequest): QueryInput {
  const expression = new Expression();
  const keyTerms = keys.map((test) => termAt(expression, [test.name], test));
  const filterTerms = filters.map((test) => filterTerm(expression, test));
  return expression.attachTo<QueryInput>({
    TableName: table,
    ...(index && { IndexName: index }),
    ...(keys.length > 0 && { KeyConditionExpression: keyTerms.join(' AND '), ScanIndexForward: !descending }),
    ...(filters.length > 0 && { FilterExpression: filterTerms.join(' AND ') }),
  });
}

/** One page of a query or a scan, with each item's entity. */
export async function readPage(workspace: Workspace, question: PageRequest): Promise<Page> {
  const { table, entity, internal, limit } = question;
  const { Table: live } = await workspace.engine.send('DescribeTable', { TableName: table });
  const indexes = [...(live.GlobalSecondaryIndexes ?? []), ...(live.LocalSecondaryIndexes ?? [])];
  const index = indexes.find(({ IndexName }) => IndexName === question.index);
  const keyAttributes = keyAttributesOf(live);
  const isWanted = (item: Item): boolean =>
    (internal || !isReserved(item[keyAttributes[0] as string] as AttributeValue)) &&
    (!entity || ownerOf(workspace, table, item)?.name === entity);

  const { engine, capacity } = metered(workspace.engine);
  const request = requestFor(question);
  let position = question.start;
  let scanned = 0;
  async function next(Limit: number | undefined): Promise<{ items: Item[]; position: Item | undefined }> {
    const input = { ...request, ...(Limit && { Limit }), ...(position && { ExclusiveStartKey: position }) };
    const page = await engine.send(request.KeyConditionExpression ? 'Query' : 'Scan', input);
    scanned += page.ScannedCount;
    position = page.LastEvaluatedKey;
    return { items: (page.Items ?? []).filter(isWanted), position };
  }
  const { items, end } = await fill({ cost: 1, next }, limit, limit + 1, MOST_REQUESTS);
  return {
    rows: items.map((item) => ({
      item,
      key: pick(item, keyAttributes),
      entity: ownerOf(workspace, table, item)?.name,
    })),
    next: end && pick(end, [...keyAttributes, ...(index ? keyAttributesOf(index) : [])]),
    scanned,
    capacity,
  };
}
