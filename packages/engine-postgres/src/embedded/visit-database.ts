import type { Socket } from 'node:net';
import { KeyweaveError } from '@keyweave/core/errors';
import { ownerLeft } from '../storage/failures.ts';
import type { Halt } from './backend.ts';
import { readFrames, writeFrame } from './frames.ts';
import type { Opened, Reply } from './messages.ts';

const REPLY_MILLISECONDS = 60_000;

/** Passes this process's requests to the one that owns the directory. An empty frame says that a connection has ended. */
export function visitDatabase(socket: Socket, dataDir: string, halt: Halt): Opened {
  const waiting: Reply[] = [];
  const silent = new KeyweaveError(
    'Unavailable',
    `The process that runs the embedded database in ${dataDir} has not answered for a minute. Is it suspended?`,
  );
  socket.setTimeout(REPLY_MILLISECONDS).on('timeout', () => waiting.length > 0 && halt(silent));
  void (async () => {
    for await (const bytes of readFrames(socket)) waiting.shift()?.(bytes);
    halt(ownerLeft());
  })();
  const nothing = async (): Promise<void> => {};
  return {
    channel: {
      async request(bytes, reply): Promise<void> {
        waiting.push(reply);
        writeFrame(socket, bytes);
      },
      reset: async () => writeFrame(socket, new Uint8Array(0)),
    },
    leave: nothing,
    close: nothing,
  };
}
