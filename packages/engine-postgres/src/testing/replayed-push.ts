import { sessionOf } from '@keyweave/core/client/connect';
import type { Session } from '@keyweave/core/client/session';
import type { Engine } from '@keyweave/core/engine/engine';
import { onlyReads } from '@keyweave/core/engine/only-reads';
import { settled } from '@keyweave/core/push/live-table';
import { type EngineRequest, withHook } from '@keyweave/core/wrappers/hook';

// Most of a push's requests only look at the table. On an empty database the outcome is always the same, so a model's
// first push is recorded, and its later databases get only the changes.

interface Recording {
  readonly changes: readonly EngineRequest[];
  /** What the push showed the client to be ready, for each table. */
  readonly ready: readonly (readonly string[])[];
}

export interface Pushable {
  push(): Promise<unknown>;
}

const recordings = new Map<string, Recording>();

/** `engine` is on an empty database. */
export async function openPushed<Db extends Pushable>(engine: Engine, open: (engine: Engine) => Db): Promise<Db> {
  let sent: EngineRequest[] | undefined;
  const watched = withHook(engine, async (request, send) => {
    await send();
    sent?.push(request);
  });
  const db = open(watched);
  const session: Session | undefined = sessionOf(db);
  // A wrapper of the caller's own must see the same requests in every test.
  if (session?.shared.engine !== watched) {
    await db.push();
    return db;
  }
  const model = JSON.stringify(
    session.shared.tables.map(({ name, plan }) => [name, plan.fingerprint, plan.definition, plan.layout]),
  );
  const recording = recordings.get(model);
  if (recording) {
    await replay(engine, session, recording);
    return db;
  }
  sent = [];
  await db.push();
  const requests = sent;
  sent = undefined;
  recordings.set(model, await record(engine, session, requests));
  return db;
}

/** Of the items that a push writes and rewrites, only what is left in the end is kept. */
async function record(engine: Engine, { shared }: Session, requests: readonly EngineRequest[]): Promise<Recording> {
  const changes = requests.filter(({ operation, input }) => !onlyReads(operation, input) && !/Items?$/.test(operation));
  for (const { name: TableName } of shared.tables) {
    const { Items = [] } = await engine.send('Scan', { TableName, ConsistentRead: true });
    for (const Item of Items) changes.push({ operation: 'PutItem', input: { TableName, Item }, tables: [TableName] });
  }
  return { changes, ready: shared.tables.map(({ ready }) => [...ready]) };
}

async function replay(engine: Engine, session: Session, { changes, ready }: Recording): Promise<void> {
  for (const { operation, input } of changes) {
    await engine.send(operation, input);
    if (operation === 'UpdateTable') await settled(session, { name: input.TableName });
  }
  for (const [position, table] of session.shared.tables.entries())
    for (const id of ready[position] ?? []) table.ready.add(id);
}
