import { mapLimited } from '../client/batches/map-limited.ts';
import { inShard } from '../client/derivations.ts';
import type { Entity } from '../client/entity.ts';
import { Expression } from '../client/expression.ts';
import type { KeyPart, Pattern, Values } from '../client/plan.ts';
import type { Session } from '../client/session.ts';
import type { AttributeValue, Item } from '../engine/attribute-value.ts';
import type { QueryInput } from '../engine/item-operations.ts';
import { KeyweaveError } from '../errors.ts';
import { shapeOf } from '../upgrade/shape.ts';
import type { Upgrader } from '../upgrade/upgrader.ts';
import { Rewriter } from './rewriter.ts';

/** A query must not turn into a migration of its own: a larger partition waits for `migrate`. */
const MOST_PAGES = 4;
const PAGE_ITEMS = 1000;
const WRITES_AT_ONCE = 16;
const REMEMBERED_PARTITIONS = 10_000;

const settledRanges = new WeakMap<Entity, Set<string>>();

function isOld(entity: Entity, stored: Item): boolean {
  return entity.plan.owns(stored) && shapeOf(stored) < entity.shape;
}

async function upgradeStored(session: Session, entity: Entity, stored: Item): Promise<void> {
  const rewriter = new Rewriter(session, entity, { reshape: true, rotate: false, unsealed: [], purge: [] });
  await rewriter.apply(rewriter.plan(stored));
}

/** Upgrades the item under one key, ahead of a write. Says whether there was one in an older shape. */
export async function settle(session: Session, entity: Entity, key: Item, isBeingReplaced: boolean): Promise<boolean> {
  const stored = await session.readConsistently(entity.table, key);
  if (!stored || !isOld(entity, stored)) return false;
  try {
    await upgradeStored(session, entity, stored);
    return true;
  } catch (error) {
    // Overwriting or deleting an item that cannot be upgraded is how it gets mended.
    if (isBeingReplaced && error instanceof KeyweaveError && error.code === 'CorruptItem') return false;
    throw error;
  }
}

/** The queries that find an entity's items under one form of its key. */
function rangesOf(entity: Entity, { parts, shards }: Pattern, values: Values): QueryInput[] {
  const [partition, sort] = parts as [KeyPart, KeyPart?];
  const value = entity.build(partition, values);
  const prefix = sort?.template?.literals[0];
  const partitions: AttributeValue[] = shards ? Array.from({ length: shards }, (_, n) => inShard(value, n)) : [value];
  return partitions.map((each) => {
    const expression = new Expression();
    const terms = [expression.equals(partition.attribute, each)];
    if (prefix) terms.push(`begins_with(${expression.name(sort.attribute)}, ${expression.value({ S: prefix })})`);
    const request: QueryInput = { TableName: entity.table.name, KeyConditionExpression: terms.join(' AND ') };
    return expression.attachTo({ ...request, ConsistentRead: true, Limit: PAGE_ITEMS });
  });
}

async function settleRange(session: Session, entity: Entity, request: QueryInput): Promise<boolean> {
  for (let pages = 0, start = {}; pages < MOST_PAGES; pages++) {
    const { Items = [], LastEvaluatedKey } = await session.send('Query', { ...request, ...start });
    const old = Items.filter((item) => isOld(entity, item));
    await mapLimited(old, WRITES_AT_ONCE, (item) => upgradeStored(session, entity, item));
    if (!LastEvaluatedKey) return true;
    start = { ExclusiveStartKey: LastEvaluatedKey };
  }
  return false;
}

/**
 * Upgrades an entity's items in one partition, and those that belong there, ahead of a query. Says no if the
 * partition is too large, or if `values` do not tell where its items used to be.
 */
export async function settlePartition(session: Session, entity: Entity, values: Values): Promise<boolean> {
  const steps = (entity.upgrader as Upgrader).pending();
  const former = steps.flatMap(({ formerKey }) => formerKey ?? []);
  const given = entity.plan.key.parts[0]?.fields ?? [];
  const isKnown = (field: string): boolean =>
    given.includes(field) && Object.hasOwn(values, field) && !steps.some(({ changes }) => changes.includes(field));
  const keys = [...former, entity.plan.key];
  if (!keys.every(({ parts }) => parts[0]?.fields.every(isKnown))) return false;
  let settled = settledRanges.get(entity);
  if (!settled || settled.size >= REMEMBERED_PARTITIONS) {
    settled = new Set();
    settledRanges.set(entity, settled);
  }
  for (const request of keys.flatMap((key) => rangesOf(entity, key, values))) {
    const id = JSON.stringify(request);
    if (!settled.has(id) && !(await settleRange(session, entity, request))) return false;
    settled.add(id);
  }
  return true;
}
