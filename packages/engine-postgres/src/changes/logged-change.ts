// What goes into the change log, and what comes out.
import type { Item } from '@keyweave/core/engine/attribute-value';
import { itemsEqual } from '@keyweave/core/values/compare';
import type { PlannedWrite } from '../items/planned-write.ts';
import { StoredItem } from '../items/stored-item.ts';
import type { LogNote } from '../storage/log-batch.ts';
import type { LogEntry } from '../storage/log-store.ts';

/** How the log is to record a write, or `undefined` if it is not to. */
export function logNote(
  { table, key, deletes, stamp }: PlannedWrite,
  before: StoredItem | undefined,
  after: StoredItem | undefined,
): LogNote | undefined {
  if (!table.logged) return undefined;
  if (!isSame(before, after)) return { table, kind: deletes === 'expired' ? 'expiry' : 'write', before, stamp };
  // A write that changes nothing here may still be later than one that another Region has yet to send.
  if (table.stamping === undefined || stamp !== undefined) return undefined;
  if (after !== before) return { table, kind: 'rewrite', before: undefined, stamp };
  return deletes && { table, kind: 'absence', before: StoredItem.of(key), stamp };
}

function isSame(before: StoredItem | undefined, after: StoredItem | undefined): boolean {
  if (before === after) return true;
  if (before === undefined || after === undefined) return false;
  return before.size === after.size && itemsEqual(before.item, after.item);
}

/** Whether the entry records a change to the table's contents. */
export function changedItem({ kind }: LogEntry): boolean {
  return kind === 'write' || kind === 'expiry';
}

export interface Images {
  readonly before: StoredItem | undefined;
  readonly after: StoredItem | undefined;
  /** Holds at least the key's attributes. */
  readonly keyed: Item;
}

export function imagesOf(entry: LogEntry): Images {
  const before = StoredItem.fromRow(entry.before);
  const after = StoredItem.fromRow(entry.after);
  return { before, after, keyed: ((after ?? before) as StoredItem).item };
}
