import type { Item } from '../engine/attribute-value.ts';
import type { Engine, InputOf, OperationName, SendOptions } from '../engine/engine.ts';
import type {
  BatchWriteItemInput,
  KeyedAction,
  PutAction,
  TransactWriteItemsInput,
} from '../engine/item-operations.ts';
import { KeyweaveError } from '../errors.ts';

export type AnyInput = InputOf<OperationName>;
export type Send = (operation: OperationName, input: AnyInput, options?: SendOptions) => Promise<unknown>;

/** An engine that stands in front of another. */
export function wrapped(engine: Engine, send: Send, close = (): Promise<void> => engine.close()): Engine {
  return { ...(engine.target !== undefined && { target: engine.target }), send: send as Engine['send'], close };
}

/** One item that a request writes. `item` is the whole item for a put, and otherwise its key. */
export interface Written {
  readonly table: string;
  readonly item: Item;
}

function written({ TableName, Item, Key }: Partial<PutAction & KeyedAction>): Written {
  return { table: String(TableName).replace(/^arn:.*:table\//, ''), item: Item ?? Key ?? {} };
}

/** Gives nothing for an operation that does not name the items that it writes. */
export function writtenItems(operation: string, input: AnyInput): Written[] | undefined {
  switch (operation) {
    case 'PutItem':
    case 'UpdateItem':
    case 'DeleteItem':
      return [written(input as KeyedAction)];
    case 'BatchWriteItem':
      return Object.entries((input as BatchWriteItemInput).RequestItems ?? {}).flatMap(([TableName, requests]) =>
        requests.map((request) => written({ TableName, ...request.PutRequest, ...request.DeleteRequest })),
      );
    case 'TransactWriteItems':
      return ((input as TransactWriteItemsInput).TransactItems ?? []).flatMap((action) =>
        Object.values(action).filter(Boolean).map(written),
      );
    default:
      return undefined;
  }
}

/** The same for every spelling of one key, such as `1.0` and `1`. Keys that differ only past a double's precision share one. */
export function itemId({ table, item }: Written, keyAttributes: readonly string[]): string {
  const values = keyAttributes.map((attribute) => {
    const { S, N, B } = item[attribute] ?? {};
    return S ?? (B === undefined ? Number(N) : Buffer.from(B, 'base64').toString('hex'));
  });
  return JSON.stringify([table, ...values]);
}

/** Stops waiting for `work`, which itself goes on. */
export function unlessAborted<Result>(work: Promise<Result>, signal: AbortSignal | undefined): Promise<Result> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

/** Options that are all numbers above zero. One without a default is required. */
export function positiveOptions<Options extends object>(
  wrapper: string,
  given: Options,
  defaults: Record<keyof Options, number | undefined>,
): Record<keyof Options, number> {
  const options = { ...defaults, ...given };
  for (const [name, value] of Object.entries(options)) {
    const isKnown = Object.hasOwn(defaults, name);
    if (!isKnown || !Number.isFinite(value) || (value as number) <= 0) {
      const cause = isKnown ? 'must be a number above 0' : 'is not an option';
      throw new KeyweaveError('InvalidConfig', `${wrapper}: ${name} ${cause}`);
    }
  }
  return options as Record<keyof Options, number>;
}
