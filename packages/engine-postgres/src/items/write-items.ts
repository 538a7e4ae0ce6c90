import type { Charge } from '../capacity.ts';
import type { Context } from '../context.ts';
import type { Row, RowAddress } from '../storage/rows.ts';
import type { RowChange } from '../storage/write-batch.ts';
import { applyWrite, type PlannedWrite, type WriteOutcome } from './planned-write.ts';

/** What a request makes of its items as they are under their locks. */
export interface Verdict {
  /** The outcomes to commit. */
  readonly outcomes: readonly WriteOutcome[];
  readonly charges: readonly Charge[];
  /** A row to commit beside them, such as a transaction's token. */
  readonly extra?: RowChange;
}

/**
 * Every request's item writes pass through here. They commit together, and are then metered. `judge` is given the row of
 * each write, then the one at `extra`; it may be called again, so it must have no effects.
 * Call it inside `catalog.withTables`.
 */
export async function commitWrites<Result extends Verdict>(
  { writer, meter }: Context,
  writes: readonly PlannedWrite[],
  judge: (rows: readonly (Row | undefined)[]) => Result,
  extra?: RowAddress,
): Promise<Result> {
  const addresses = writes.map((write) => write.address);
  if (extra !== undefined) addresses.push(extra);
  const verdict = await writer.write({
    tables: writes.map((write) => write.table),
    addresses,
    bytes: writes.reduce((sum, write) => sum + write.bytes, 0),
    decide: (rows) => {
      const result = judge(rows);
      const changes: RowChange[] = result.extra ? [result.extra] : [];
      for (const outcome of result.outcomes) changes.push(...outcome.changes);
      return { changes, result };
    },
  });
  for (const charge of verdict.charges) meter.record(charge, 'NONE');
  return verdict;
}

/** Writes to distinct items, of which each applies if its own condition holds. */
export async function writeItems(context: Context, writes: readonly PlannedWrite[]): Promise<readonly WriteOutcome[]> {
  const verdict = await commitWrites(context, writes, (rows) => {
    const outcomes = writes.map((write, position) => applyWrite(write, rows[position]));
    return { outcomes, charges: outcomes.map((outcome) => outcome.charge) };
  });
  return verdict.outcomes;
}
