// Each Region sends its own writes to every other, straight into that Region's database.
import { KeyweaveError } from '@keyweave/core/errors';
import { AT_ONCE, type DutySource } from '../background/duty.ts';
import { changeTable } from '../changes/change-table.ts';
import { imagesOf } from '../changes/logged-change.ts';
import type { Context } from '../context.ts';
import { itemAddress, justAfter } from '../items/key-encoding.ts';
import { StoredItem } from '../items/stored-item.ts';
import { finishCopy, type Link, linkHold } from '../storage/link-store.ts';
import { type RowPosition, StaleTable, type Stamping } from '../storage/rows.ts';
import { FIRST_STAMP, stampAddress } from '../storage/stamps.ts';
import type { Replication } from '../tables/definition.ts';
import type { Table } from '../tables/table.ts';
import { adoptSetting } from './adopt-settings.ts';
import { applyVersions, type Version } from './apply.ts';
import { peerContext } from './peers.ts';

const PAGE = { maxChanges: 1024, maxBytes: 4 * 1024 * 1024 };
const BUSY_PAUSE = 20;
const IDLE_PAUSE = 200;

/** One end of a link. */
export interface Replica {
  readonly context: Context;
  readonly table: Table;
}

export const replicaDuties: DutySource = async (context) => {
  if (context.peers.size === 0) return [];
  const links = (await context.linkStore.all()).filter(({ region }) => context.peers.has(region));
  return links.map((link) => ({ name: `replica/${link.tableId}/${link.region}`, step: () => step(context, link) }));
};

async function step(context: Context, { tableId, tableName, region }: Link): Promise<number> {
  // In this order, a change to the table that restarts the copy is either seen in the link or makes the step stale.
  const table = await context.catalog.find(tableName);
  const link = await context.linkStore.find(tableId, region);
  if (link === undefined || table?.id !== tableId || table.stamping === undefined) return IDLE_PAUSE;
  try {
    const peer = peerContext(context, region);
    const theirs = await findReplica(peer, table, region);
    if (theirs === undefined) {
      const message = `The database of the Region ${region} has no replica of ${tableName}. Check the peer's address, or remove the replica.`;
      throw new KeyweaveError('InvalidConfig', message);
    }
    const pause = await sendSome({ context, table }, { context: peer, table: theirs }, link);
    if (link.lastError !== undefined) await context.linkStore.noteError(link, undefined);
    return pause;
  } catch (error) {
    const { message } = error as Error;
    if (!(error instanceof StaleTable) && message !== link.lastError) await context.linkStore.noteError(link, message);
    throw error;
  }
}

/** A table that merely has the same name is not a replica, and is never written to. */
export async function findReplica(
  peer: Context,
  { name, definition }: Table,
  region: string,
): Promise<Table | undefined> {
  const found = await peer.catalog.find(name);
  const replication = found?.definition.replication;
  return replication?.id === definition.replication?.id && replication?.region === region ? found : undefined;
}

/** Returns how long to pause. */
async function sendSome(from: Replica, to: Replica, link: Link): Promise<number> {
  // A Region that has been removed learns of it here, before it sends anything.
  if (await adoptSetting(from.context, from.table, to.table.definition)) return AT_ONCE;
  if (await adoptSetting(to.context, to.table, from.table.definition)) return AT_ONCE;
  const sent = await sendChanges(from, to, link);
  if (link.copyFrom !== undefined) await copySome(from, to, link, link.copyFrom);
  return link.copyFrom !== undefined || sent === PAGE.maxChanges ? AT_ONCE : sent > 0 ? BUSY_PAUSE : IDLE_PAUSE;
}

/** Sends the next page of the log, and returns its length. */
export async function sendChanges({ context, table }: Replica, to: Replica, link: Link): Promise<number> {
  const { position: from, region } = link;
  const { entries } = await context.logStore.read({ tableId: table.id, hold: linkHold(region), from, ...PAGE });
  if (entries.length === 0) return 0;
  const versions = entries
    .filter((entry) => !entry.foreign)
    .map((entry): Version => {
      const { after, keyed } = imagesOf(entry);
      return { position: itemAddress(table, keyed), stamp: entry.stamp, item: after };
    });
  await context.linkStore.confirm(link, from + entries.length, await applyVersions(to.context, to.table, versions));
  return entries.length;
}

/** Sends the next keys that were there before the link. Those of deleted items go too, so that an older write cannot revive them. */
async function copySome(from: Replica, to: Replica, link: Link, start: RowPosition): Promise<void> {
  const { context, table } = from;
  const stamping = table.stamping as Stamping;
  const found = await context.linkStore.nextKeys([table.id, stamping.keyspace], start, PAGE.maxChanges);
  let bytes = 0;
  const keys = found.filter(({ size }) => {
    bytes += size;
    return bytes <= PAGE.maxBytes;
  });
  const last = keys.at(-1);
  if (last === undefined) return finishCopying(from, to, link);
  const addresses = keys.flatMap((key) => [{ ...key, keyspace: table.id }, stampAddress(stamping, key)]);
  const rows = await context.reader.rows([table], addresses);
  const versions = keys.map((position, index) => ({
    position,
    item: StoredItem.fromRow(rows[2 * index]),
    stamp: rows[2 * index + 1]?.text ?? FIRST_STAMP,
  }));
  const applied = await applyVersions(to.context, to.table, versions);
  await context.linkStore.advanceCopy(
    link,
    table.version,
    { partition: last.partition, sort: justAfter(last.sort) },
    applied,
  );
}

async function finishCopying(from: Replica, to: Replica, link: Link): Promise<void> {
  const ours = from.table.definition.replication as Replication;
  const theirs = to.table.definition.replication as Replication;
  const { copyingFrom: source } = theirs;
  // If the Region that it was filling from has left, any whole copy will do.
  if (source === ours.region || (source && !theirs.others.includes(source) && !ours.copyingFrom)) {
    await changeTable(to.context, to.table, {
      ...to.table.definition,
      replication: { ...theirs, copyingFrom: undefined },
    });
  }
  const replication = { ...ours, copyingTo: ours.copyingTo.filter((region) => region !== link.region) };
  await changeTable(from.context, from.table, { ...from.table.definition, replication }, [finishCopy(link)]);
}
