import type { Item } from '../engine/attribute-value.ts';
import type { Engine, InputOf, OperationName, OutputOf, SendOptions } from '../engine/engine.ts';
import type { KeyweaveError } from '../errors.ts';
import type { Keyring } from './encryption.ts';
import type { Entity } from './entity.ts';
import { toKeyweaveError } from './service-errors.ts';
import type { Table } from './table.ts';

/** What every view of one client shares. */
export interface Shared {
  readonly engine: Engine;
  readonly tables: readonly Table[];
  readonly entities: ReadonlyMap<string, Entity>;
  readonly cursorKeyring: Keyring | undefined;
  readonly now: () => number;
  /** For each item, the last write in this process that is waiting its turn to read and rewrite it. */
  readonly turns: Map<string, Promise<unknown>>;
}

export interface SessionOptions {
  readonly engine: Engine;
  readonly signal?: AbortSignal | undefined;
  readonly timeoutMs?: number | undefined;
  readonly tenant?: unknown;
  /** Gathers the gets of one tick into a batch. */
  readonly coalesce?: boolean | undefined;
}

const RESENDABLE: SendOptions = { idempotent: true };
const ONCE: SendOptions = { idempotent: false };

/** One view of a client, as `createDb`, `with`, `tenant` and `measure` make them. */
export class Session {
  constructor(
    readonly shared: Shared,
    readonly options: SessionOptions,
  ) {}

  with(options: Partial<SessionOptions>): Session {
    return new Session(this.shared, { ...this.options, ...options });
  }

  /** Rejects with what the engine threw, for callers that look at a failed condition. */
  sendRaw<Name extends OperationName>(
    operation: Name,
    input: InputOf<Name>,
    idempotent: boolean,
  ): Promise<OutputOf<Name>> {
    const { engine, signal, timeoutMs } = this.options;
    if (signal === undefined && timeoutMs === undefined)
      return engine.send(operation, input, idempotent ? RESENDABLE : ONCE);
    if (signal?.aborted) return Promise.reject(signal.reason);
    const signals = [signal, timeoutMs === undefined ? undefined : AbortSignal.timeout(timeoutMs)];
    return engine.send(operation, input, {
      idempotent,
      signal: AbortSignal.any(signals.filter((each) => each !== undefined)),
    });
  }

  /** For requests that are safe to resend. */
  async send<Name extends OperationName>(operation: Name, input: InputOf<Name>): Promise<OutputOf<Name>> {
    try {
      return await this.sendRaw(operation, input, true);
    } catch (error) {
      throw this.failure(error);
    }
  }

  failure(error: unknown, entity?: Entity): KeyweaveError {
    return toKeyweaveError(error, entity?.name, this.options.signal);
  }

  async readConsistently(table: Table, key: Item): Promise<Item | undefined> {
    return (await this.send('GetItem', { TableName: table.name, Key: key, ConsistentRead: true })).Item;
  }

  /** The time that expiry is judged by. Entities without a TTL never ask the clock. */
  nowFor(entity: Entity): number {
    return entity.options.ttl === undefined ? 0 : this.shared.now();
  }
}
