import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Engine } from '@keyweave/core/engine/engine';
import { KeyweaveError } from '@keyweave/core/errors';
import { Answerer } from './answer.ts';
import { loopbackAddress } from './loopback.ts';
import { writeReply } from './reply.ts';

const MAX_PORT = 65_535;
const CLOSE_GRACE_MS = 1000;

export interface ServeOptions {
  /** A loopback address. The default is `127.0.0.1`. */
  host?: string | undefined;
  /** The default is 8000; 0 picks a free port. */
  port?: number | undefined;
  /** Told of each failure that was the server's and not the caller's, which the caller sees as HTTP 500 or 503. */
  onError?: ((error: unknown) => void) | undefined;
}

export interface RunningServer {
  /** The endpoint to give an AWS SDK or the AWS CLI. */
  url: string;
  /** Stops listening, and answers the requests under way. The engine stays open. */
  close(): Promise<void>;
}

/**
 * Serves an engine over DynamoDB's HTTP protocol, to programs on this machine. Any credentials are accepted.
 *
 * @example
 * const server = await serve(postgres(), { port: 8000 });
 * const client = new DynamoDBClient({ endpoint: server.url });
 */
export async function serve(engine: Engine, options: ServeOptions = {}): Promise<RunningServer> {
  const { host = '127.0.0.1', port = 8000, onError } = options;
  const answerer = new Answerer(engine, onError);
  let closed: Promise<void> | undefined;

  // Closing an idle connection races with the caller's next write, whose outcome it then cannot know. So they stay open.
  const server = createServer({ keepAliveTimeout: 0 }, async (request, response) => {
    const reply = await answerer.answer(request);
    if (closed !== undefined) response.setHeader('Connection', 'close');
    writeReply(response, reply);
  });

  const url = await listen(server, loopbackAddress(host), port);
  server.on('error', (error) => answerer.report(error));
  return { url, close: () => (closed ??= drain(server, answerer)) };
}

async function listen(server: Server, host: string, port: number): Promise<string> {
  if (!Number.isInteger(port) || port < 0 || port > MAX_PORT) {
    throw new KeyweaveError('InvalidConfig', `The port must be a whole number from 0 to ${MAX_PORT}, not ${port}.`);
  }
  try {
    await once(server.listen(port, host), 'listening');
  } catch (cause) {
    const { code, message } = cause as NodeJS.ErrnoException;
    const reason = code === 'EADDRINUSE' ? 'it is in use. Stop the other program, or choose another port.' : message;
    throw new KeyweaveError('InvalidConfig', `Cannot listen on port ${port} of ${host}: ${reason}`, { cause });
  }
  return `http://${host.includes(':') ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`;
}

/** Waits for the engine for as long as it takes, but only briefly for a caller that has stopped sending or reading. */
async function drain(server: Server, answerer: Answerer): Promise<void> {
  let wasIdle = answerer.running === 0;
  const timer = setInterval(() => {
    const isIdle = answerer.running === 0;
    if (wasIdle && isIdle) server.closeAllConnections();
    wasIdle = isIdle;
  }, CLOSE_GRACE_MS);
  await new Promise((resolve) => server.close(resolve));
  clearInterval(timer);
}
