import { invalidInput } from '../../errors.ts';
import type { Entity } from '../entity.ts';
import type { Values } from '../plan.ts';
import type { Session } from '../session.ts';
import { intentFor } from '../writes/intents.ts';
import { entityNamed } from './get-many.ts';
import { type BatchEntry, type BatchResult, writeMany } from './write-many.ts';

export type Inputs<Input = unknown> = Iterable<Input> | AsyncIterable<Input>;

/** An entity's `putMany` and `deleteMany`. */
export function writeEach(
  session: Session,
  entity: Entity,
  verb: 'put' | 'delete',
  inputs: Inputs,
): Promise<BatchResult> {
  return writeMany(session, inputs, [], (input) => ({
    entity: entity.name,
    input,
    intent: () => intentFor(session, entity, verb, input, undefined),
  }));
}

/** `db.writeMany`, in which each write names its entity. */
export function writeMixed(session: Session, writes: Inputs<Values>): Promise<BatchResult> {
  return writeMany(
    session,
    writes,
    [],
    (input): BatchEntry => ({
      entity: input?.entity as string,
      input,
      intent() {
        const entity = entityNamed(session, input?.entity);
        if ('put' in input === 'delete' in input)
          throw invalidInput('Each write is { entity, put } or { entity, delete }');
        const verb = 'put' in input ? 'put' : 'delete';
        return intentFor(session, entity, verb, input[verb], undefined);
      },
    }),
  );
}
