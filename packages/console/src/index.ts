import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Overview } from './protocol.ts';
import { Gate } from './server/gate.ts';
import { router } from './server/router.ts';
import { openWorkspace, type WorkspaceOptions } from './workspace.ts';

export type { Model } from './workspace.ts';

/** The same each time, so that bookmarks last. */
export const USUAL_PORT = 4580;

export interface ConsoleOptions extends WorkspaceOptions {
  /** The default is the usual port, or any free one if that is taken. */
  port?: number | undefined;
}

export interface RunningConsole {
  /** It holds this launch's token. */
  readonly url: string;
  readonly overview: Overview;
  /** A link that works once, for where others may read it. */
  singleUseUrl(): string;
  /** Leaves the engine open. */
  close(): Promise<void>;
}

async function listen(server: Server, port: number | undefined): Promise<void> {
  try {
    await once(server.listen(port ?? USUAL_PORT, '127.0.0.1'), 'listening');
  } catch (error) {
    if (port !== undefined || (error as NodeJS.ErrnoException).code !== 'EADDRINUSE') throw error;
    await listen(server, 0);
  }
}

export async function startConsole(options: ConsoleOptions): Promise<RunningConsole> {
  const workspace = await openWorkspace(options);
  const gate = new Gate();
  // An import is read only as fast as its table takes it.
  const server = createServer({ requestTimeout: 0 }, router(workspace, gate));
  await listen(server, options.port);
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    url: `${origin}/#token=${gate.token}`,
    overview: workspace.overview,
    singleUseUrl: () => `${origin}/#ticket=${gate.issueTicket()}`,
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
