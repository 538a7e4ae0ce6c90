import { setImmediate } from 'node:timers/promises';
import type { Item } from '../../engine/attribute-value.ts';
import { KeyweaveError } from '../../errors.ts';
import type { Session } from '../session.ts';
import { fetchItems, type ItemAddress } from './fetch-items.ts';

interface Gathering {
  readonly addresses: ItemAddress[];
  readonly items: Promise<(Item | undefined)[]>;
}

const EVENTUAL = new WeakMap<Session, Gathering>();
const CONSISTENT = new WeakMap<Session, Gathering>();

/** Joins the gets that are made in one turn of the event loop. Nothing is kept afterwards. */
export async function coalescedGet(
  session: Session,
  address: ItemAddress,
  consistent: boolean,
): Promise<Item | undefined> {
  const gatherings = consistent ? CONSISTENT : EVENTUAL;
  let gathering = gatherings.get(session);
  if (!gathering) {
    const addresses: ItemAddress[] = [];
    const items = setImmediate().then(() => {
      gatherings.delete(session);
      return fetchItems(session, addresses, consistent);
    });
    gathering = { addresses, items };
    gatherings.set(session, gathering);
  }
  const position = gathering.addresses.push(address) - 1;
  try {
    return (await gathering.items)[position];
  } catch (error) {
    // One bad key, or one missing table, refuses a whole batch. It must not fail the other callers.
    if (!(error instanceof KeyweaveError && (error.code === 'InvalidInput' || error.code === 'TableNotFound')))
      throw error;
    return (
      await session.send('GetItem', { TableName: address.table.name, Key: address.key, ConsistentRead: consistent })
    ).Item;
  }
}
