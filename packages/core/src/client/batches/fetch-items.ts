import type { Item } from '../../engine/attribute-value.ts';
import type { KeysToGet } from '../../engine/item-operations.ts';
import { itemId } from '../item-id.ts';
import type { Session } from '../session.ts';
import type { Table } from '../table.ts';
import { inChunks, mapLimited } from './map-limited.ts';
import { REQUESTS_AT_ONCE, resendUntilDone } from './resend.ts';

const MAX_BATCH_KEYS = 100;

export interface ItemAddress {
  readonly table: Table;
  readonly key: Item;
}

export function tableNamed(session: Session, name: string): Table {
  return session.shared.tables.find((table) => table.name === name) as Table;
}

/** Reads any number of items in batches, each once, and answers in the order asked. */
export async function fetchItems(
  session: Session,
  addresses: readonly (ItemAddress | undefined)[],
  consistent: boolean,
): Promise<(Item | undefined)[]> {
  const ids = addresses.map((address) => address && itemId(address.table, address.key));
  const wanted = new Map<string, ItemAddress>();
  for (const [position, id] of ids.entries()) if (id !== undefined) wanted.set(id, addresses[position] as ItemAddress);
  const found = new Map<string | undefined, Item>();
  await mapLimited(inChunks([...wanted], MAX_BATCH_KEYS), REQUESTS_AT_ONCE, (chunk) => {
    const pending = new Map(chunk);
    return resendUntilDone(session, pending, async () => {
      const requests: Record<string, KeysToGet> = {};
      for (const { table, key } of pending.values()) {
        if (!Object.hasOwn(requests, table.name)) requests[table.name] = { Keys: [], ConsistentRead: consistent };
        requests[table.name]?.Keys.push(key);
      }
      const { Responses, UnprocessedKeys = {} } = await session.send('BatchGetItem', { RequestItems: requests });
      for (const [name, items] of Object.entries(Responses))
        for (const item of items) found.set(itemId(tableNamed(session, name), item), item);
      const left = new Set(
        Object.entries(UnprocessedKeys).flatMap(([name, { Keys }]) =>
          Keys.map((key) => itemId(tableNamed(session, name), key)),
        ),
      );
      for (const id of pending.keys()) if (!left.has(id)) pending.delete(id);
    });
  });
  return ids.map((id) => found.get(id));
}
