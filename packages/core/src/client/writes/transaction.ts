import { randomUUID } from 'node:crypto';
import type { TransactWriteItemsInput } from '../../engine/item-operations.ts';
import { type CancellationReason, isServiceError } from '../../engine/service-error.ts';
import { invalidInput, KeyweaveError } from '../../errors.ts';
import { backOff } from '../backoff.ts';
import { checkClaims } from '../readiness.ts';
import { codeFor } from '../service-errors.ts';
import type { Session } from '../session.ts';
import { type Attempt, contention, inAction, MAX_ATTEMPTS } from './attempt.ts';
import type { Action, WritePlan } from './intent.ts';
import { type MarkerChange, markerAction } from './unique.ts';

export const MAX_ACTIONS = 100;

interface Marker extends MarkerChange {
  readonly id: string;
  /** The position of the attempt that it is for. */
  readonly position: number;
}

/** Writes that succeed together, with their unique markers. */
export class Transaction {
  /** Markers that turned out to be another item's, which this one therefore cannot release. */
  readonly #foreign = new Set<string>();

  constructor(
    readonly session: Session,
    readonly attempts: readonly Attempt[],
    /** Whether errors say which action failed. A single write with markers has only the one. */
    readonly numbered: boolean,
  ) {}

  async run(): Promise<void> {
    for (let tries = 0; tries < MAX_ATTEMPTS; tries++) {
      if (tries > 1) await backOff(this.session, tries, 1, 250);
      await this.#forEach((attempt) => attempt.prepare(tries > 1));
      if (await this.tryOnce()) return;
    }
    throw contention('transact');
  }

  /** Sends what is planned. False means that something had changed, and that planning again may succeed. */
  async tryOnce(): Promise<boolean> {
    const markers = this.#markers();
    if (markers.length > 0) await checkClaims(this.session, markers);
    const now = this.session.shared.now();
    const actions: Action[] = [
      ...this.attempts.map(({ plan }) => plan as WritePlan),
      ...markers.map((marker) => markerAction(marker, now)),
    ];
    if (actions.length > MAX_ACTIONS) {
      throw invalidInput(
        `A transaction holds at most ${MAX_ACTIONS} actions; this one has ${this.attempts.length}, and ${markers.length} more for unique values`,
      );
    }
    const input: TransactWriteItemsInput = {
      TransactItems: actions.map(({ kind, request }) => ({
        // Unlike UpdateItem, a transaction refuses an update that changes nothing.
        [kind === 'Update' && !request.UpdateExpression ? 'ConditionCheck' : kind]: request,
      })),
      // With a token, an engine can resend after a lost reply without the writes being applied twice.
      ClientRequestToken: randomUUID(),
    };
    try {
      await this.session.sendRaw('TransactWriteItems', input, true);
      return true;
    } catch (error) {
      if (isServiceError(error, 'TransactionInProgressException')) {
        throw new KeyweaveError('OutcomeUnknown', 'The transaction was still running when its retries ran out', {
          cause: error,
        });
      }
      if (!isServiceError(error, 'TransactionCanceledException')) throw this.session.failure(error);
      await this.#learn(error.details.CancellationReasons ?? [], markers);
      return false;
    }
  }

  /** One change for each marker, so that a value can pass from one item to another in a single transaction. */
  #markers(): Marker[] {
    const merged = new Map<string, Marker>();
    for (const [position, { plan }] of this.attempts.entries()) {
      for (const change of plan?.markers ?? []) {
        const id = JSON.stringify([change.entity.table.name, change.key]);
        const other = merged.get(id);
        const marker = { ...other, ...change, id, position: other?.claim && !change.claim ? other.position : position };
        if (other?.claim && change.claim) throw this.#violation(marker);
        merged.set(id, marker);
      }
    }
    return [...merged.values()].filter((marker) => marker.claim || !this.#foreign.has(marker.id));
  }

  async #learn(reasons: readonly CancellationReason[], markers: readonly Marker[]): Promise<void> {
    const failed = (position: number): boolean => reasons[position]?.Code === 'ConditionalCheckFailed';
    await this.#forEach(async (attempt, position) => {
      if (failed(position)) await attempt.learn(reasons[position]?.Item);
    });
    // Markers that were planned from an outdated item prove nothing.
    if (this.attempts.some((_, position) => failed(position))) return;
    for (const [offset, marker] of markers.entries()) {
      if (!failed(this.attempts.length + offset)) continue;
      if (marker.claim) throw this.#violation(marker);
      this.#foreign.add(marker.id);
    }
    for (const [index, { Code, Message }] of reasons.entries()) {
      if (Code === 'None' || Code === 'ConditionalCheckFailed' || Code === 'TransactionConflict') continue;
      const position = markers[index - this.attempts.length]?.position ?? index;
      const { entity, verb } = (this.attempts[position] as Attempt).intent;
      throw this.#at(
        position,
        new KeyweaveError(codeFor(Code), `${entity.name}.${verb}: ${Message ?? Code}`, { entity: entity.name }),
      );
    }
  }

  #violation({ entity, fields, position }: Marker): unknown {
    const message = `${entity.name}.${this.attempts[position]?.intent.verb}: another ${entity.name} has this ${fields.join(' and ')}`;
    return this.#at(position, new KeyweaveError('UniqueViolation', message, { entity: entity.name, fields }));
  }

  /** Works on every attempt at once, and reports the first in order that failed. */
  async #forEach(work: (attempt: Attempt, position: number) => Promise<unknown>): Promise<void> {
    const outcomes = await Promise.allSettled(this.attempts.map(work));
    for (const [position, outcome] of outcomes.entries())
      if (outcome.status === 'rejected') throw this.#at(position, outcome.reason);
  }

  #at(position: number, error: unknown): unknown {
    return this.numbered ? inAction(position, error) : error;
  }
}
