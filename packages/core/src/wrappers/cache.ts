import { crc32 } from 'node:zlib';
import type { Engine, OperationName, SendOptions } from '../engine/engine.ts';
import type { GetItemInput, QueryInput } from '../engine/item-operations.ts';
import { onlyReads } from '../engine/only-reads.ts';
import { type AnyInput, itemId, positiveOptions, unlessAborted, wrapped, writtenItems } from './requests.ts';

export interface CacheOptions {
  /** How long a reply is used, from when it was asked for. A write that goes around the cache can go unseen for this long. */
  ttlMs: number;
  /** Roughly the most memory that replies take. The oldest go first. The default is 64 MB. */
  maxBytes?: number;
}

interface Entry {
  readonly expires: number;
  /** JSON, so that each caller gets objects of its own. */
  readonly reply: Promise<string>;
  bytes: number;
}

type Read = Partial<GetItemInput> & QueryInput;

const COUNTERS = 2 ** 16;
const ENTRY_BYTES = 300;

/**
 * A reply is filed under the write counts that held when it was asked for, and a write raises its counts before it is
 * acknowledged. So a reply that raced a write is filed where no later read looks.
 */
class ReadCache {
  readonly #entries = new Map<string, Entry>();
  /** Subjects share these by hash, which bounds them. Sharing can only cause a miss. */
  readonly #writeCounts = new Float64Array(COUNTERS);
  /** Learnt from gets, as only those file a reply under an item. */
  readonly #keyAttributes = new Map<string, string[]>();
  #epoch = 0;
  #bytes = 0;

  constructor(
    readonly engine: Engine,
    readonly options: Required<CacheOptions>,
  ) {}

  async send(operation: OperationName, input: AnyInput, options?: SendOptions): Promise<unknown> {
    if (operation === 'GetItem' || operation === 'Query') {
      const { ConsistentRead, TableName } = input as Read;
      if (!ConsistentRead && !String(TableName).startsWith('arn:'))
        return this.#read(operation, input as Read, options?.signal);
    }
    if (onlyReads(operation, input)) return this.engine.send(operation, input, options);
    const items = writtenItems(operation, input);
    try {
      return await this.engine.send(operation, input, options);
    } finally {
      // After a failure too: the write may have been applied, or have shown that a cached item is out of date.
      if (!items) this.clear();
      for (const written of items ?? []) {
        const attributes = this.#keyAttributes.get(written.table);
        this.#raise(attributes ? itemId(written, attributes) : `GetItem ${written.table}`);
        this.#raise(`Query ${written.table}`);
      }
    }
  }

  clear(): void {
    this.#epoch++;
    this.#entries.clear();
    this.#keyAttributes.clear();
    this.#bytes = 0;
  }

  async #read(operation: 'GetItem' | 'Query', input: Read, signal: AbortSignal | undefined): Promise<unknown> {
    signal?.throwIfAborted();
    const { TableName: table, Key: item } = input;
    const itemWrites = item && this.#count(itemId({ table, item }, Object.keys(item).sort()));
    const id = `${this.#epoch} ${this.#count(`${operation} ${table}`)} ${itemWrites} ${JSON.stringify(input)}`;
    const found = this.#entries.get(id);
    const isHit = found !== undefined && performance.now() < found.expires;
    const output = JSON.parse(await unlessAborted((isHit ? found : this.#fill(id, operation, input)).reply, signal));
    if (isHit) delete output.ConsumedCapacity;
    return output;
  }

  /** Later callers share the request, so no caller's signal may stop it. */
  #fill(id: string, operation: 'GetItem' | 'Query', input: Read): Entry {
    const epoch = this.#epoch;
    const expires = performance.now() + this.options.ttlMs;
    // An eventual read could bring back what an acknowledged write replaced, and the cache would then hold on to it.
    const request = input.IndexName === undefined ? { ...input, ConsistentRead: true } : input;
    const reply = this.engine.send(operation, request).then((output) => JSON.stringify(output));
    const entry: Entry = { expires, reply, bytes: 0 };
    this.#drop(id);
    this.#entries.set(id, entry);
    this.#grow(entry, ENTRY_BYTES + 2 * id.length);
    reply.then(
      (text) => {
        if (input.Key && epoch === this.#epoch) this.#keyAttributes.set(input.TableName, Object.keys(input.Key).sort());
        if (this.#entries.get(id) === entry) this.#grow(entry, 2 * text.length);
      },
      () => this.#entries.get(id) === entry && this.#drop(id),
    );
    return entry;
  }

  #grow(entry: Entry, bytes: number): void {
    entry.bytes += bytes;
    this.#bytes += bytes;
    const now = performance.now();
    for (const [id, oldest] of this.#entries) {
      if (this.#bytes <= this.options.maxBytes && now < oldest.expires) break;
      this.#drop(id);
    }
  }

  #drop(id: string): void {
    this.#bytes -= this.#entries.get(id)?.bytes ?? 0;
    this.#entries.delete(id);
  }

  #count(subject: string): number {
    return this.#writeCounts[crc32(subject) % COUNTERS] as number;
  }

  #raise(subject: string): void {
    this.#writeCounts[crc32(subject) % COUNTERS] = this.#count(subject) + 1;
  }
}

/**
 * Answers repeated gets and queries from memory. A write through it is seen by the next read; one made elsewhere, within
 * `ttlMs`. Consistent reads always go to the engine.
 *
 * @example
 * const db = createDb(withCache(aws(), { ttlMs: 5000 }));
 */
export function withCache(engine: Engine, options: CacheOptions): Engine {
  const cache = new ReadCache(engine, positiveOptions('withCache', options, { ttlMs: undefined, maxBytes: 2 ** 26 }));
  return wrapped(engine, cache.send.bind(cache), () => engine.close().finally(() => cache.clear()));
}
