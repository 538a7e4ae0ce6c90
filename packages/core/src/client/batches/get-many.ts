import { isPlainObject } from '../../codecs/containers.ts';
import type { Item } from '../../engine/attribute-value.ts';
import { isServiceError } from '../../engine/service-error.ts';
import { invalidInput, KeyweaveError } from '../../errors.ts';
import { backOff } from '../backoff.ts';
import type { Entity } from '../entity.ts';
import { itemId } from '../item-id.ts';
import type { Values } from '../plan.ts';
import { type GetArguments, storedKey } from '../reads/get.ts';
import { presentAll } from '../reads/relations.ts';
import { Selection } from '../reads/selection.ts';
import { codeFor } from '../service-errors.ts';
import type { Session } from '../session.ts';
import { contention, MAX_ATTEMPTS } from '../writes/attempt.ts';
import { MAX_ACTIONS } from '../writes/transaction.ts';
import { fetchItems, type ItemAddress } from './fetch-items.ts';
import { checkIterable } from './write-many.ts';

type Fetch = (addresses: ItemAddress[]) => Promise<(Item | undefined)[]>;

export function entityNamed(session: Session, name: unknown): Entity {
  const entity = session.shared.entities.get(name as string);
  if (!entity) throw invalidInput(`The model has no entity ${JSON.stringify(name)}`);
  return entity;
}

/** Reads lists of keys by entity, and answers in the same shape. */
async function getGroups(
  session: Session,
  groups: unknown,
  options: GetArguments,
  fetch: Fetch,
): Promise<Record<string, (Values | undefined)[]>> {
  if (!isPlainObject(groups)) throw invalidInput('Give a list of keys for each entity, as in { Order: [key] }');
  const addresses: ItemAddress[] = [];
  const ranges: [Entity, number, number][] = [];
  for (const [name, keys] of Object.entries(groups)) {
    const entity = entityNamed(session, name);
    const start = addresses.length;
    for await (const key of checkIterable(keys))
      addresses.push({ table: entity.table, key: storedKey(session, entity, key) });
    ranges.push([entity, start, addresses.length]);
  }
  const stored = await fetch(addresses);
  const results: Record<string, (Values | undefined)[]> = {};
  for (const [entity, start, end] of ranges) {
    const now = session.nowFor(entity);
    const items = stored.slice(start, end).map((item) => (entity.isLive(item, now) ? item : undefined));
    const rows = (
      await presentAll(
        session,
        new Selection(entity, options.select),
        options.include,
        items.filter((item) => item !== undefined),
      )
    ).values();
    results[entity.name] = items.map((item) => item && rows.next().value);
  }
  return results;
}

export function getMany(
  session: Session,
  groups: unknown,
  options: GetArguments = {},
): Promise<Record<string, (Values | undefined)[]>> {
  return getGroups(session, groups, options, (addresses) =>
    fetchItems(session, addresses, options.consistent === true),
  );
}

export function transactGet(session: Session, groups: unknown): Promise<Record<string, (Values | undefined)[]>> {
  return getGroups(session, groups, {}, async (addresses) => {
    const distinct = new Map(addresses.map((address) => [itemId(address.table, address.key), address]));
    if (distinct.size > MAX_ACTIONS)
      throw invalidInput(`transactGet reads at most ${MAX_ACTIONS} items, not ${distinct.size}`);
    const items = distinct.size === 0 ? [] : await readAtOnce(session, [...distinct.values()]);
    const found = new Map([...distinct.keys()].map((id, position) => [id, items[position]]));
    return addresses.map(({ table, key }) => found.get(itemId(table, key)));
  });
}

async function readAtOnce(session: Session, addresses: ItemAddress[]): Promise<(Item | undefined)[]> {
  const input = { TransactItems: addresses.map(({ table, key }) => ({ Get: { TableName: table.name, Key: key } })) };
  for (let tries = 0; tries < MAX_ATTEMPTS; tries++) {
    try {
      return (await session.sendRaw('TransactGetItems', input, true)).Responses.map((response) => response?.Item);
    } catch (error) {
      if (!isServiceError(error, 'TransactionCanceledException')) throw session.failure(error);
      const reason = error.details.CancellationReasons?.find(
        ({ Code }) => Code !== 'None' && Code !== 'TransactionConflict',
      );
      if (reason)
        throw new KeyweaveError(codeFor(reason.Code), `transactGet: ${reason.Message ?? reason.Code}`, {
          cause: error,
        });
    }
    await backOff(session, tries, 1, 250);
  }
  throw contention('transactGet');
}
