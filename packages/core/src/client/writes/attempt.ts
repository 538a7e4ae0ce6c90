import { getOwn, type Item } from '../../engine/attribute-value.ts';
import { KeyweaveError } from '../../errors.ts';
import { valuesEqual } from '../../values/compare.ts';
import { itemTest } from '../conditions/evaluate.ts';
import type { Session } from '../session.ts';
import { type Intent, type Read, refusal, type WritePlan } from './intent.ts';

export const MAX_ATTEMPTS = 30;

export function contention(subject: string): KeyweaveError {
  return new KeyweaveError(
    'Contention',
    `${subject}: other writers changed the item ${MAX_ATTEMPTS} times in a row. Nothing was written`,
  );
}

function conditionFailed(intent: Intent, item: Item | undefined): KeyweaveError {
  return refusal(intent, 'ConditionFailed', 'the condition does not hold', item);
}

export function nowFor(session: Session, { entity }: Intent): number {
  const { ttl, timestamps } = entity.options;
  return ttl === undefined && !timestamps && entity.unique.length === 0 ? 0 : session.shared.now();
}

/** One intent on its way to the store: what is known of its item, and the request planned from that. */
export class Attempt {
  read: Read | undefined;
  plan: WritePlan | undefined;
  /** The last failure came without the item, which was there when read afterwards. */
  #wasUnexplained = false;

  constructor(
    readonly session: Session,
    readonly intent: Intent,
    readonly wantsOld = false,
  ) {}

  /** Plans from what is known. Gives nothing if the item must be read first. */
  planNow(): WritePlan | undefined {
    const now = nowFor(this.session, this.intent);
    const isReturned = this.wantsOld && this.intent.entity.unique.length > 0;
    if (this.read) this.intent.check(this.read.item, now);
    try {
      this.plan = this.intent.plan(this.read && { ...this.read, isReturned }, now);
    } catch (error) {
      throw this.#blame(error, now);
    }
    return this.plan;
  }

  /** Plans, after a read if that takes one or if the last is `stale`. */
  async prepare(stale: boolean): Promise<WritePlan> {
    const plan = stale && this.read ? undefined : this.planNow();
    return plan ?? this.refresh().then(() => this.planNow() as WritePlan);
  }

  /** A caller's `if` is often there to rule out just the result that the schema refuses, so its failure comes first. */
  #blame(error: unknown, now: number): unknown {
    const { intent } = this;
    const item = this.read?.item;
    const isInvalid = error instanceof KeyweaveError && error.code === 'InvalidInput';
    if (!isInvalid || intent.condition === undefined || !intent.entity.isLive(item, now)) return error;
    return itemTest(intent.entity, intent.condition).holds(item) ? error : conditionFailed(intent, item);
  }

  async refresh(): Promise<void> {
    this.read = { item: await this.session.readConsistently(this.intent.entity.table, this.intent.key) };
  }

  /**
   * Works out why the plan's condition failed. Throws if that is the caller's business; otherwise the item had changed,
   * and is now known. DynamoDB sends the item with the failure; some emulators never do, so its absence proves nothing.
   */
  async learn(reported: Item | undefined): Promise<void> {
    const { intent, read: before } = this;
    const { assumes } = this.plan as WritePlan;
    if (reported || assumes === 'present') this.read = { item: reported };
    else if (assumes === 'absent') throw refusal(intent, 'AlreadyExists', 'an item with this key exists');
    else await this.refresh();
    const { item } = this.read as Read;
    const now = nowFor(this.session, intent);
    intent.check(item, now);
    // Once, that can mean that the item was missing at the time. Twice running, it is the engine's way.
    const mayHaveBeenMissing = item !== undefined && !reported && !this.#wasUnexplained;
    this.#wasUnexplained = item !== undefined && !reported;
    if (intent.condition === undefined || typeof assumes === 'string' || mayHaveBeenMissing) return;
    const isAsRead = assumes.every((name) =>
      valuesEqual(item && getOwn(item, name), before?.item && getOwn(before.item, name)),
    );
    if (isAsRead) throw conditionFailed(intent, intent.entity.isLive(item, now) ? item : undefined);
  }
}

export function inAction(action: number, error: unknown): unknown {
  if (!(error instanceof KeyweaveError)) return error;
  return new KeyweaveError(error.code, `Transaction action ${action}, ${error.message}`, {
    ...error.details,
    action,
    cause: error.cause,
  });
}
