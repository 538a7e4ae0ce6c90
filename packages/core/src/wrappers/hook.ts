import type { Engine, InputOf, OperationName } from '../engine/engine.ts';
import { KeyweaveError } from '../errors.ts';
import { type AnyInput, wrapped } from './requests.ts';

/** A request on its way to an engine. Testing `operation` narrows `input`, which holds item values and must not be changed. */
export type EngineRequest = {
  [Name in OperationName]: { readonly operation: Name; readonly input: InputOf<Name>; readonly tables: string[] };
}[OperationName];

/** Runs around one request. `send` sends it, and gives DynamoDB's reply or rejects with its error. */
export type RequestHook = (request: EngineRequest, send: () => Promise<object>) => unknown;

function tablesOf(input: AnyInput): string[] {
  const { TableName, RequestItems, TransactItems } = input as {
    TableName?: string;
    RequestItems?: object;
    TransactItems?: Record<string, { TableName: string } | undefined>[];
  };
  if (TableName !== undefined) return [TableName];
  if (RequestItems) return Object.keys(RequestItems);
  const actions = TransactItems?.flatMap((action) => Object.values(action));
  return [...new Set(actions?.flatMap((action) => action?.TableName ?? []))];
}

/**
 * Runs `hook` around every request. Throwing before `send` refuses the request. Once it is sent, the caller gets the
 * engine's outcome whatever the hook does, so a broken logger cannot make a stored write look failed.
 *
 * @example
 * withHook(aws(), async ({ operation, tables }, send) => {
 *   const start = performance.now();
 *   await send().finally(() => console.log(operation, tables, performance.now() - start));
 * });
 */
export function withHook(engine: Engine, hook: RequestHook): Engine {
  if (typeof hook !== 'function') throw new KeyweaveError('InvalidConfig', 'withHook needs a function');
  return wrapped(engine, async (operation, input, options) => {
    let reply: Promise<object> | undefined;
    const send = (): Promise<object> => {
      reply ??= engine.send(operation, input, options);
      return reply;
    };
    try {
      await hook({ operation, input, tables: tablesOf(input) } as EngineRequest, send);
    } catch (error) {
      if (!reply) throw error;
      await reply;
      process.emitWarning(`A request hook failed after ${operation} had succeeded: ${error}`);
    }
    if (!reply) throw new KeyweaveError('InvalidConfig', `The request hook returned without sending ${operation}`);
    return reply;
  });
}
