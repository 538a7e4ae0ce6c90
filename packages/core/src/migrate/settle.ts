import type { Entity } from '../client/entity.ts';
import type { Session } from '../client/session.ts';
import type { Item } from '../engine/attribute-value.ts';
import { KeyweaveError } from '../errors.ts';
import { shapeOf } from '../upgrade/shape.ts';
import { Rewriter } from './rewriter.ts';

/** Upgrades the item under one key, ahead of a write. Says whether there was one in an older shape. */
export async function settle(session: Session, entity: Entity, key: Item, isBeingReplaced: boolean): Promise<boolean> {
  const stored = await session.readConsistently(entity.table, key);
  if (!stored || !entity.plan.owns(stored) || shapeOf(stored) >= entity.shape) return false;
  const rewriter = new Rewriter(session, entity, { reshape: true, rotate: false, unsealed: [], purge: [] });
  try {
    await rewriter.apply(rewriter.plan(stored));
    return true;
  } catch (error) {
    // Overwriting or deleting an item that cannot be upgraded is how it gets mended.
    if (isBeingReplaced && error instanceof KeyweaveError && error.code === 'CorruptItem') return false;
    throw error;
  }
}
