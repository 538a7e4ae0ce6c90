import type { Item } from '../../engine/attribute-value.ts';
import type { UpdateItemInput, WriteItemOutput } from '../../engine/item-operations.ts';
import { isServiceError } from '../../engine/service-error.ts';
import { backOff } from '../backoff.ts';
import { onDemand } from '../on-demand.ts';
import type { Values } from '../plan.ts';
import type { Session } from '../session.ts';
import { Attempt, contention, MAX_ATTEMPTS } from './attempt.ts';
import type { Intent, WritePlan } from './intent.ts';
import type { Transaction } from './transaction.ts';

/** Which item a write gives back. */
export type Wanted = 'new' | 'old' | 'none';

const OPERATIONS = { Put: 'PutItem', Update: 'UpdateItem', Delete: 'DeleteItem' } as const;

/** The request that a plan without unique markers is sent as. */
export function singleRequest(plan: WritePlan, wanted: Wanted): { operation: 'UpdateItem'; input: UpdateItemInput } {
  const input = plan.request as UpdateItemInput;
  if (wanted === 'old') input.ReturnValues = 'ALL_OLD';
  else if (wanted === 'new' && plan.kind === 'Update') input.ReturnValues = 'ALL_NEW';
  return { operation: OPERATIONS[plan.kind as 'Update'], input };
}

function send(session: Session, plan: WritePlan, wanted: Wanted): Promise<WriteItemOutput> {
  // Alone, a check guards no write.
  if (plan.kind === 'ConditionCheck') return Promise.resolve({});
  const { operation, input } = singleRequest(plan, wanted);
  return session.sendRaw(operation, input, plan.idempotent && wanted !== 'old');
}

function resultOf({ session, intent, plan }: Attempt, wanted: Wanted, stored: Item | undefined): Values | undefined {
  const { entity } = intent;
  if (wanted === 'new') return entity.visible(stored ? entity.decode(stored) : (plan?.result as Values));
  return wanted === 'old' && entity.isLive(stored, session.nowFor(entity))
    ? entity.visible(entity.decode(stored))
    : undefined;
}

/** Returns if the write can be tried again. */
async function recover(attempt: Attempt, error: unknown): Promise<void> {
  if (isServiceError(error, 'ConditionalCheckFailedException')) await attempt.learn(error.details.Item);
  else if (!isServiceError(error, 'TransactionConflictException'))
    throw attempt.session.failure(error, attempt.intent.entity);
}

export async function write(session: Session, intent: Intent, wanted: Wanted): Promise<Values | undefined> {
  const attempt = new Attempt(session, intent, wanted === 'old');
  const plan = attempt.planNow();
  if (plan && !plan.markers?.length) {
    let output: WriteItemOutput | undefined;
    try {
      output = await send(session, plan, wanted);
    } catch (error) {
      await recover(attempt, error);
    }
    if (output) return resultOf(attempt, wanted, output.Attributes);
  }
  return inTurn(session, intent, () => writeUntilSettled(attempt, wanted));
}

/** Rewrites of one item queue up within a process, where racing would only waste capacity. */
function inTurn<Result>(session: Session, { entity, key }: Intent, work: () => Promise<Result>): Promise<Result> {
  const { turns } = session.shared;
  const id = JSON.stringify([entity.table.name, key]);
  const turn = (turns.get(id) ?? Promise.resolve()).then(work, work).finally(() => {
    if (turns.get(id) === turn) turns.delete(id);
  });
  turns.set(id, turn);
  return turn;
}

async function writeUntilSettled(attempt: Attempt, wanted: Wanted): Promise<Values | undefined> {
  const { session, intent } = attempt;
  let transaction: Transaction | undefined;
  // A transaction returns nothing, so the old item can only come from a read.
  if (wanted === 'old' && !attempt.read) await attempt.refresh();
  for (let tries = 0; tries < MAX_ATTEMPTS; tries++) {
    if (tries > 1) await backOff(session, tries, 1, 250);
    const plan = await attempt.prepare(tries > 1);
    if (plan.markers?.length) {
      transaction ??= new (await onDemand()).Transaction(session, [attempt], false);
      if (await transaction.tryOnce())
        return resultOf(attempt, wanted, wanted === 'old' ? attempt.read?.item : undefined);
      continue;
    }
    const output = await send(session, plan, wanted).catch((error) => recover(attempt, error));
    if (output) return resultOf(attempt, wanted, output.Attributes);
  }
  throw contention(`${intent.entity.name}.${intent.verb}`);
}
