import { hash } from 'node:crypto';
import { readUnits, writeUnits } from '@keyweave/core/capacity/units';
import type { Item } from '@keyweave/core/engine/attribute-value';
import { type CancellationReason, isServiceError, ServiceError } from '@keyweave/core/engine/service-error';
import type { Charge } from '../capacity.ts';
import type { Context } from '../context.ts';
import type { Condition } from '../expressions/index.ts';
import type { Refusals } from '../metering/meter.ts';
import { cancellationReasons } from '../metering/throttling.ts';
import { type Row, type RowAddress, rowId } from '../storage/rows.ts';
import { liveReceipt, type Receipt, receiptRow, tokenAddress } from '../storage/token-store.ts';
import type { Table } from '../tables/table.ts';
import { invalid } from '../validation/invalid.ts';
import { itemAddress } from './key-encoding.ts';
import { checkKey } from './key-rules.ts';
import { applyWrite, type PlannedWrite, type WriteOutcome } from './planned-write.ts';
import { commitWrites, type Verdict } from './write-items.ts';

export const MAX_TRANSACTION_ACTIONS = 100;
const MAX_TRANSACTION_BYTES = 4 * 1024 * 1024;
const CONDITION_FAILED = { Code: 'ConditionalCheckFailed', Message: 'The conditional request failed' };

export interface TransactionAction {
  readonly write: PlannedWrite;
  /** What it brings, if more than a put's item: a key, and its expressions' values. */
  readonly bytes?: number;
  /** Whether the reason for a false condition shows the stored item. */
  readonly returnOld?: boolean;
  /** The reason to give for a false condition, if not `ConditionalCheckFailed`. */
  readonly failure?: CancellationReason;
}

export interface Idempotency {
  readonly token: string;
  /** What a repeat must equal, as JSON. The order of members does not count. */
  readonly request: unknown;
}

interface TransactionVerdict extends Verdict {
  readonly refusal?: ServiceError;
}

/** An action that only tests its item. */
export function planCheck(table: Table, key: Item, condition: Condition | undefined): PlannedWrite {
  checkKey(table, key);
  return { table, key, address: itemAddress(table, key), condition, bytes: 0, next: (before) => before };
}

export function cancellation(reasons: CancellationReason[]): ServiceError {
  const codes = reasons.map((reason) => reason.Code).join(', ');
  return new ServiceError(
    'TransactionCanceledException',
    `Transaction cancelled, please refer cancellation reasons for specific reasons [${codes}]`,
    { CancellationReasons: reasons },
  );
}

export function cancelledBy(refusals: Refusals): ServiceError {
  return cancellation(cancellationReasons(refusals));
}

export function hasRepeatedItem(planned: readonly { address: RowAddress }[]): boolean {
  return new Set(planned.map(({ address }) => rowId(address))).size < planned.length;
}

export function checkOneActionEach(planned: readonly { address: RowAddress }[]): void {
  if (hasRepeatedItem(planned)) throw invalid('Transaction request cannot include multiple operations on one item');
}

export function checkTransactionSize(sizes: readonly number[]): void {
  const bytes = sizes.reduce((sum, size) => sum + size, 0);
  if (bytes > MAX_TRANSACTION_BYTES) throw invalid('Transaction request cannot be larger than 4 MB');
}

/**
 * Applies all of the actions and returns their charges, or applies none and throws. A repeat under a live token changes
 * nothing, and is charged as a read. Call it inside `catalog.withTables`.
 */
export async function runTransaction(
  context: Context,
  actions: readonly TransactionAction[],
  idempotency?: Idempotency,
): Promise<readonly Charge[]> {
  const writes = actions.map((action) => action.write);
  checkOneActionEach(writes);
  checkTransactionSize(actions.map(({ write, bytes }) => bytes ?? write.bytes));
  const token = idempotency && { address: tokenAddress(idempotency.token), print: fingerprintOf(idempotency.request) };
  const { vault } = context;
  const dataKey = writes.find(({ table }) => table.sealing?.dataKey)?.table.sealing?.dataKey;
  const judge = (rows: readonly (Row | undefined)[]): TransactionVerdict => {
    if (token === undefined) return attempt(actions, rows);
    const receipt = liveReceipt(rows[writes.length], context.clock.now(), (text) => vault.open(text));
    if (receipt !== undefined) return replay(writes, receipt, token.print);
    const verdict = attempt(actions, rows);
    if (verdict.refusal) return verdict;
    const sizes = verdict.outcomes.map(({ before, after }) => Math.max(before?.size ?? 0, after?.size ?? 0));
    const row = receiptRow({ fingerprint: token.print, sizes }, context.clock.now(), (text) =>
      vault.reseal(text, dataKey),
    );
    return { ...verdict, extra: { address: token.address, row } };
  };
  const { charges, refusal } = await (token
    ? // The token may have been used before with another table, whose key then sealed its receipt.
      vault.withKeys(() => commitWrites(context, writes, judge, token.address, cancelledBy))
    : commitWrites(context, writes, judge, undefined, cancelledBy));
  if (refusal) throw refusal;
  if (token) context.tokenSweeper.sweepIfDue(context.clock.now());
  return charges;
}

function attempt(actions: readonly TransactionAction[], rows: readonly (Row | undefined)[]): TransactionVerdict {
  const outcomes: WriteOutcome[] = [];
  const charges: Charge[] = [];
  const reasons = actions.map(({ write, returnOld, failure = CONDITION_FAILED }, position): CancellationReason => {
    try {
      const outcome = applyWrite(write, rows[position]);
      outcomes.push(outcome);
      charges.push({ ...outcome.charge, units: 2 * outcome.charge.units });
      if (outcome.applied) return { Code: 'None' };
      return returnOld && outcome.before ? { ...failure, Item: structuredClone(outcome.before.item) } : { ...failure };
    } catch (error) {
      if (!isServiceError(error, 'ValidationException')) throw error;
      charges.push({
        table: write.table,
        kind: 'write',
        units: 2 * writeUnits(rows[position]?.size ?? 0),
        indexes: [],
      });
      return { Code: 'ValidationError', Message: error.message };
    }
  });
  if (reasons.every((reason) => reason.Code === 'None')) return { outcomes, charges };
  return { outcomes: [], charges: charges.map((each) => ({ ...each, indexes: [] })), refusal: cancellation(reasons) };
}

function replay(writes: readonly PlannedWrite[], receipt: Receipt, fingerprint: string): TransactionVerdict {
  if (receipt.fingerprint !== fingerprint) {
    throw new ServiceError(
      'IdempotentParameterMismatchException',
      'The client request token was already used for a request with different parameters',
    );
  }
  const charges = writes.map(({ table }, position): Charge => {
    return { table, kind: 'read', units: readUnits(receipt.sizes[position] ?? 0, 'transactional'), indexes: [] };
  });
  return { outcomes: [], charges };
}

/** Some SDKs write a map's members in a new order each time that they send it. */
function fingerprintOf(request: unknown): string {
  const text = JSON.stringify(request, (_name, value: unknown) => {
    if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
    const members = Object.entries(value);
    return members.length < 2 ? value : Object.fromEntries(members.sort(([left], [right]) => (left < right ? -1 : 1)));
  });
  return hash('sha256', text, 'base64');
}
