import { KeyweaveError } from '../errors.ts';
import { type LayoutRecord, readLayout } from '../push/layout-record.ts';
import type { Entity } from './entity.ts';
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

async function requireReady(session: Session, table: Table, ids: readonly string[], label: string): Promise<void> {
  await refreshReadiness(session, table);
  if (!ids.every((id) => table.ready.has(id))) throw notReady(label);
}

/** The upgrades that would change which items a read finds, or in what order. */
function upgradesInTheWay({ target: { pattern }, tested }: Source, entity: Entity): string[] {
  const own = pattern?.index
    ? Object.values(entity.plan.patterns).find(({ index }) => index === pattern.index)
    : undefined;
  const keyed = own
    ? [...own.parts.flatMap((part) => part.fields), ...Object.keys(own.when ?? {}), ...(own.projected ?? [])]
    : [];
  const relied = [...keyed, ...tested, entity.options.ttl];
  const followsTableKey =
    !own || own.local || own.shards || own.parts.some((part) => entity.table.keyAttributes.includes(part.attribute));
  return (entity.upgrader?.pending() ?? [])
    .filter(
      ({ formerKey, changes }) => (formerKey && followsTableKey) || changes.some((field) => relied.includes(field)),
    )
    .map(({ id }) => id);
}

/** Gives nothing to wait for once this process has seen that old items have what the read relies on. */
export function checkReadable(source: Source): Promise<void> | undefined {
  const { session, table, target } = source;
  let ids = target.requires;
  for (const entity of target.entities) if (entity.upgrader) ids = [...ids, ...upgradesInTheWay(source, entity)];
  return ids.every((id) => table.ready.has(id)) ? undefined : requireReady(session, table, ids, target.label);
}

/** Until old items have their markers, a value that one of them holds would look free. */
export async function checkClaims(session: Session, markers: readonly MarkerChange[]): Promise<void> {
  for (const { entity, fields, claim } of markers) {
    const { table } = entity;
    const id = table.uniqueIds.get(`${entity.name}.${fields.join('+')}`) as string;
    if (claim && !table.ready.has(id))
      await requireReady(session, table, [id], `The check that ${entity.name}.${fields.join('+')} is unique`);
  }
}
