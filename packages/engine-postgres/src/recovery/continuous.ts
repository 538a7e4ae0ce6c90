// Point-in-time recovery is a hold on the table's change log.
import { ServiceError } from '@keyweave/core/engine/service-error';
import { MAX_RECOVERY_DAYS } from '@keyweave/core/model/table-settings';
import type { Context } from '../context.ts';
import { addCopy } from '../storage/copy-store.ts';
import { dropHold, keepHoldFor, startHold } from '../storage/log-store.ts';
import type { Call } from '../storage/round-trip.ts';
import type { Recovery } from '../tables/definition.ts';
import type { Table } from '../tables/table.ts';
import { type CopyState, DAY, needsOf, newCopy, shelfRecord } from './copy.ts';

const HOLD = 'recovery';
/** Covers the time from checking a request to pinning the log, and another process whose clock is ahead. */
const SLACK = 3600 * 1000;

/** In epoch milliseconds. */
export function earliestTime({ since, days }: Recovery, now: number): number {
  return Math.max(since, now - days * DAY);
}

/** A longer period cannot bring back what the shorter one has let go. */
export function withPeriod(current: Recovery | undefined, days: number, now: number): Recovery {
  return { days, since: current ? earliestTime(current, now) : now };
}

export function recoveryCalls(table: { id: number; name: string }, old?: Recovery, next?: Recovery): Call[] {
  if (old?.days === next?.days) return [];
  if (next === undefined) return [dropHold(table, HOLD)];
  return [(old ? keepHoldFor : startHold)(table, HOLD, next.days * DAY + SLACK)];
}

export function requireRecovery({ name, definition }: Table): Recovery {
  if (definition.recovery) return definition.recovery;
  throw new ServiceError(
    'PointInTimeRecoveryUnavailableException',
    `Point in time recovery is not enabled for table '${name}'`,
  );
}

/** A request's time in epoch milliseconds. Outside the recovery period it is refused with an error of the given name. */
export function recoverableTime(table: Table, seconds: number, now: number, member: string, errorName: string): number {
  const time = Math.round(seconds * 1000);
  const earliest = earliestTime(requireRecovery(table), now);
  if (time >= earliest && time <= now) return time;
  const [from, to] = [earliest, now].map((each) => new Date(each).toISOString());
  throw new ServiceError(errorName, `${member} must be in the recovery period of ${table.name}, from ${from} to ${to}`);
}

/** The call that turns the rows of a table with recovery into a system backup as the table is deleted. It copies nothing. */
export async function keepAsBackup(context: Context, table: Table): Promise<Call> {
  const copy = await newCopy(context, 'backup', table.name);
  const { items = 0, bytes = 0 } = (await context.usageStore.of([table.id])).get(table.id) ?? {};
  const state: CopyState = {
    stages: [],
    target: shelfRecord(table),
    items,
    bytes,
    backupName: `${table.name}$DeletedTableBackup`,
    expiresAt: copy.createdAt + MAX_RECOVERY_DAYS * DAY,
  };
  return addCopy({ ...copy, state }, needsOf(state));
}
