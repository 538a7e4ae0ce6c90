import { pick } from '../client/derivations.ts';
import type { Entity } from '../client/entity.ts';
import { contention, MAX_ATTEMPTS } from '../client/writes/attempt.ts';
import type { Action } from '../client/writes/intent.ts';
import {
  type MarkerChange,
  markerAction,
  markerChanges,
  markerFields,
  OWNER_ATTRIBUTE,
} from '../client/writes/unique.ts';
import type { Item } from '../engine/attribute-value.ts';
import type { PutAction } from '../engine/item-operations.ts';
import { pinned, type Rewriter, sendActions } from './rewriter.ts';
import { changedAttributes } from './wanted-item.ts';

/** The markers that an item should hold. */
export function claimsOf(entity: Entity, stored: Item | undefined, now: number): MarkerChange[] {
  if (!stored || entity.unique.length === 0 || !entity.plan.owns(stored)) return [];
  const item = entity.upgrader?.upgrade(stored) ?? stored;
  return entity.isExpired(item, now)
    ? []
    : markerChanges(entity, item, undefined, entity.decodeFields(item, markerFields(entity)));
}

export function fulfils(marker: Item | undefined, claim: MarkerChange): boolean {
  return !!marker && changedAttributes(marker, (markerAction(claim, 0).request as PutAction).Item).length === 0;
}

export function holderKey({ table }: Entity, marker: Item): Item {
  const parts: string[] = JSON.parse(marker[OWNER_ATTRIBUTE]?.S as string);
  return Object.fromEntries(
    table.keyAttributes.map((attribute, position) => [attribute, { S: parts[position] as string }]),
  );
}

/** Whether the item that a marker names really has its value. */
export function isHeld(entity: Entity, marker: Item, holder: Item | undefined, now: number): boolean {
  const { partitionKey } = entity.table;
  return claimsOf(entity, holder, now).some(({ key }) => key[partitionKey]?.S === marker[partitionKey]?.S);
}

function unchanged({ entity, sources }: Rewriter, Key: Item, item: Item | undefined): Action {
  return { kind: 'ConditionCheck', request: pinned({ TableName: entity.table.name, Key }, item, sources) };
}

/** Deletes a marker that an older release left behind, unless it or its holder has changed. */
export async function releaseOrphan(rewriter: Rewriter, marker: Item, holder: Item | undefined): Promise<boolean> {
  const { session, entity } = rewriter;
  const { name, keyAttributes } = entity.table;
  const request = pinned({ TableName: name, Key: pick(marker, keyAttributes) }, marker, [OWNER_ATTRIBUTE]);
  const failed = await sendActions(session, [
    unchanged(rewriter, holderKey(entity, marker), holder),
    { kind: 'Delete', request },
  ]);
  return failed.length === 0;
}

/** Gives an item the marker for one constraint. If another item has the same value, gives that item's key instead. */
export async function takeMarker(
  rewriter: Rewriter,
  first: Item,
  fields: readonly string[],
): Promise<Item | undefined> {
  const { session, entity } = rewriter;
  const { table } = entity;
  const key = pick(first, table.keyAttributes);
  let item: Item | undefined = first;
  for (let tries = 0; tries < MAX_ATTEMPTS; tries++) {
    const now = session.shared.now();
    const claim = claimsOf(entity, item, now).find((each) => each.fields === fields);
    if (!claim) return undefined;
    const [failed] = await sendActions(session, [
      unchanged(rewriter, key, item),
      markerAction({ ...claim, isHeld: true }, now),
    ]);
    if (failed === undefined) return undefined;
    const marker = failed === 1 ? await session.readConsistently(table, claim.key) : undefined;
    if (marker?.[OWNER_ATTRIBUTE] && marker[OWNER_ATTRIBUTE].S !== claim.claim?.owner) {
      const holder = await session.readConsistently(table, holderKey(entity, marker));
      if (isHeld(entity, marker, holder, now)) return holderKey(entity, marker);
      await releaseOrphan(rewriter, marker, holder);
    }
    item = await session.readConsistently(table, key);
  }
  throw contention(`${entity.name}.migrate`);
}
