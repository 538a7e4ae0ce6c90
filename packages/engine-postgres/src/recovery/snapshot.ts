// A table as it was at one position of its log, taken while it is being written: its rows are copied as they come, and
// then every change since that position is undone, from the last to the first.
import { changeTable } from '../changes/change-table.ts';
import { changedItem, imagesOf } from '../changes/logged-change.ts';
import type { Context } from '../context.ts';
import { itemAddress } from '../items/key-encoding.ts';
import type { StoredItem } from '../items/stored-item.ts';
import { backdateHold, dropHold, type LogEntry, startHold } from '../storage/log-store.ts';
import type { Call } from '../storage/round-trip.ts';
import { type RowAddress, rowId, StaleTable } from '../storage/rows.ts';
import type { TableDefinition } from '../tables/definition.ts';
import type { Table } from '../tables/table.ts';
import type { ShelfRecord } from './copy.ts';
import type { Step } from './step.ts';

const LOG_PAGE = { maxChanges: 2000, maxBytes: 4 * 1024 * 1024 };

function holdName(copyId: number): string {
  return `copy/${copyId}`;
}

/**
 * The change to a table that keeps it logged for a copy, and keeps its log from `since`, in epoch milliseconds, or else
 * from the commit.
 */
export function pin(table: Table, copyId: number, since?: number): { definition: TableDefinition; calls: Call[] } {
  const name = holdName(copyId);
  return {
    definition: { ...table.definition, copies: [...(table.definition.copies ?? []), copyId] },
    calls: [startHold(table, name, undefined), ...(since === undefined ? [] : [backdateHold(table, name, since)])],
  };
}

export async function release(step: Step): Promise<void> {
  const { context, copy } = step;
  const source = step.state.source as ShelfRecord;
  const unhold = dropHold(source, holdName(copy.id));
  const table = await context.catalog.find(source.name);
  if (!table?.definition.copies?.includes(copy.id)) return step.commit({}, [], [unhold]);
  const others = table.definition.copies.filter((id) => id !== copy.id);
  const definition = { ...table.definition, copies: others.length > 0 ? others : undefined };
  await changeTable(context, table, definition, [unhold]);
  await step.commit({});
}

export async function copyRows(step: Step): Promise<void> {
  const { state, target } = step;
  const { items, next } = await step.source.page(state.cursor?.row);
  await step.commit(
    {
      cursor: next && { row: next },
      items: state.items + items.length,
      bytes: items.reduce((sum, { stored }) => sum + stored.size, state.bytes),
    },
    items.map((each) => ({ address: target.address(each), row: each.stored })),
  );
}

/** The position of the first change that the snapshot lacks. */
export async function pinnedPosition({ context, copy, state }: Step): Promise<number> {
  const hold = await context.logStore.findHold((state.source as ShelfRecord).name, holdName(copy.id));
  // Another process has finished with the log.
  if (hold === undefined) throw new StaleTable();
  return hold.start;
}

/** The changes from `from` on, stopping before `to` or at the size of a page. */
export async function readChanges({ context, copy, state }: Step, from: number, to: number): Promise<LogEntry[]> {
  if (from >= to) return [];
  const maxChanges = Math.min(to - from, LOG_PAGE.maxChanges);
  const read = { ...LOG_PAGE, maxChanges, from, tableId: (state.source as ShelfRecord).id, hold: holdName(copy.id) };
  const { hold, entries } = await context.logStore.read(read);
  if (hold === undefined) throw new StaleTable();
  if (entries.length === 0) throw new Error(`The change log of ${hold.tableName} lacks position ${from}`);
  return entries;
}

/** The log is read forwards and by size, so a stretch that proves too large is tried again, shorter. */
async function changesBefore(step: Step, start: number, end: number): Promise<LogEntry[]> {
  for (let length = Math.min(end - start, LOG_PAGE.maxChanges); ; ) {
    const entries = await readChanges(step, end - length, end);
    if (entries.length === length) return entries;
    length = Math.min(entries.length, length - 1);
  }
}

function logHead({ logStore }: Context, { id }: Table): Promise<number> {
  return logStore.positionAt(id, Infinity);
}

export async function rewind(step: Step): Promise<void> {
  const { state, source, target } = step;
  const start = await pinnedPosition(step);
  // A write is logged in its own transaction, so the head is past every write that the copied rows show.
  const end = state.cursor?.logPosition ?? (await logHead(step.context, source.table));
  const entries = await changesBefore(step, start, end);
  const earliest = new Map<string, { address: RowAddress; stored: StoredItem | undefined }>();
  for (const entry of entries.filter(changedItem).reverse()) {
    const { before, keyed } = imagesOf(entry);
    const address = itemAddress(target.table, keyed);
    earliest.set(rowId(address), { address, stored: before });
  }
  const restored = [...earliest.values()];
  const replaced = await target.itemsAt(restored.map(({ address }) => address));
  let { items, bytes } = state;
  for (const [position, { stored }] of restored.entries()) {
    const old = replaced[position];
    items += (stored ? 1 : 0) - (old ? 1 : 0);
    bytes += (stored?.size ?? 0) - (old?.size ?? 0);
  }
  const logPosition = end - entries.length;
  await step.commit(
    { cursor: logPosition > start ? { logPosition } : undefined, items, bytes },
    restored.map(({ address, stored }) => ({ address, row: stored })),
  );
}
