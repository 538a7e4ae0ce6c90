import type { Engine } from '@keyweave/core/engine/engine';
import { KeyweaveError } from '@keyweave/core/errors';
import { type AccessKey, keysById } from './access-keys.ts';
import { Answerer } from './answer.ts';
import { createListener, drain, listen, type TlsFiles } from './listener.ts';
import { DEFAULT_LIMITS, type ServerLimits } from './load.ts';
import { describeError, type LogEntry } from './log.ts';
import { loopbackAddress } from './loopback.ts';

export interface ServeOptions {
  /** The default is `127.0.0.1`. An address that is not loopback needs `keys`. */
  host?: string | undefined;
  /** The default is 8000; 0 picks a free port. */
  port?: number | undefined;
  /** With these, every request must be signed by one of them. Present but undefined or empty, it throws. */
  keys?: readonly AccessKey[];
  /** Serves HTTPS. */
  tls?: TlsFiles | undefined;
  /** Told of each failure of the server's, and of each caller that it refuses. */
  log?: ((entry: LogEntry) => void) | undefined;
  /** Whether `log` is told of every other request too. */
  logRequests?: boolean | undefined;
  /** Whether anyone may read `/metrics`, which names the tables. The default is yes without `keys`, and no with them. */
  metrics?: boolean | undefined;
  limits?: Partial<ServerLimits> | undefined;
}

export interface RunningServer {
  /** The endpoint to give an AWS SDK or the AWS CLI. */
  url: string;
  /** Stops listening, and answers the requests under way. The engine stays open. */
  close(): Promise<void>;
}

/**
 * Serves an engine over DynamoDB's HTTP protocol. Without `keys` it serves only programs on this machine, and accepts
 * any credentials.
 *
 * @example
 * const server = await serve(postgres(), { port: 8000 });
 * const client = new DynamoDBClient({ endpoint: server.url });
 */
export async function serve(engine: Engine, options: ServeOptions = {}): Promise<RunningServer> {
  const { host = '127.0.0.1', port = 8000, tls, log, logRequests = false } = options;
  const keys = 'keys' in options ? keysById(options.keys) : undefined;
  const limits = limitsOf(options.limits);
  const answerer = new Answerer(engine, { keys, limits, log, logRequests, metrics: options.metrics ?? !keys });
  const server = await createListener(tls, limits, (request, response) => answerer.answer(request, response));
  const authority = await listen(server, keys ? host : loopbackAddress(host), port);
  server.on('error', (error) => answerer.log({ level: 'error', ...describeError(error) }));
  let closed: Promise<void> | undefined;
  return {
    url: `${tls ? 'https' : 'http'}://${authority}`,
    close: () => {
      answerer.closing = true;
      closed ??= drain(server, () => answerer.running === 0);
      return closed;
    },
  };
}

function limitsOf(given: Partial<ServerLimits> | undefined): ServerLimits {
  const limits = { ...DEFAULT_LIMITS, ...given };
  for (const [name, value] of Object.entries(limits)) {
    if (!Number.isInteger(value) || value < 1) {
      throw new KeyweaveError('InvalidConfig', `The limit ${name} must be a whole number above 0, not ${value}.`);
    }
  }
  return limits;
}
