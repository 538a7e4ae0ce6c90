import type { AttributeValue } from '@keyweave/core/engine/attribute-value';
import { type Condition, conditionPaths, type KeyTest } from '../../expressions/index.ts';
import { AFTER_ALL, encodePrefix, encodeSortKey, hashKey, justAfter } from '../../items/key-encoding.ts';
import { keyValueFault, NOT_VALID } from '../../items/key-rules.ts';
import type { Range } from '../../storage/reader.ts';
import type { Bytes, RowPosition } from '../../storage/rows.ts';
import type { KeyAttribute, KeySchema } from '../../tables/table.ts';
import { invalid, invalidParameter } from '../../validation/invalid.ts';

type KeyRange = Exclude<Range, { direction: 'across' }>;

const UNSUPPORTED = 'Query key condition not supported';
const MULTI_ATTRIBUTE_RULE =
  'Every HASH attribute needs an equality, and a RANGE attribute needs an equality on each one before it';

/** The rows that a key condition selects: `=` on the whole partition key, then tests on leading sort attributes. */
export function keyRange(key: KeySchema, tests: readonly KeyTest[], direction: KeyRange['direction']): KeyRange {
  const refuse = (reason: string): never => {
    throw invalid(key.partition.length > 1 || key.sort.length > 1 ? `${reason}. ${MULTI_ATTRIBUTE_RULE}` : reason);
  };
  const missed = ({ name }: KeyAttribute): never => refuse(`Query condition missed key schema element: ${name}`);
  const partitionTests = key.partition.map((attribute) => testOf(attribute, tests) ?? missed(attribute));
  const sortTests = key.sort
    .slice(0, tests.length - key.partition.length)
    .map((each) => testOf(each, tests) ?? missed(each));
  const last = sortTests.at(-1);
  const leading = sortTests.slice(0, -1);
  const leftOver = partitionTests.length + sortTests.length < tests.length;
  if (leftOver || !partitionTests.every(isEquality) || !leading.every(isEquality)) refuse(UNSUPPORTED);
  const prefix = encodeSortKey(leading.map((test) => test.value));
  const [low, high] = last === undefined ? ['', AFTER_ALL] : boundsOf(last);
  return {
    direction,
    partition: hashKey(partitionTests.map((test) => test.value)),
    low: prefix + low,
    high: prefix + high,
  };
}

/** For the filter that goes with a key condition. */
export function checkNonKeyFilter(key: KeySchema, filter: Condition | undefined): void {
  for (const [attribute] of filter ? conditionPaths(filter) : []) {
    if (key.attributes.some((each) => each.name === attribute))
      throw invalid(
        `Filter Expression can only contain non-primary key attributes: Primary key attribute: ${attribute}`,
      );
  }
}

export function resumeKeyRange(range: KeyRange, start: RowPosition): KeyRange {
  if (start.partition !== range.partition) {
    throw invalid('The provided starting key is outside query boundaries based on provided conditions');
  }
  if (start.sort < range.low || start.sort >= range.high) {
    throw invalid('The provided starting key does not match the range key predicate');
  }
  return range.direction === 'ascending' ? { ...range, low: justAfter(start.sort) } : { ...range, high: start.sort };
}

function testOf(attribute: KeyAttribute, tests: readonly KeyTest[]): KeyTest | undefined {
  const test = tests.find((each) => each.attribute === attribute.name);
  if (test === undefined) return undefined;
  checkOperand(attribute, test.value);
  if (test.operator === 'BETWEEN') checkOperand(attribute, test.upper);
  if (test.operator === 'begins_with' && attribute.type === 'N') throw invalid(UNSUPPORTED);
  return test;
}

function checkOperand({ name, type }: KeyAttribute, value: AttributeValue): void {
  if (value[type] === undefined) throw invalidParameter('Condition parameter type does not match schema type');
  const fault = keyValueFault(name, value);
  if (fault !== undefined) throw invalid(NOT_VALID + fault);
}

function isEquality(test: KeyTest): boolean {
  return test.operator === '=';
}

function boundsOf(test: KeyTest): [low: Bytes, high: Bytes] {
  const first = test.operator === 'begins_with' ? encodePrefix(test.value) : encodeSortKey([test.value]);
  const afterLast = first + AFTER_ALL;
  switch (test.operator) {
    case '=':
    case 'begins_with':
      return [first, afterLast];
    case '<':
      return ['', first];
    case '<=':
      return ['', afterLast];
    case '>':
      return [afterLast, AFTER_ALL];
    case '>=':
      return [first, AFTER_ALL];
    case 'BETWEEN':
      return [first, encodeSortKey([test.upper]) + AFTER_ALL];
  }
}
