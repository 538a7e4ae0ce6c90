import { invalidInput } from '../../errors.ts';
import { itemId } from '../item-id.ts';
import { onDemand } from '../on-demand.ts';
import type { Session } from '../session.ts';
import { Attempt, inAction } from './attempt.ts';
import { intentFor, type Verb, type WriteArguments } from './intents.ts';

const VERBS: readonly Verb[] = ['create', 'put', 'update', 'upsert', 'delete', 'check'];

/** Runs `describe` once to gather the actions, and then writes them together. */
export async function transact(session: Session, describe: (tx: object) => unknown): Promise<void> {
  const attempts: Attempt[] = [];
  const ids = new Set<string>();
  let isOpen = true;
  const tx: Record<string, object> = {};
  for (const entity of session.shared.entities.values()) {
    const action = (verb: Verb) => (subject: unknown, options?: WriteArguments) => {
      try {
        if (!isOpen) throw invalidInput(`${entity.name}.${verb}: the transaction has already been sent`);
        const intent = intentFor(session, entity, verb, subject, options);
        const id = itemId(entity.table, intent.key);
        if (ids.has(id))
          throw invalidInput(`${entity.name}.${verb}: an earlier action is on the same item, and DynamoDB allows one`);
        ids.add(id);
        attempts.push(new Attempt(session, intent));
      } catch (error) {
        throw inAction(attempts.length, error);
      }
    };
    // A large model would otherwise build every entity's methods for each transaction.
    Object.defineProperty(tx, entity.name, {
      get: () => Object.fromEntries(VERBS.map((verb) => [verb, action(verb)])),
    });
  }
  try {
    await describe(tx);
  } finally {
    isOpen = false;
  }
  if (attempts.length === 0) return;
  const { Transaction } = await onDemand();
  await new Transaction(session, attempts, true).run();
}
