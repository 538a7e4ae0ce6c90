import { randomBytes } from 'node:crypto';
import { sessionOf } from '@keyweave/core/client/connect';
import type { Session } from '@keyweave/core/client/session';
import type { Engine } from '@keyweave/core/engine/engine';
import { KeyweaveError } from '@keyweave/core/errors';
import type { Project } from './config.ts';
import { openClient } from './open-client.ts';

const NO_ENGINE: Engine = {
  send: (operation) =>
    Promise.reject(new KeyweaveError('NotSupported', `This command has no engine to send ${operation} to`)),
  close: () => Promise.resolve(),
};

/** The project's client, for commands that only plan requests. Any secret will do to find an encrypted field's size. */
export async function offlineSession(project: Project): Promise<Session> {
  return sessionOf(await openClient(project, NO_ENGINE, { encryptionKeys: randomBytes(32) }));
}
