import { KeyweaveError } from '../errors.ts';
import { readLayout } from '../push/layout-record.ts';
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

/** Checks the table's layout record. It goes to the client's own engine, so `measure` does not count this one-time read. */
export async function requireReady(session: Session, table: Table, { requires, label }: Target): Promise<void> {
  const { entries } = await readLayout(session.with({ engine: session.shared.engine }), table);
  for (const [id, entry] of Object.entries(entries)) if (entry.ready) table.ready.add(id);
  if (!requires.every((id) => table.ready.has(id))) throw notReady(label);
}
