import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer, type RequestListener, type Server } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { KeyweaveError } from '@keyweave/core/errors';
import type { ServerLimits } from './load.ts';

/** Paths of PEM files. */
export interface TlsFiles {
  /** The certificate, then any intermediate ones. */
  certFile: string;
  keyFile: string;
}

const MAX_PORT = 65_535;
const DEADLINE_CHECK_MS = 1000;
const CLOSE_GRACE_MS = 1000;

export async function createListener(
  tls: TlsFiles | undefined,
  { connections, headersMs, transferMs, idleMs }: ServerLimits,
  onRequest: RequestListener,
): Promise<Server> {
  const options = {
    headersTimeout: Math.min(headersMs, transferMs),
    requestTimeout: transferMs,
    connectionsCheckingInterval: DEADLINE_CHECK_MS,
    // This one would start a new timer after every reply. The socket's own, set below, does the same work.
    keepAliveTimeout: 0,
  };
  const server = tls ? await withTls(tls, { ...options, handshakeTimeout: headersMs }) : createServer(options);
  server.maxConnections = connections;
  return server.setTimeout(idleMs).on('request', onRequest);
}

async function withTls({ certFile, keyFile }: TlsFiles, options: object): Promise<Server> {
  try {
    const [cert, key] = await Promise.all([readFile(certFile), readFile(keyFile)]);
    if (cert.length === 0 || key.length === 0) throw new Error('a file is empty');
    return createTlsServer({ ...options, cert, key });
  } catch (cause) {
    const message = `Cannot use the TLS certificate and key: ${(cause as Error).message}`;
    throw new KeyweaveError('InvalidConfig', message, { cause });
  }
}

/** Gives the host and port as a URL has them. */
export async function listen(server: Server, host: string, port: number): Promise<string> {
  if (!Number.isInteger(port) || port < 0 || port > MAX_PORT) {
    throw new KeyweaveError('InvalidConfig', `The port must be a whole number from 0 to ${MAX_PORT}, not ${port}.`);
  }
  // Node takes an empty host to mean every interface.
  if (host === '') throw new KeyweaveError('InvalidConfig', 'The address to listen on is empty.');
  try {
    await once(server.listen(port, host), 'listening');
  } catch (cause) {
    const { code, message } = cause as NodeJS.ErrnoException;
    const reason = code === 'EADDRINUSE' ? 'it is in use. Stop the other program, or choose another port.' : message;
    throw new KeyweaveError('InvalidConfig', `Cannot listen on port ${port} of ${host}: ${reason}`, { cause });
  }
  return `${host.includes(':') ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`;
}

/** Waits for the engine for as long as it takes, but only briefly for a caller that has stopped sending or reading. */
export async function drain(server: Server, isIdle: () => boolean): Promise<void> {
  let wasIdle = isIdle();
  const timer = setInterval(() => {
    if (wasIdle && isIdle()) server.closeAllConnections();
    wasIdle = isIdle();
  }, CLOSE_GRACE_MS);
  await new Promise((resolve) => server.close(resolve));
  clearInterval(timer);
}
