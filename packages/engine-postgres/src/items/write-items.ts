import type { Charge } from '../capacity.ts';
import type { Context } from '../context.ts';
import { overflow, roomFor } from '../fidelity/collection-limit.ts';
import { firstRefusal, type Place, type Refusals } from '../metering/meter.ts';
import type { Row, RowAddress } from '../storage/rows.ts';
import type { RowChange } from '../storage/write-batch.ts';
import { applyWrite, type PlannedWrite, type WriteOutcome } from './planned-write.ts';

/** What a request makes of its items as they are under their locks. */
export interface Verdict {
  /** The outcomes to commit. */
  readonly outcomes: readonly WriteOutcome[];
  /** One for each write. */
  readonly charges: readonly Charge[];
  /** A row to commit beside them, such as a transaction's token. */
  readonly extra?: RowChange;
}

/**
 * Every request's item writes pass through here. They are admitted, commit together, and are then metered. `judge` is given the row of
 * each write, then the one at `extra`; it may be called again, so it must have no effects.
 * Call it inside `catalog.withTables`.
 */
export async function commitWrites<Result extends Verdict>(
  context: Context,
  writes: readonly PlannedWrite[],
  judge: (rows: readonly (Row | undefined)[]) => Result,
  extra?: RowAddress,
  refuse: (refusals: Refusals) => Error = firstRefusal,
): Promise<Result> {
  const { writer, meter, hardships, clock } = context;
  const addresses = writes.map((write) => write.address);
  if (extra !== undefined) addresses.push(extra);
  const release = meter.admit('write', writes, refuse);
  let verdict: Result;
  try {
    const room = hardships && (await roomFor(context, hardships.partitionBytes, writes));
    verdict = await writer.write({
      tables: writes.map((write) => write.table),
      addresses,
      bytes: writes.reduce((sum, write) => sum + write.bytes, 0),
      decide: (rows) => {
        const result = judge(rows);
        const overflows =
          room && result.outcomes.map((outcome, position) => overflow(outcome, room[position] as number));
        if (overflows?.some(Boolean)) throw refuse(overflows);
        const changes: RowChange[] = result.extra ? [result.extra] : [];
        for (const outcome of result.outcomes) changes.push(...outcome.changes);
        return { changes, result };
      },
    });
  } finally {
    release();
  }
  for (const [position, write] of writes.entries()) {
    const outcome = verdict.outcomes[position];
    meter.record(verdict.charges[position] as Charge, placesOf(write, outcome));
    if (outcome) hardships?.staleReads.hide(write.table, write.address, outcome, clock.now());
  }
  return verdict;
}

/** Where a write fell in its table and in global indexes. An entry that moved counts where it went. */
function placesOf(write: PlannedWrite, outcome: WriteOutcome | undefined): Place[] {
  const places: Place[] = [write];
  for (const { index } of outcome?.charge.indexes ?? []) {
    const change = index.local
      ? undefined
      : outcome?.changes.findLast(({ address }) => address.keyspace === index.keyspace);
    if (change)
      places.push({
        table: write.table,
        index,
        address: change.address,
        key: (change.row ? outcome?.after : outcome?.before)?.item,
      });
  }
  return places;
}

/** Writes to distinct items, of which each applies if its own condition holds. */
export async function writeItems(context: Context, writes: readonly PlannedWrite[]): Promise<readonly WriteOutcome[]> {
  const verdict = await commitWrites(context, writes, (rows) => {
    const outcomes = writes.map((write, position) => applyWrite(write, rows[position]));
    return { outcomes, charges: outcomes.map((outcome) => outcome.charge) };
  });
  return verdict.outcomes;
}
