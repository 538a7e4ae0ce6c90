import { getOwn, type Item } from '../../engine/attribute-value.ts';
import { invalidInput } from '../../errors.ts';
import type { ItemAddress } from '../batches/fetch-items.ts';
import type { Entity } from '../entity.ts';
import { onDemand } from '../on-demand.ts';
import type { Values } from '../plan.ts';
import type { Session } from '../session.ts';
import { scoped } from '../tenant.ts';
import { rewrite } from '../validation.ts';
import type { Selection } from './selection.ts';

/** Decodes items, and adds the relations named: each is one batch for all of the items. */
export async function presentAll(
  session: Session,
  selection: Selection,
  include: readonly string[] | undefined,
  items: readonly Item[],
): Promise<Values[]> {
  const results = items.map((item) => selection.present(item));
  if (include) await Promise.all(include.map((name) => attach(session, selection.entity, name, items, results)));
  return results;
}

export function relationFields(entity: Entity, name: string): Readonly<Record<string, string>> {
  const relation = getOwn(entity.options.relations ?? {}, name);
  if (!relation) throw invalidInput(`${entity.name} has no relation ${JSON.stringify(name)}`, { entity: entity.name });
  return relation.key;
}

async function attach(
  session: Session,
  entity: Entity,
  name: string,
  items: readonly Item[],
  results: Values[],
): Promise<void> {
  const mapping = relationFields(entity, name);
  const target = session.shared.entities.get(entity.options.relations?.[name]?.entity as string) as Entity;
  const addresses = items.map((item): ItemAddress | undefined => {
    const own = entity.decodeFields(item, Object.values(mapping));
    const pairs = Object.entries(mapping).map(([theirs, ours]) => [theirs, own[ours]] as const);
    if (pairs.some(([, value]) => value === undefined || value === null)) return undefined;
    const key: Values = scoped(session, target, Object.fromEntries(pairs));
    for (const [field, value] of pairs) key[field] = rewrite(target.path(field).schema, value);
    return { table: target.table, key: target.key(key) };
  });
  const { fetchItems } = await onDemand();
  const now = session.nowFor(target);
  for (const [position, related] of (await fetchItems(session, addresses, false)).entries()) {
    (results[position] as Values)[name] = target.isLive(related, now)
      ? target.visible(target.decode(related))
      : undefined;
  }
}
