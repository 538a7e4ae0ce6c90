// What BatchGetItem and BatchWriteItem share.
import { hasRepeatedItem } from '../../items/transaction.ts';
import type { RowAddress } from '../../storage/rows.ts';
import { Constraints } from '../../validation/constraints.ts';
import { invalid } from '../../validation/invalid.ts';

/** Each table's name or ARN, as given, with what is asked of it. */
export function requestEntries<Request>(items: Record<string, Request>, operation: string): [string, Request][] {
  const entries = new Constraints().optional(items, 'requestItems', 'map') ? Object.entries(items) : [];
  if (entries.length === 0) throw invalid(`The requestItems parameter is required for ${operation}`);
  return entries;
}

export function checkTotal(count: number, most: number, operation: string): void {
  if (count > most) throw invalid(`Too many items requested for the ${operation} call`);
}

export function checkDistinct(planned: readonly { address: RowAddress }[]): void {
  if (hasRepeatedItem(planned)) throw invalid('Provided list of item keys contains duplicates');
}
