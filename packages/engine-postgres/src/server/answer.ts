import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Engine, InputOf, OperationName } from '@keyweave/core/engine/engine';
import { onlyReads } from '@keyweave/core/engine/only-reads';
import { ServiceError } from '@keyweave/core/engine/service-error';
import type { AccessKey } from './access-keys.ts';
import { countContainers } from './json-shape.ts';
import { Load, overloaded, type ServerLimits } from './load.ts';
import { describeError, type LogEntry } from './log.ts';
import { checkLocalCaller } from './loopback.ts';
import { type Page, pagesOf } from './pages.ts';
import { errorReply, isRefusalOfCaller, type Reply, writeReply } from './reply.ts';
import { decompress, operationOf, parseBody, readBody } from './request.ts';
import { readClaim, verify } from './signature.ts';

type Input = InputOf<OperationName>;

/** An engine that holds items as JSON text can offer `sendForText`, which spares parsing and printing them again. */
export interface ServedEngine extends Engine {
  sendForText?(operation: OperationName, input: Input): Promise<string>;
}

export interface AnswerSettings {
  /** Absent where any local program may call. */
  keys: ReadonlyMap<string, AccessKey> | undefined;
  limits: ServerLimits;
  log: ((entry: LogEntry) => void) | undefined;
  logRequests: boolean;
  metrics: boolean;
}

/** What has been learned of a request so far. */
interface Exchange {
  operation: string | undefined;
  key: AccessKey | undefined;
  error: unknown;
}

/** Takes each request from its headers to its reply. */
export class Answerer {
  /** Whether each reply should end its connection. */
  closing = false;
  readonly #engine: ServedEngine;
  readonly #settings: AnswerSettings;
  readonly #load: Load;
  readonly #pages: ReadonlyMap<string, Page>;
  #running = 0;

  constructor(engine: ServedEngine, settings: AnswerSettings) {
    this.#engine = engine;
    this.#settings = settings;
    this.#load = new Load(settings.limits);
    this.#pages = pagesOf(engine, settings.metrics);
  }

  /** How many requests the engine is working on. */
  get running(): number {
    return this.#running;
  }

  async answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const started = performance.now();
    const exchange: Exchange = { operation: undefined, key: undefined, error: undefined };
    let reply: Reply;
    try {
      if (this.#settings.keys === undefined) checkLocalCaller(request.headers);
      const page = request.method === 'GET' ? this.#pages.get(request.url ?? '') : undefined;
      reply = await (page ? page() : this.#call(request, exchange));
    } catch (error) {
      exchange.error = error;
      reply = errorReply(error);
    }
    const requestId = randomUUID();
    if (this.closing) response.setHeader('Connection', 'close');
    writeReply(response, reply, requestId);
    this.#load.watchUnsent(response);

    const { status } = reply;
    const level = status >= 500 ? 'error' : isRefusalOfCaller(exchange.error) ? 'warn' : 'info';
    if (level === 'info' && !this.#settings.logRequests) return;
    this.log({
      level,
      requestId,
      operation: exchange.operation,
      status,
      ms: Math.round(performance.now() - started),
      remote: request.socket.remoteAddress,
      accessKeyId: exchange.key?.accessKeyId,
      ...(exchange.error !== undefined && describeError(exchange.error)),
    });
  }

  log(entry: Omit<LogEntry, 'time'>): void {
    try {
      this.#settings.log?.({ time: new Date().toISOString(), ...entry });
    } catch {
      // A failing log must not end the process, and there is nowhere left to report it.
    }
  }

  async #call(request: IncomingMessage, exchange: Exchange): Promise<Reply> {
    const { keys, limits } = this.#settings;
    const engine = this.#engine;
    // The engine checks the name and the input, as it does for any caller.
    const operation = operationOf(request) as OperationName;
    exchange.operation = operation;
    const claim = keys && readClaim(request, keys);
    const body = await readBody(request, this.#load);
    let bytes = body.length;
    let containers = 0;
    this.#running++;
    try {
      if (this.#running > limits.requests) throw overloaded();
      if (claim) verify(request, body, claim);
      exchange.key = claim?.key;
      const text = decompress(request, body);
      if (text !== body) {
        if (!this.#load.take(text.length)) throw overloaded();
        bytes += text.length;
      }
      containers = this.#load.takeContainers(countContainers(text, operation));
      const input = parseBody(text) as Input;
      if (claim?.key.access === 'read-only' && !onlyReads(operation, input)) {
        throw new ServiceError('AccessDeniedException', `This access key is read-only, and this ${operation} is not`);
      }
      if ((operation as string) === 'DescribeEndpoints') return endpointsReply(request);
      const json =
        engine.sendForText === undefined
          ? JSON.stringify(await engine.send(operation, input))
          : await engine.sendForText(operation, input);
      // A small request can have a reply of 16 MB. That of a read can be dropped, and asked for again.
      if (this.#load.isOverdrawn && onlyReads(operation, input)) throw overloaded();
      return { status: 200, body: json };
    } finally {
      this.#running--;
      this.#load.release(bytes, containers);
    }
  }
}

/** An engine has no address. The one that the caller used is known to work, even through a proxy. */
function endpointsReply({ headers }: IncomingMessage): Reply {
  return { status: 200, body: JSON.stringify({ Endpoints: [{ Address: headers.host, CachePeriodInMinutes: 1440 }] }) };
}
