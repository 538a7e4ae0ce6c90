import type { AttributeValue } from '@keyweave/core/engine/attribute-value';
import { compareScalars } from '@keyweave/core/values/compare';
import { type Branch, keyBranches, leadingEqualities, namesPartitions } from '../../partiql/key-tests.ts';
import type { Ordering, Select } from '../../partiql/statement.ts';
import type { KeySchema } from '../../tables/table.ts';
import { invalid } from '../../validation/invalid.ts';
import { keyRange } from '../pages/key-range.ts';

type KeyRange = ReturnType<typeof keyRange>;

export interface SelectRange {
  readonly range: KeyRange;
  readonly partitionKey: readonly AttributeValue[];
}

const MAX_PARTITIONS = 50;

/** The ranges that a select reads, disjoint and in the order of its result. Nothing if it must scan. */
export function selectRanges(key: KeySchema, { where, order }: Select): SelectRange[] | undefined {
  const branches = keyBranches(key, where);
  if (!namesPartitions(key, branches)) {
    if (order.length === 0) return undefined;
    throw invalid('Must have at least one non-optional hash key condition in WHERE clause when using ORDER BY clause.');
  }
  const descending = order.some((each) => each.descending && key.sort.some(({ name }) => name === each.attribute));
  const partitions = new Map<string, SelectRange[]>();
  for (const branch of branches) {
    const read = rangeOf(key, branch, descending ? 'descending' : 'ascending');
    const ranges = partitions.get(read.range.partition) ?? [];
    if (read.range.low < read.range.high) ranges.push(read);
    partitions.set(read.range.partition, ranges);
  }
  if (partitions.size > MAX_PARTITIONS) {
    throw invalid(`Too many decomposed read operations for a given query: at most ${MAX_PARTITIONS} partition keys`);
  }
  checkOrder(key, order, partitions.size);
  const ranges = [...partitions.values()].flatMap((each) => (descending ? merged(each).reverse() : merged(each)));
  // The sort is stable, so each partition's ranges keep their order.
  return ranges.sort((a, b) => comparePartitions(key, order, a, b));
}

function rangeOf(key: KeySchema, branch: Branch, direction: KeyRange['direction']): SelectRange {
  const equalities = leadingEqualities(key, branch);
  let range = keyRange(key, equalities, direction);
  for (const test of branch) {
    if (test.attribute !== key.attributes[equalities.length]?.name) continue;
    const { low, high } = keyRange(key, [...equalities, test], direction);
    if (low > range.low) range = { ...range, low };
    if (high < range.high) range = { ...range, high };
  }
  return { range, partitionKey: equalities.slice(0, key.partition.length).map(({ value }) => value) };
}

/** Joins ranges that overlap, so that no item is returned twice. */
function merged(ranges: SelectRange[]): SelectRange[] {
  const result: SelectRange[] = [];
  for (const next of ranges.sort((a, b) => Number(a.range.low > b.range.low) - Number(a.range.low < b.range.low))) {
    const last = result.at(-1);
    if (last === undefined || next.range.low >= last.range.high) result.push(next);
    else if (next.range.high > last.range.high) {
      result[result.length - 1] = { ...last, range: { ...last.range, high: next.range.high } };
    }
  }
  return result;
}

/** Only an order that the stored one can give: partitions first, then the sort attributes in turn and all one way. */
function checkOrder(key: KeySchema, order: readonly Ordering[], partitions: number): void {
  const positions = order.map(({ attribute }) => key.attributes.findIndex(({ name }) => name === attribute));
  const stranger = order[positions.indexOf(-1)];
  if (stranger) {
    throw invalid(`Variable reference ${stranger.attribute} in ORDER BY clause must be part of the primary key`);
  }
  const bySort = order.filter((_, place) => (positions[place] as number) >= key.partition.length);
  if (
    bySort.some((each, place) => each.attribute !== key.sort[place]?.name || each.descending !== bySort[0]?.descending)
  ) {
    throw invalid('ORDER BY must name the sort key attributes in their order, and all in one direction');
  }
  if (bySort[0] === undefined || partitions < 2) return;
  if (new Set(positions.slice(0, order.indexOf(bySort[0]))).size < key.partition.length) {
    throw invalid(
      'Must have hash key in ORDER BY clause when more than one hash key condition specified in WHERE clause.',
    );
  }
}

function comparePartitions(key: KeySchema, order: readonly Ordering[], a: SelectRange, b: SelectRange): number {
  for (const { attribute, descending } of order) {
    const position = key.partition.findIndex(({ name }) => name === attribute);
    const partOf = ({ partitionKey }: SelectRange): AttributeValue => partitionKey[position] as AttributeValue;
    const difference = position >= 0 && compareScalars(partOf(a), partOf(b));
    if (difference) return descending ? -difference : difference;
  }
  return 0;
}
