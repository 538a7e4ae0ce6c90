import type { Socket } from 'node:net';
import { Upkeep } from '../storage/embedded-upkeep.ts';
import { type Halt, startBackend } from './backend.ts';
import { Caller, type Host } from './caller.ts';
import type { DataDirectory } from './directory.ts';
import { readFrames, writeFrame } from './frames.ts';
import type { Opened } from './messages.ts';
import { listenAsOwner, withdrawAddress } from './owner-socket.ts';
import { Turns } from './turns.ts';

/** Runs PostgreSQL in this thread: in memory, or in a directory for this process and for those that open it later. */
export async function ownDatabase(directory: DataDirectory | undefined, halt: Halt): Promise<Opened> {
  const starting = startHost(directory, halt);
  // Listening at once lets a guest wait through a long recovery. Where no socket can be made, a guest is told so.
  const listening = directory && listenAsOwner(directory.path, (socket) => serveGuest(starting, socket).catch(halt));
  const [host] = await Promise.all([starting, listening]);
  const caller = new Caller(host);
  return {
    channel: caller,
    async leave(): Promise<void> {
      await caller.reset();
      // Keeping this turn for good lets a guest's transaction end first, and no other begin.
      await host.turns.take();
      if (directory) withdrawAddress(directory.path);
    },
    close: async () => directory && host.backend.close(),
  };
}

async function startHost(directory: DataDirectory | undefined, halt: Halt): Promise<Host> {
  const backend = await startBackend(directory, halt);
  directory?.finishCreation();
  return { backend, upkeep: await Upkeep.start(backend), turns: new Turns() };
}

async function serveGuest(starting: Promise<Host>, socket: Socket): Promise<void> {
  socket.on('error', () => {});
  const caller = new Caller(await starting);
  for await (const bytes of readFrames(socket)) {
    if (bytes.length === 0) await caller.reset();
    else await caller.request(bytes, (reply) => writeFrame(socket, reply));
  }
  await caller.reset();
}
