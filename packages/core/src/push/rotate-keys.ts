import type { OutputOf } from '../engine/engine.ts';
import { openSession, type Store } from '../transfer/target.ts';
import { settled } from './live-table.ts';

export function rotateMasterKeys(store: Store, signal?: AbortSignal): Promise<OutputOf<'RotateMasterKeys'>> {
  return openSession(store, signal).send('RotateMasterKeys', {});
}

/** Resolves once all of the table is under its new key. Any engine that has the master key may do that work. */
export async function rotateDataKey(store: Store, name: string, signal?: AbortSignal): Promise<void> {
  const session = openSession(store, signal);
  await session.send('RotateDataKey', { TableName: name });
  await settled(session, { name });
}
