import type { Item } from '../../engine/attribute-value.ts';
import type { WriteRequest } from '../../engine/item-operations.ts';
import { type ErrorCode, type ErrorDetails, invalidInput, KeyweaveError } from '../../errors.ts';
import { itemSize } from '../../values/size.ts';
import { itemId } from '../item-id.ts';
import { toKeyweaveError } from '../service-errors.ts';
import type { Session } from '../session.ts';
import { Attempt } from '../writes/attempt.ts';
import type { Intent } from '../writes/intent.ts';
import { write } from '../writes/write.ts';
import { tableNamed } from './fetch-items.ts';
import { inChunks, mapLimited } from './map-limited.ts';
import { REQUESTS_AT_ONCE, resendUntilDone } from './resend.ts';

const MAX_BATCH_WRITES = 25;
const SINGLE_WRITES_AT_ONCE = 32;
const WINDOW_WRITES = 800;
const WINDOW_BYTES = 4 * 1024 * 1024;
/** What a write that must be read first is taken to weigh. */
const UNPLANNED_BYTES = 16 * 1024;
const MAX_FAILURES = 10_000;
/** Failures that are about one input. Any other would only repeat, so it stops the batch. */
const ABOUT_ONE_INPUT: readonly ErrorCode[] = [
  'InvalidInput',
  'NotFound',
  'VersionConflict',
  'UniqueViolation',
  'ConditionFailed',
  'Contention',
  'CorruptItem',
  'DecryptionFailed',
];

export interface BatchEntry {
  readonly entity: string;
  readonly input: unknown;
  intent(): Intent;
}

export interface BatchResult {
  /** How many inputs took effect. One that a later input for the same key replaced counts too. */
  written: number;
}

interface Pending {
  /** A write to a key, after any that it replaces. */
  readonly entries: readonly BatchEntry[];
  readonly intent: Intent;
  /** Absent if the write needs a condition, a read or a transaction, none of which BatchWriteItem has. */
  readonly request: WriteRequest | undefined;
  /** The write to the same key that must be made first. Only unguarded writes can stand in for each other. */
  readonly earlier: Pending | undefined;
}

function isBatchable({ request, earlier }: Pending): boolean {
  return request !== undefined && earlier === undefined;
}

export function checkIterable(source: unknown): Iterable<unknown> | AsyncIterable<unknown> {
  if (typeof source === 'object' && source !== null && (Symbol.iterator in source || Symbol.asyncIterator in source))
    return source as Iterable<unknown>;
  throw invalidInput('A batch takes an array, or another iterable');
}

/** Writes a source of any length, a window at a time: one is being written while the next is gathered. */
class BatchWriter {
  written = 0;
  readonly unwritten: NonNullable<ErrorDetails['unwritten']>[number][] = [];
  stoppedBy: KeyweaveError | undefined;
  #window = new Map<string, Pending>();
  #bytes = 0;
  #count = 0;
  #writing: Promise<void> = Promise.resolve();

  constructor(
    readonly session: Session,
    /** Refusals that only mean "leave this one". */
    readonly tolerated: readonly ErrorCode[],
  ) {}

  /** Says whether the window is full. */
  add(entry: BatchEntry): boolean {
    try {
      const intent = entry.intent();
      const plan = new Attempt(this.session, intent).planNow();
      const isPlain = plan && plan.request.ConditionExpression === undefined && !plan.markers?.length;
      const item = plan?.kind === 'Put' ? plan.request.Item : undefined;
      const request = !isPlain
        ? undefined
        : item
          ? { PutRequest: { Item: item } }
          : { DeleteRequest: { Key: intent.key } };
      const id = itemId(intent.entity.table, intent.key);
      const last = this.#window.get(id);
      this.#window.set(
        id,
        request && last?.request
          ? { entries: [...last.entries, entry], intent, request, earlier: last.earlier }
          : { entries: [entry], intent, request, earlier: last },
      );
      this.#bytes += plan ? itemSize(item ?? intent.key) : UNPLANNED_BYTES;
    } catch (error) {
      this.fail([entry], error);
    }
    return ++this.#count >= WINDOW_WRITES || this.#bytes >= WINDOW_BYTES;
  }

  /** Windows never overlap, so the last write to a key wins however far apart the two are. */
  async flush(): Promise<void> {
    const window = [...this.#window];
    this.#window = new Map();
    this.#bytes = 0;
    this.#count = 0;
    await this.#writing;
    this.#writing = this.#writeWindow(window);
  }

  async finish(): Promise<void> {
    await this.flush();
    await this.#writing;
  }

  fail(entries: readonly BatchEntry[], cause: unknown): void {
    const error = toKeyweaveError(cause, undefined, this.session.options.signal);
    if (this.tolerated.includes(error.code)) return;
    for (const { entity, input } of entries) this.unwritten.push({ entity, input, error });
    if (!ABOUT_ONE_INPUT.includes(error.code) || this.unwritten.length >= MAX_FAILURES) this.stoppedBy ??= error;
  }

  /** For inputs that were never tried. */
  skip(entries: readonly BatchEntry[]): void {
    this.fail(entries, new KeyweaveError('Aborted', 'Not tried, as the batch had stopped'));
  }

  async #writeWindow(window: [string, Pending][]): Promise<void> {
    const singles = window.map(([, pending]) => pending).filter((pending) => !isBatchable(pending));
    const chunks = inChunks(
      window.filter(([, pending]) => isBatchable(pending)),
      MAX_BATCH_WRITES,
    );
    await mapLimited(chunks, REQUESTS_AT_ONCE, (chunk) => this.#writeChunk(new Map(chunk)));
    const blocked = new Set<Pending>();
    await mapLimited(singles, SINGLE_WRITES_AT_ONCE, (pending) => this.#writeInOrder(pending, blocked));
    // A unique value may have been held by an item that the same window has since changed.
    for (const pending of singles) if (blocked.has(pending)) await this.#writeOne(pending);
  }

  async #writeChunk(pending: Map<string, Pending>): Promise<void> {
    const { session } = this;
    try {
      if (!this.stoppedBy) await resendUntilDone(session, pending, () => this.#sendChunk(pending));
      for (const { entries } of pending.values()) this.skip(entries);
    } catch (error) {
      // One bad item refuses a whole request, so each is tried alone.
      const isInvalid = error instanceof KeyweaveError && error.code === 'InvalidInput';
      for (const each of pending.values()) isInvalid ? await this.#writeOne(each) : this.fail(each.entries, error);
    }
  }

  async #sendChunk(pending: Map<string, Pending>): Promise<void> {
    const requests: Record<string, WriteRequest[]> = {};
    for (const { intent, request } of pending.values()) {
      const { name } = intent.entity.table;
      if (!Object.hasOwn(requests, name)) requests[name] = [];
      requests[name]?.push(request as WriteRequest);
    }
    const { UnprocessedItems = {} } = await this.session.send('BatchWriteItem', { RequestItems: requests });
    const left = new Set<string>();
    for (const [name, list] of Object.entries(UnprocessedItems)) {
      for (const { PutRequest, DeleteRequest } of list)
        left.add(itemId(tableNamed(this.session, name), (PutRequest?.Item ?? DeleteRequest?.Key) as Item));
    }
    for (const [id, { entries }] of pending) {
      if (left.has(id)) continue;
      pending.delete(id);
      this.written += entries.length;
    }
  }

  async #writeInOrder(pending: Pending, blocked?: Set<Pending>): Promise<void> {
    if (pending.earlier) await this.#writeInOrder(pending.earlier);
    await this.#writeOne(pending, blocked);
  }

  async #writeOne(pending: Pending, blocked?: Set<Pending>): Promise<void> {
    if (this.stoppedBy) return this.skip(pending.entries);
    const unsent = new Map([['', pending]]);
    try {
      await resendUntilDone(this.session, unsent, () =>
        write(this.session, pending.intent, 'none').then(() => unsent.clear()),
      );
      this.written += pending.entries.length;
    } catch (error) {
      if (blocked && error instanceof KeyweaveError && error.code === 'UniqueViolation') blocked.add(pending);
      else this.fail(pending.entries, error);
    }
  }
}

export async function writeMany<Input = BatchEntry>(
  session: Session,
  source: Iterable<Input> | AsyncIterable<Input>,
  tolerated: readonly ErrorCode[] = [],
  toEntry: (input: Input) => BatchEntry = (input) => input as BatchEntry,
): Promise<BatchResult> {
  checkIterable(source);
  const writer = new BatchWriter(session, tolerated);
  let taken = 0;
  let sourceError: unknown;
  try {
    for await (const input of source) {
      taken++;
      if (writer.add(toEntry(input))) await writer.flush();
      if (writer.stoppedBy) break;
    }
  } catch (error) {
    if (taken === 0) throw error;
    sourceError = error;
  }
  await writer.finish();
  if (Array.isArray(source) && taken < source.length) {
    writer.skip(source.slice(taken).map(toEntry));
    taken = source.length;
  }
  const { written, unwritten, stoppedBy } = writer;
  const cause = sourceError ?? stoppedBy ?? unwritten[0]?.error;
  if (cause === undefined) return { written };
  const ending = sourceError ? ', and then their source failed' : stoppedBy ? ', and then the batch stopped' : '';
  const message = `${written} of ${taken} inputs were written${ending}. details.unwritten lists the rest. ${(cause as Error).message}`;
  throw new KeyweaveError('BatchIncomplete', message, { cause, unwritten, taken });
}
