import { resendUntilDone } from '../client/batches/resend.ts';
import type { Session } from '../client/session.ts';
import type { Item } from '../engine/attribute-value.ts';
import type { PageOutput } from '../engine/item-operations.ts';

/** Sends one request, again for as long as the table is throttled. */
export async function patiently<Result>(session: Session, send: () => Promise<Result>): Promise<Result> {
  const unsent = new Map([['', send]]);
  let result: Result | undefined;
  await resendUntilDone(session, unsent, async () => {
    result = await send();
    unsent.clear();
  });
  return result as Result;
}

/** Every item of a table, by consistent reads. The next page is fetched while the caller works on this one. */
export async function* scanPages(session: Session, TableName: string): AsyncGenerator<Item[]> {
  function fetchPage(start?: Item): Promise<PageOutput> {
    const request = { TableName, ConsistentRead: true, ...(start && { ExclusiveStartKey: start }) };
    const page = patiently(session, () => session.send('Scan', request));
    // It may fail before it is awaited, or never be awaited.
    page.catch(() => {});
    return page;
  }
  for (let next: Promise<PageOutput> | undefined = fetchPage(); next; ) {
    const { Items = [], LastEvaluatedKey }: PageOutput = await next;
    next = LastEvaluatedKey && fetchPage(LastEvaluatedKey);
    yield Items;
  }
}
