import type { LayoutEntry } from '../client/plan.ts';
import type { Session } from '../client/session.ts';
import type { Table } from '../client/table.ts';
import type { Item, ScalarType } from '../engine/attribute-value.ts';
import type { TableDescription } from '../engine/table-operations.ts';
import { KeyweaveError } from '../errors.ts';
import { reservedKey } from '../keys/reserved.ts';

export const LAYOUT_FORMAT = 1;
export const LAYOUT_ATTRIBUTE = '_layout';
/** In place of the layout, the id of the backup file that is filling the table. */
export const RESTORING_ATTRIBUTE = '_restoring';

/**
 * - `pending`: some items may lack what the entry needs.
 * - `guarded`: a pass has been made, but it found duplicates or ran beside an older release.
 * - `ready`: every item has it.
 * - `retired`: the model no longer has it, and old items still carry its attributes.
 */
export type EntryState = 'pending' | 'guarded' | 'ready' | 'retired';

export interface RecordedEntry extends LayoutEntry {
  readonly state: EntryState;
  /** The record's `revision` when the entry last joined the model. A pass that began earlier proves nothing about it. */
  readonly since: number;
}

/** What a table remembers of how its items are laid out. */
export interface Layout {
  readonly entries: Readonly<Record<string, RecordedEntry>>;
  /** An older release may be writing. Only `migrate` ends this. */
  readonly rolling: boolean;
}

export interface LayoutRecord extends Layout {
  /** Counts changes to the record. */
  readonly revision: number;
  /** The record as it was read, which a change is conditional on. */
  readonly text: string | undefined;
}

export const NO_LAYOUT: LayoutRecord = { entries: {}, rolling: false, revision: 0, text: undefined };

export function recordKeyOf({
  KeySchema,
  AttributeDefinitions,
}: Pick<TableDescription, 'KeySchema' | 'AttributeDefinitions'>): Item {
  const typeOf = (name: string): ScalarType =>
    AttributeDefinitions.find((each) => each.AttributeName === name)?.AttributeType as ScalarType;
  return Object.fromEntries(KeySchema.map(({ AttributeName: name }) => [name, reservedKey(typeOf(name))]));
}

export function layoutKey({ plan }: Table): Item {
  return recordKeyOf(plan.definition);
}

/** Half a table must not pass for the whole. */
export function refuseIncomplete(tableName: string, record: Item | undefined): void {
  if (record?.[RESTORING_ATTRIBUTE] === undefined) return;
  throw new KeyweaveError(
    'IncompleteRestore',
    `"${tableName}" holds only a part of a backup file. If its restore is no longer running, repeat it with --resume, or delete the table`,
  );
}

export async function readLayout(session: Session, table: Table): Promise<LayoutRecord> {
  const record = await session.readConsistently(table, layoutKey(table));
  refuseIncomplete(table.name, record);
  const text = record?.[LAYOUT_ATTRIBUTE]?.S;
  if (text === undefined) return NO_LAYOUT;
  const { format, entries, rolling, revision } = JSON.parse(text);
  if (format > LAYOUT_FORMAT)
    throw new KeyweaveError(
      'IncompatibleDatabase',
      `The layout of "${table.name}" was recorded by a newer Keyweave. Upgrade this one`,
    );
  return { entries, rolling, revision, text };
}
