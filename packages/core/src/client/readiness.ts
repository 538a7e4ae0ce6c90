import { KeyweaveError } from '../errors.ts';
import { type LayoutRecord, readLayout } from '../push/layout-record.ts';
import type { Entity } from './entity.ts';
import type { Pattern } from './plan.ts';
import type { Source } from './reads/source.ts';
import type { Session } from './session.ts';
import type { Table } from './table.ts';
import type { MarkerChange } from './writes/unique.ts';

export function notReady(label: string, cause?: unknown): KeyweaveError {
  return new KeyweaveError(
    'IndexNotReady',
    `${label} could miss items that were stored before the model changed. Run db.push() or \`keyweave push\`, and \`keyweave migrate\` if that asks for it`,
    { cause },
  );
}

/** A unique constraint can be relied on by writes as soon as every value in use has a marker. */
export function noteReadiness(table: Table, { entries }: LayoutRecord): void {
  for (const [id, { state, kind }] of Object.entries(entries))
    if (state === 'ready' || (state === 'guarded' && kind === 'unique')) table.ready.add(id);
}

/** It goes to the client's own engine, so `measure` does not count this one-time read. */
export async function refreshReadiness(session: Session, table: Table): Promise<void> {
  noteReadiness(table, await readLayout(session.with({ engine: session.shared.engine }), table));
}

/** The fields whose stored values decide which items a read finds, or in what order. */
function fieldsReliedOn(
  { target: { pattern } }: Source,
  entity: Entity,
  filtered: Iterable<string>,
): (string | undefined)[] {
  const own = patternIn(entity, pattern?.index);
  const keyed = own
    ? [...own.parts.flatMap((part) => part.fields), ...Object.keys(own.when ?? {}), ...(own.projected ?? [])]
    : [];
  return [...keyed, ...filtered, entity.options.ttl];
}

function patternIn(entity: Entity, index: string | undefined): Pattern | undefined {
  return index === undefined ? undefined : Object.values(entity.plan.patterns).find((each) => each.index === index);
}

function upgradesInTheWay(source: Source, entity: Entity): string[] {
  const pending = entity.upgrader?.pending() ?? [];
  if (pending.length === 0) return [];
  const own = patternIn(entity, source.target.pattern?.index);
  const relied = fieldsReliedOn(source, entity, source.tested);
  const followsTableKey =
    !own ||
    own.local ||
    own.shards ||
    source.isHydrated ||
    own.parts.some((part) => entity.table.keyAttributes.includes(part.attribute));
  return pending
    .filter(
      ({ formerKey, changes }) => (formerKey && followsTableKey) || changes.some((field) => relied.includes(field)),
    )
    .map(({ id }) => id);
}

function fillsInTheWay(source: Source, entity: Entity): string[] {
  const { ready, fieldIds } = entity.table;
  const unfilled = fieldIds.get(entity.name)?.filter(({ id }) => !ready.has(id));
  if (!unfilled?.length) return [];
  // A missing constant is tested as that constant, so a filter needs none to be stored.
  const filtered = [...source.tested].filter((field) => !entity.plan.members[field]?.fallback);
  const relied = fieldsReliedOn(source, entity, filtered);
  return unfilled.filter(({ field }) => relied.includes(field)).map(({ id }) => id);
}

/** A query of one partition of the table need not wait for upgrades: it brings that partition up to date itself. */
async function makeReadable(source: Source, ids: readonly string[]): Promise<boolean> {
  const { table, target, key } = source;
  const session = source.session.with({ engine: source.session.shared.engine });
  const record = await readLayout(session, table);
  noteReadiness(table, record);
  const unready = ids.filter((id) => !table.ready.has(id));
  if (unready.length === 0) return false;
  // Until the upgrade has been pushed, an older release may still need the items as they are.
  const canSettle = unready.every((id) => record.entries[id]?.kind === 'upgrade');
  if (!key || (target.pattern?.index && !target.pattern.local) || !canSettle) throw notReady(target.label);
  const { settlePartition } = await import('../migrate/settle.ts');
  for (const entity of target.entities) {
    if (upgradesInTheWay(source, entity).length > 0 && !(await settlePartition(session, entity, key.known)))
      throw notReady(target.label);
  }
  return true;
}

/**
 * Gives nothing to wait for once this process has seen that old items have what the read relies on. Otherwise it says
 * whether items may just have been rewritten, so that only a consistent read is sure to find them.
 */
export function checkReadable(source: Source): Promise<boolean> | undefined {
  const { table, target } = source;
  let ids = target.requires;
  for (const entity of target.entities) {
    if (entity.upgrader || table.fieldIds.has(entity.name))
      ids = [...ids, ...upgradesInTheWay(source, entity), ...fillsInTheWay(source, entity)];
  }
  return ids.every((id) => table.ready.has(id)) ? undefined : makeReadable(source, ids);
}

/** Until old items have their markers, a value that one of them holds would look free. */
export async function checkClaims(session: Session, markers: readonly MarkerChange[]): Promise<void> {
  for (const { entity, fields, claim } of markers) {
    const { table } = entity;
    const id = table.uniqueIds.get(`${entity.name}.${fields.join('+')}`) as string;
    if (!claim || table.ready.has(id)) continue;
    await refreshReadiness(session, table);
    if (!table.ready.has(id)) throw notReady(`The check that ${entity.name}.${fields.join('+')} is unique`);
  }
}
