import type { Operator, Test } from '../../src/protocol.ts';
import { type DraftType, fromDraft } from '../lib/drafts.ts';

/** A key condition or a filter, as it is typed. */
export interface TestDraft {
  name: string;
  operator: Operator;
  type: DraftType;
  first: string;
  second: string;
}

export const KEY_OPERATORS = {
  eq: 'equals',
  beginsWith: 'begins with',
  lt: 'is below',
  lte: 'is at most',
  gt: 'is above',
  gte: 'is at least',
  between: 'is between',
} as const;

export const FILTER_OPERATORS: Readonly<Record<Operator, string>> = {
  ...KEY_OPERATORS,
  ne: 'is not',
  contains: 'contains',
  exists: 'exists',
  missing: 'is missing',
};

export function newTest(name: string, type: DraftType): TestDraft {
  return { name, operator: 'eq', type, first: '', second: '' };
}

export function operandCount(operator: Operator): number {
  return operator === 'exists' || operator === 'missing' ? 0 : operator === 'between' ? 2 : 1;
}

export function toTest({ name, operator, type, first, second }: TestDraft): Test {
  if (name === '') throw new Error('A filter needs an attribute');
  const texts = [first, second].slice(0, operandCount(operator));
  return { name, operator, values: texts.map((text) => fromDraft({ type, text }, name)) };
}
