import { on } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { KeyweaveError } from '@keyweave/core/errors';
import { claimDirectory } from './directory.ts';
import type { FromWorker, Opened, ToWorker, WorkerData } from './messages.ts';
import { ownDatabase } from './own-database.ts';
import { connectToOwner } from './owner-socket.ts';
import { visitDatabase } from './visit-database.ts';

/** An owner has no address just after it takes the lock, and while it shuts down. */
const OWNER_MILLISECONDS = 15_000;

const port = parentPort as MessagePort;
const { location, hasLeft }: WorkerData = workerData;

function halt(error: unknown): never {
  const place = 'dataDir' in location ? location.dataDir : 'memory';
  const cause = (error as Partial<Error>).message ?? String(error);
  const { code, message } =
    error instanceof KeyweaveError
      ? error
      : new KeyweaveError('Unavailable', `The embedded database in ${place} cannot run: ${cause}`);
  port.postMessage({ kind: 'failed', code, message } satisfies FromWorker);
  // In a worker this ends the thread alone.
  process.exit(1);
}

/** Whoever gets the lock runs the database, and the others use it through that process. */
async function open(dataDir: string): Promise<Opened> {
  const giveUpAt = performance.now() + OWNER_MILLISECONDS;
  for (; ; await sleep(20)) {
    const directory = await claimDirectory(dataDir);
    if (directory) return ownDatabase(directory, halt);
    try {
      return visitDatabase(await connectToOwner(dataDir), dataDir, halt);
    } catch (error) {
      if (performance.now() < giveUpAt) continue;
      throw new KeyweaveError(
        'DatabaseLocked',
        `The embedded database in ${dataDir} is open in a process that this one cannot reach (${(error as Error).message}). ` +
          'If that is in another container, share the database with `keyweave serve`.',
      );
    }
  }
}

async function serve(): Promise<void> {
  const { channel, leave, close } = await ('dataDir' in location
    ? open(location.dataDir)
    : ownDatabase(undefined, halt));
  port.postMessage({ kind: 'ready' } satisfies FromWorker);
  const reply = (bytes: Uint8Array<ArrayBuffer>): void =>
    port.postMessage({ kind: 'bytes', bytes } satisfies FromWorker, [bytes.buffer]);

  for await (const [message] of on(port, 'message') as AsyncIterable<[ToWorker]>) {
    if (message.kind === 'close') break;
    await (message.kind === 'disconnect' ? channel.reset() : channel.request(message.bytes, reply));
  }
  await leave();
  Atomics.store(hasLeft, 0, 1);
  Atomics.notify(hasLeft, 0);
  await close();
  process.exit(0);
}

serve().catch(halt);
