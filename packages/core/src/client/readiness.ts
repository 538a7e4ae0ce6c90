import { KeyweaveError } from '../errors.ts';
import { readLayout } from '../push/layout-record.ts';
import type { Entity } from './entity.ts';
import type { Target } from './reads/source.ts';
import type { Session } from './session.ts';
import type { Table } from './table.ts';

export function notReady(label: string, cause?: unknown): KeyweaveError {
  return new KeyweaveError(
    'IndexNotReady',
    `${label} could miss items that were stored before it was added. Run db.push() or \`keyweave push\``,
    { cause },
  );
}

const CONSTRAINED = new WeakSet<Entity>();

/**
 * Refuses to take a unique value that old items could hold without a marker. It is enough that a push has begun:
 * that push reports any duplicate, and mending one may take a new value.
 */
export async function requireConstraints(session: Session, entity: Entity): Promise<void> {
  if (CONSTRAINED.has(entity)) return;
  const { table } = entity;
  const unknown = Object.entries(table.plan.layout).filter(
    ([id, entry]) => entry.kind === 'unique' && entry.entity === entity.name && !table.ready.has(id),
  );
  if (unknown.length > 0) {
    const { entries } = await readLayout(session.with({ engine: session.shared.engine }), table);
    const lacking = unknown.find(([id]) => !Object.hasOwn(entries, id));
    if (lacking) throw notReady(`The unique constraint on ${entity.name}.${lacking[1].name}`);
  }
  CONSTRAINED.add(entity);
}

/** Checks the table's layout record. It goes to the client's own engine, so `measure` does not count this one-time read. */
export async function requireReady(session: Session, table: Table, { requires, label }: Target): Promise<void> {
  const { entries } = await readLayout(session.with({ engine: session.shared.engine }), table);
  for (const [id, entry] of Object.entries(entries)) if (entry.ready) table.ready.add(id);
  if (!requires.every((id) => table.ready.has(id))) throw notReady(label);
}
