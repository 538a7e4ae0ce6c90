import type { Session } from '../client/session.ts';
import type { Table } from '../client/table.ts';
import type { TableDescription } from '../engine/table-operations.ts';
import { KeyweaveError } from '../errors.ts';
import { checkLayout, declared, outstanding } from './change-layout.ts';
import { readLayout } from './layout-record.ts';
import { describe, missingIndexes } from './live-table.ts';
import { SETTINGS } from './settings/index.ts';

/** One way in which a live table is not what the model says. */
export interface Difference {
  table: string;
  /**
   * - `change`: `push` makes it.
   * - `backfill`: items need work, which `push` does for a small table and `migrate` for any.
   * - `conflict`: `push` refuses to change anything.
   * - `unsupported`: the engine lacks a setting that the model asks for.
   */
  kind: 'change' | 'backfill' | 'conflict' | 'unsupported';
  summary: string;
  /** What the change would destroy. */
  destroys?: string;
}

/** Throws at a difference that no step can mend. */
export async function checkCompatible(
  session: Session,
  table: Table,
  live: TableDescription,
  rolling = false,
): Promise<void> {
  missingIndexes(table, live);
  const record = await readLayout(session, table);
  checkLayout(table, record, rolling || record.rolling);
}

export function isUnsupported(error: unknown): error is KeyweaveError {
  if (!(error instanceof KeyweaveError)) return false;
  return error.code === 'NotSupported' || (error.code === 'InvalidInput' && /not support/i.test(error.message));
}

async function diffTable(session: Session, table: Table, rolling: boolean): Promise<Omit<Difference, 'table'>[]> {
  const live = await describe(session, table);
  if (!live) return [{ kind: 'change', summary: 'create the table' }];
  try {
    await checkCompatible(session, table, live, rolling);
  } catch (error) {
    if (!(error instanceof KeyweaveError && (error.code === 'NeedsNewTable' || error.code === 'LayoutConflict')))
      throw error;
    return [{ kind: 'conflict', summary: error.message }];
  }
  const found: Omit<Difference, 'table'>[] = [];
  for (const setting of SETTINGS) {
    try {
      for (const { summary, destroys } of await setting.steps({
        session,
        table,
        live,
        options: table.plan.model.options,
      }))
        found.push({ kind: 'change', summary, ...(destroys && { destroys }) });
    } catch (error) {
      if (!isUnsupported(error)) throw error;
      found.push({ kind: 'unsupported', summary: `${setting.name} cannot be compared or applied: ${error.message}` });
    }
  }
  const record = await readLayout(session, table);
  const due = outstanding(table, declared(table, record, false));
  if (due.length > 0) found.push({ kind: 'backfill', summary: `bring items up to date for ${due.join(', ')}` });
  else if (record.rolling) found.push({ kind: 'backfill', summary: 'end the rolling deploy with `keyweave migrate`' });
  return found;
}

/** Compares the model with the live tables, and changes nothing. */
export async function diff(client: Session, rolling = false): Promise<Difference[]> {
  const session = client.with({ engine: client.shared.engine });
  const differences: Difference[] = [];
  for (const table of session.shared.tables)
    for (const difference of await diffTable(session, table, rolling))
      differences.push({ table: table.name, ...difference });
  return differences;
}
