import { writeUnits } from '../capacity/units.ts';
import { codeFor } from '../client/service-errors.ts';
import type { Engine, OperationName, SendOptions } from '../engine/engine.ts';
import type { ConsumedCapacity, PutItemInput } from '../engine/item-operations.ts';
import { onlyReads } from '../engine/only-reads.ts';
import { ServiceError } from '../engine/service-error.ts';
import { KeyweaveError } from '../errors.ts';
import { itemSize } from '../values/size.ts';
import { Pacer } from './pacer.ts';
import { type AnyInput, itemId, positiveOptions, type Written, wrapped, writtenItems } from './requests.ts';

export interface WriteBufferOptions {
  /** The write capacity units to spend each second, over all tables and their indexes. */
  unitsPerSecond: number;
  /** How many requests may be unfinished. One more is refused as `Throttled`. The default is 10,000. */
  maxRequests?: number;
  /** The same limit on their size as JSON. The default is 64 MB. */
  maxBytes?: number;
  /** How many requests are on their way at once. The default is 64. */
  concurrency?: number;
}

interface Write {
  readonly operation: OperationName;
  readonly input: AnyInput;
  readonly options: SendOptions | undefined;
  /** Absent for PartiQL, whose items are not known. */
  readonly items: readonly Written[] | undefined;
  /** It is with the engine, which now decides what an abort means. */
  isSent: boolean;
}

const THROTTLED_TRIES = 6;
const ignore = (): void => {};

class WriteBuffer {
  readonly #pacer: Pacer;
  readonly #keyAttributes = new Map<string, string[]>();
  /** The end of the last write to each item. */
  readonly #lastWrites = new Map<string, Promise<void>>();
  readonly #unfinished = new Set<Promise<void>>();
  /** The end of the last write whose items are not known, which every later one follows. */
  #barrier: Promise<void> | undefined;
  /** Writes take their places one at a time, as that can wait for a table's description. */
  #placing: Promise<unknown> = Promise.resolve();
  #bytes = 0;
  #isClosed = false;

  constructor(
    readonly engine: Engine,
    readonly limits: Required<WriteBufferOptions>,
  ) {
    this.#pacer = new Pacer(limits.unitsPerSecond, limits.concurrency);
  }

  async send(operation: OperationName, input: AnyInput, options?: SendOptions): Promise<unknown> {
    const items = writtenItems(operation, input);
    if (operation === 'CreateTable' || operation === 'DeleteTable') this.#keyAttributes.clear();
    const isStatementWrite = operation.includes('Execute') && !onlyReads(operation, input);
    if (!items && !isStatementWrite) return this.engine.send(operation, input, options);
    if (this.#isClosed) throw new KeyweaveError('Closed', 'This engine has been closed.');
    const signal = options?.signal;
    signal?.throwIfAborted();
    const bytes = JSON.stringify(input).length;
    if (this.#unfinished.size >= this.limits.maxRequests || this.#bytes + bytes > this.limits.maxBytes)
      throw new KeyweaveError('Throttled', 'The write buffer is full, so this write was not sent');

    const write: Write = { operation, input, options, items, isSent: false };
    const placed = this.#placing.then(() => this.#place(write));
    this.#placing = placed.catch(ignore);
    const stored = placed.then(({ reply }) => reply);
    this.#bytes += bytes;
    return new Promise((resolve, reject) => {
      const abort = (): unknown => write.isSent || reject(signal?.reason);
      signal?.addEventListener('abort', abort, { once: true });
      const finished: Promise<void> = stored
        .finally(() => {
          signal?.removeEventListener('abort', abort);
          this.#unfinished.delete(finished);
          this.#bytes -= bytes;
        })
        .then(resolve, reject);
      this.#unfinished.add(finished);
    });
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.all(this.#unfinished);
    await this.engine.close();
  }

  /** Puts a write behind the earlier ones to its items. */
  async #place(write: Write): Promise<{ reply: Promise<unknown> }> {
    const ids: string[] = [];
    for (const written of write.items ?? []) {
      ids.push(itemId(written, this.#keyAttributes.get(written.table) ?? (await this.#describe(written.table))));
    }
    const earlier = write.items ? ids.map((id) => this.#lastWrites.get(id)) : this.#lastWrites.values();
    const reply = Promise.all([this.#barrier, ...earlier]).then(() => this.#deliver(write));
    const end: Promise<void> = reply.then(ignore, ignore).then(() => {
      for (const id of ids) if (this.#lastWrites.get(id) === end) this.#lastWrites.delete(id);
    });
    for (const id of ids) this.#lastWrites.set(id, end);
    if (!write.items) this.#barrier = end;
    return { reply };
  }

  async #describe(TableName: string): Promise<string[]> {
    const { Table } = await this.engine.send('DescribeTable', { TableName });
    const attributes = Table.KeySchema.map((element) => element.AttributeName);
    this.#keyAttributes.set(TableName, attributes);
    return attributes;
  }

  async #deliver(write: Write): Promise<unknown> {
    const units = write.items?.reduce((sum, { item }) => sum + writeUnits(itemSize(item)), 0) ?? 1;
    const estimate = write.operation === 'TransactWriteItems' ? 2 * units : units;
    for (let tries = 1; ; tries++) {
      try {
        return await this.#pacer.run(estimate, write.options?.signal, () => this.#sendMetered(write, estimate));
      } catch (error) {
        const isThrottled = error instanceof ServiceError && codeFor(error.name) === 'Throttled';
        if (!isThrottled || tries === THROTTLED_TRIES) throw error;
        write.isSent = false;
        await new Promise((resolve) => setTimeout(resolve, 50 * 2 ** tries * (0.5 + Math.random() / 2)));
      }
    }
  }

  /** A request does not show what its indexes and the old item will cost, so the reply settles the difference. */
  async #sendMetered(write: Write, estimate: number): Promise<unknown> {
    const isAsked = ((write.input as PutItemInput).ReturnConsumedCapacity ?? 'NONE') !== 'NONE';
    const input = isAsked ? write.input : { ...write.input, ReturnConsumedCapacity: 'TOTAL' };
    write.isSent = true;
    const output = (await this.engine.send(write.operation, input as AnyInput, write.options)) as {
      ConsumedCapacity?: ConsumedCapacity | ConsumedCapacity[];
    };
    const consumed = [output.ConsumedCapacity ?? []].flat();
    if (consumed.length > 0) this.#pacer.charge(consumed.reduce((sum, each) => sum + each.CapacityUnits, -estimate));
    if (!isAsked) delete output.ConsumedCapacity;
    return output;
  }
}

/**
 * Spreads a burst of writes over time, at a rate of capacity units. Writes to one item keep their order, and each resolves
 * only once it is stored. Closing waits for those that are queued.
 *
 * @example
 * const db = createDb(withWriteBuffer(aws(), { unitsPerSecond: 500 }));
 */
export function withWriteBuffer(engine: Engine, options: WriteBufferOptions): Engine {
  const defaults = { unitsPerSecond: undefined, maxRequests: 10_000, maxBytes: 2 ** 26, concurrency: 64 };
  const buffer = new WriteBuffer(engine, positiveOptions('withWriteBuffer', options, defaults));
  return wrapped(engine, buffer.send.bind(buffer), () => buffer.close());
}
