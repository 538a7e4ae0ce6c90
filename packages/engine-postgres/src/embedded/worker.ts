import { on } from 'node:events';
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { KeyweaveError } from '@keyweave/core/errors';
import { Upkeep } from '../storage/embedded-upkeep.ts';
import { startBackend } from './backend.ts';
import { claimDirectory } from './directory.ts';
import type { EmbeddedLocation, FromWorker, ToWorker } from './messages.ts';
import { Session } from './session.ts';

const port = parentPort as MessagePort;
const location: EmbeddedLocation = workerData;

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

async function serve(): Promise<void> {
  const directory = 'dataDir' in location ? await claimDirectory(location.dataDir) : undefined;
  const backend = await startBackend(directory, halt);
  directory?.finishCreation();
  const upkeep = await Upkeep.start(backend);
  const session = new Session(backend);
  port.postMessage({ kind: 'ready' } satisfies FromWorker);

  for await (const [message] of on(port, 'message') as AsyncIterable<[ToWorker]>) {
    if (message.kind === 'close') break;
    if (message.kind === 'disconnect') {
      await session.reset();
      continue;
    }
    const bytes = await session.receive(message.bytes);
    port.postMessage({ kind: 'bytes', bytes } satisfies FromWorker, [bytes.buffer]);
    upkeep.count(message.bytes.length);
    if (session.idle) await upkeep.whenIdle();
  }
  if (directory !== undefined) await backend.close();
  process.exit(0);
}

serve().catch(halt);
