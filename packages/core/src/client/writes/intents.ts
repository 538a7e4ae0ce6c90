import type { Entity } from '../entity.ts';
import type { Values } from '../plan.ts';
import type { Session } from '../session.ts';
import { scoped } from '../tenant.ts';
import { type Changes, OPERATIONS, parseChanges } from './changes.ts';
import { CheckIntent, DeleteIntent } from './delete.ts';
import { checkOptions, type Intent } from './intent.ts';
import { putIntent } from './put.ts';
import { UpdateIntent } from './update.ts';
import { UpsertIntent } from './upsert.ts';

export type Verb = 'create' | 'put' | 'update' | 'upsert' | 'delete' | 'check';
export type WriteArguments = Changes & { readonly return?: unknown };

const WRITE_OPTIONS = ['if', 'return'];
const UPDATE_OPTIONS = [...OPERATIONS, ...WRITE_OPTIONS];

/** Validates a caller's arguments, the same way for a single write, a transaction and a batch. */
export function intentFor(
  session: Session,
  entity: Entity,
  verb: Verb,
  subject: unknown,
  options: WriteArguments | undefined,
): Intent {
  checkOptions(entity, verb, options, verb === 'update' || verb === 'upsert' ? UPDATE_OPTIONS : WRITE_OPTIONS);
  const given = scoped(session, entity, subject);
  const condition = options?.if;
  switch (verb) {
    case 'create':
    case 'put':
      return putIntent(entity, verb, given, condition);
    case 'update': {
      const key = entity.keyValues(given);
      return new UpdateIntent(entity, verb, key, parseChanges(entity, key, options ?? {}, false), condition);
    }
    case 'upsert':
      return new UpsertIntent(entity, given as Values, options ?? {});
    case 'delete':
      return new DeleteIntent(entity, entity.key(entity.keyValues(given)), condition);
    case 'check':
      return new CheckIntent(entity, entity.key(entity.keyValues(given)), condition);
  }
}
