import type { Engine, InputOf, OperationName, OutputOf, SendOptions } from '@keyweave/core/engine/engine';
import { onlyReads } from '@keyweave/core/engine/only-reads';
import { ServiceError } from '@keyweave/core/engine/service-error';
import { KeyweaveError } from '@keyweave/core/errors';
import { Context } from './context.ts';
import { findOperation } from './operations/index.ts';
import type { Operation } from './operations/operation.ts';
import { Json } from './reply.ts';
import type { Database } from './storage/database.ts';
import { malformed } from './validation/invalid.ts';

// Refusing at the door bounds every queue behind it, and never leaves a request half done.
const MAX_UNDER_WAY = 50_000;

/** DynamoDB's behaviour on PostgreSQL. */
export interface PostgresEngine extends Engine {
  /** Where the data is, in words for a person. It holds no password. */
  readonly target: string;
  /** Like `send`, but gives the reply as JSON text, in which stored items have not been parsed. */
  sendForText<Name extends OperationName>(
    operation: Name,
    input: InputOf<Name>,
    options?: SendOptions,
  ): Promise<string>;
}

export function createEngine(database: Database, target: string, context = new Context(database)): PostgresEngine {
  let underWay = 0;
  let onIdle: (() => void) | undefined;
  let closing: Promise<void> | undefined;

  async function run<Name extends OperationName>(
    name: Name,
    operation: Operation<Name>,
    input: InputOf<Name>,
  ): Promise<string> {
    underWay++;
    try {
      const reply = await operation.run(context.forOperation(name), input);
      context.background.start();
      return Json.object(reply).text;
    } finally {
      if (--underWay === 0) onIdle?.();
    }
  }

  function sendForText<Name extends OperationName>(
    name: Name,
    input: InputOf<Name>,
    options?: SendOptions,
  ): Promise<string> {
    try {
      if (closing) throw new KeyweaveError('Closed', 'This engine has been closed.');
      options?.signal?.throwIfAborted();
      if (underWay >= MAX_UNDER_WAY) {
        throw new ServiceError('ThrottlingException', `The engine has ${MAX_UNDER_WAY} requests under way. Try again.`);
      }
      const operation = findOperation(name);
      if (typeof input !== 'object' || input === null || Array.isArray(input)) {
        throw malformed('A request must be an object');
      }
      const reply = run(name, operation, input);
      return options?.signal
        ? unlessAborted(reply, options.signal, operation.writes && !onlyReads(name, input))
        : reply;
    } catch (error) {
      return Promise.reject(error);
    }
  }

  async function close(): Promise<void> {
    if (underWay > 0)
      await new Promise<void>((resolve) => {
        onIdle = resolve;
      });
    await context.background.stop();
    await context.tokenSweeper.stop();
    await context.accounts.bookkeeper.stop();
    for (const peer of context.peers.values()) await peer.close();
    await context.objectStore?.close();
    await database.close();
  }

  return {
    target,
    sendForText,
    // Going through text means that the caller shares no object with the engine.
    send: <Name extends OperationName>(name: Name, input: InputOf<Name>, options?: SendOptions) =>
      sendForText(name, input, options).then((text): OutputOf<Name> => JSON.parse(text)),
    close: () => {
      closing ??= close();
      return closing;
    },
  };
}

function unlessAborted(reply: Promise<string>, signal: AbortSignal, writes: boolean): Promise<string> {
  return new Promise((resolve, reject) => {
    const abort = (): void => {
      const message = 'The write was aborted on its way, and may still be applied.';
      reject(writes ? new KeyweaveError('OutcomeUnknown', message, { cause: signal.reason }) : signal.reason);
    };
    signal.addEventListener('abort', abort, { once: true });
    reply.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}
