import type { Item } from '../../engine/attribute-value.ts';
import { invalidInput } from '../../errors.ts';
import { checkOptions } from '../writes/intent.ts';
import { Cursors } from './cursor.ts';
import { fill, openReader } from './reader.ts';
import type { Source } from './source.ts';

export interface PageOptions {
  /** How many items the page holds, unless fewer remain. */
  limit: number;
  /** The `cursor` or `previous` of another page of the same query. */
  cursor?: string | null | undefined;
  /** Stops after this many requests, with a cursor, even if the page is not full. It needs `cursorSecret`. */
  maxRequests?: number | undefined;
}

export interface Page<Items> {
  items: Items;
  /** Leads to the next page. Absent when nothing more can follow. */
  cursor: string | undefined;
  /** Leads to the page before. Absent on the first page, and in a scan. */
  previous: string | undefined;
}

function checkCount(source: Source, name: string, value: unknown, least: number): void {
  if (!Number.isSafeInteger(value) || (value as number) < least)
    throw invalidInput(`${source.target.label}: ${name} must be a whole number, ${least} or more`);
}

export async function readPage(source: Source, options: PageOptions): Promise<Page<Item[]>> {
  checkOptions(source.entity, 'page', options, ['limit', 'cursor', 'maxRequests']);
  const { limit, cursor, maxRequests } = options ?? {};
  const { segments } = source.question;
  checkCount(source, 'limit', limit, 1);
  if (maxRequests !== undefined) checkCount(source, 'maxRequests', maxRequests, source.lanes().length);
  if (segments && segments.only === undefined)
    throw invalidInput(`${source.target.label}: a parallel scan has no pages. Page through each segment()`);
  const cursors = new Cursors(source);
  cursors.requireDiscretion(maxRequests !== undefined);
  const from = cursor === undefined || cursor === null || cursor === '' ? undefined : cursors.read(cursor);
  const backward = from?.backward === true;
  // One more than wanted shows whether another page follows, without another request.
  const { items, end } = await fill(openReader(source, backward, from?.position), limit, limit + 1, maxRequests);
  const onward = end && cursors.write({ position: end, backward });
  // From an empty page, the way back starts where reading stopped, which may be the end of the range.
  const back =
    from?.position && source.key ? cursors.write({ position: items[0] ?? end, backward: !backward }) : undefined;
  return backward
    ? { items: items.reverse(), cursor: back, previous: onward }
    : { items, cursor: onward, previous: back };
}
