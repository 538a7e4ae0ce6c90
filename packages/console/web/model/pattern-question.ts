import type { Item } from '@keyweave/core/engine/attribute-value';
import type { KeyOutline, PatternOutline } from '@keyweave/core/model/outline';
import type { FieldInfo, PatternRequest } from '../../src/protocol.ts';
import { newTest, type TestDraft, toTest } from '../items/test-drafts.ts';
import { FIELD_TYPES, fromDraft } from '../lib/drafts.ts';

const PAGE_SIZE = 25;

/** An access pattern's form, as it is typed and as the address holds it. */
export interface PatternQuestion {
  /** One for each field of the partition key, then of the sort key. */
  keys: TestDraft[];
  filters: TestDraft[];
  descending: boolean;
}

export function fieldNames(keys: readonly KeyOutline[]): string[] {
  return [...new Set(keys.flatMap(({ fields }) => fields))];
}

export function newQuestion({ partition, sort }: PatternOutline, fields: readonly FieldInfo[]): PatternQuestion {
  const required = fieldNames(partition);
  const keys = fieldNames([...partition, ...sort]).map((name) => {
    const { kind, choices } = fields.find((field) => field.name === name) as FieldInfo;
    const first = required.includes(name) ? (choices?.[0] ?? '') : '';
    return { ...newTest(name, FIELD_TYPES[kind]), first };
  });
  return { keys, filters: [], descending: false };
}

export function toRequest(pattern: PatternOutline, { keys, filters, descending }: PatternQuestion): PatternRequest {
  const required = fieldNames(pattern.partition);
  const given = keys.filter(({ name, first }) => first !== '' || required.includes(name));
  const range = given.find(({ operator }) => operator !== 'eq');
  if (range && range !== given.at(-1))
    throw new Error(`${range.name} has a range, so the fields after it must be empty. Use a filter for them`);
  const key: Item = Object.fromEntries(
    given
      .filter((test) => test !== range)
      .map(({ name, type, first }) => [name, fromDraft({ type, text: first }, name)]),
  );
  const { name } = pattern;
  return { name, key, range: range && toTest(range), filters: filters.map(toTest), descending, limit: PAGE_SIZE };
}
