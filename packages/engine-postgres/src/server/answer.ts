import type { IncomingMessage } from 'node:http';
import type { Engine, InputOf, OperationName } from '@keyweave/core/engine/engine';
import { checkLocalCaller } from './loopback.ts';
import { errorReply, type Reply } from './reply.ts';
import { operationOf, parseBody, readBody } from './request.ts';

type Input = InputOf<OperationName>;

/** An engine that holds items as JSON text can offer `sendForText`, which spares parsing and printing them again. */
export interface ServedEngine extends Engine {
  sendForText?(operation: OperationName, input: Input): Promise<string>;
}

/** Takes each request from its headers to its reply. */
export class Answerer {
  readonly #engine: ServedEngine;
  readonly #onError: ((error: unknown) => void) | undefined;
  #running = 0;

  constructor(engine: ServedEngine, onError: ((error: unknown) => void) | undefined) {
    this.#engine = engine;
    this.#onError = onError;
  }

  /** How many requests the engine is working on. */
  get running(): number {
    return this.#running;
  }

  async answer(request: IncomingMessage): Promise<Reply> {
    try {
      checkLocalCaller(request.headers);
      const operation = operationOf(request);
      const body = await readBody(request);
      // The engine checks both, as it does for any caller.
      return { status: 200, json: await this.#run(operation as OperationName, parseBody(body) as Input) };
    } catch (error) {
      const reply = errorReply(error);
      if (reply.status >= 500) this.report(error);
      return reply;
    }
  }

  report(error: unknown): void {
    try {
      this.#onError?.(error);
    } catch {
      // A failing log must not cost the caller its reply, and there is nowhere left to report it.
    }
  }

  async #run(operation: OperationName, input: Input): Promise<string> {
    const engine = this.#engine;
    this.#running++;
    try {
      return engine.sendForText === undefined
        ? JSON.stringify(await engine.send(operation, input))
        : await engine.sendForText(operation, input);
    } finally {
      this.#running--;
    }
  }
}
