import { type AttributeValue, getOwn, type Item } from '../../engine/attribute-value.ts';
import type { PageOutput, QueryInput } from '../../engine/item-operations.ts';
import { asLimits } from '../../keys/range.ts';
import { compareScalars, valuesEqual } from '../../values/compare.ts';
import { pick } from '../derivations.ts';
import { onDemand } from '../on-demand.ts';
import { checkReadable, notReady } from '../readiness.ts';
import type { Lane, Source } from './source.ts';

export interface Chunk {
  readonly items: Item[];
  /** Where reading has got to, which may be past the last item. Absent at the end. */
  readonly position: Item | undefined;
}

/** Reads a source piece by piece, in order. */
export interface Reader {
  /** How many requests the next piece takes. */
  readonly cost: number;
  next(limit?: number): Promise<Chunk>;
}

export async function sendPage(source: Source, request: QueryInput): Promise<PageOutput> {
  const { session, target, entity } = source;
  const checking = checkReadable(source);
  const isFresh = checking && (await checking);
  try {
    return await session.sendRaw(
      target.pattern ? 'Query' : 'Scan',
      isFresh ? { ...request, ConsistentRead: true } : request,
      true,
    );
  } catch (error) {
    const failure = session.failure(error, entity);
    const lacksIndex = failure.code === 'InvalidInput' && /specified index|backfilling/i.test(failure.message);
    throw lacksIndex ? notReady(target.label, error) : failure;
  }
}

class LaneReader implements Reader {
  readonly cost = 1;
  readonly #request: QueryInput | undefined;
  #position: Item | undefined;

  constructor(
    readonly source: Source,
    readonly lane: Lane,
    reverse: boolean,
    from: Item | undefined,
  ) {
    this.#request = source.request(lane, reverse);
    this.#position = from;
  }

  async next(limit?: number): Promise<Chunk> {
    const { source } = this;
    if (!this.#request) return { items: [], position: undefined };
    const request = { ...this.#request };
    if (limit !== undefined) request.Limit = limit;
    if (this.#position) request.ExclusiveStartKey = this.#position;
    const { Items = [], LastEvaluatedKey } = await sendPage(source, request);
    this.#position = LastEvaluatedKey;
    const items = source.keep(this.lane, Items);
    const { trim } = this.lane;
    const position =
      LastEvaluatedKey && (!trim || source.isWithin(trim.end, LastEvaluatedKey)) ? LastEvaluatedKey : undefined;
    return { items: source.isHydrated ? await hydrate(source, items) : items, position };
  }
}

/** Swaps index entries for whole items. One that has since changed where it mattered to the query is left out. */
async function hydrate(source: Source, entries: Item[]): Promise<Item[]> {
  const { session, table, entity, question } = source;
  const addresses = entries.map((entry) => ({ table, key: pick(entry, table.keyAttributes) }));
  const deciding = [...source.positionAttributes, ...[...source.tested].map((field) => entity.attributeOf(field))];
  const { fetchItems } = await onDemand();
  return (await fetchItems(session, addresses, question.consistent === true)).filter(
    (item, position): item is Item =>
      entity.isLive(item, source.now) &&
      deciding.every((name) => valuesEqual(getOwn(item, name), getOwn(entries[position] as Item, name))),
  );
}

interface Queue {
  readonly reader: LaneReader;
  /** What has arrived, last first. A lane's position stands in it too, so that a cursor can pass a stretch with no match. */
  waiting: { readonly key: Item; readonly isItem: boolean }[];
  isDone: boolean;
}

/** Merges a partition's shards by sort key, and then by shard, which makes one position enough to resume from. */
class ShardReader implements Reader {
  readonly #queues: Queue[];
  readonly #sortAttribute: string;
  readonly #direction: number;

  constructor(source: Source, reverse: boolean, from: Item | undefined) {
    this.#sortAttribute = source.target.pattern?.parts[1]?.attribute as string;
    this.#direction = reverse === (source.question.desc === true) ? 1 : -1;
    const lanes = source.lanes();
    if (this.#direction < 0) lanes.reverse();
    const current = from ? lanes.findIndex(({ number }) => number === shardOf(source, from)) : 0;
    this.#queues = lanes.map((lane, order) => {
      const rest = from && order !== current ? this.#rest(source, lane, from, order > current) : lane;
      const reader = new LaneReader(source, rest ?? lane, reverse, order === current ? from : undefined);
      return { reader, waiting: [], isDone: rest === undefined };
    });
  }

  /** What another shard has left after a position. Its ties come after the position only if the shard does. */
  #rest(source: Source, lane: Lane, from: Item, inclusive: boolean): Lane | undefined {
    if (source.key?.attribute === undefined) return inclusive ? lane : undefined;
    const limit = { value: from[this.#sortAttribute] as AttributeValue, inclusive };
    const kept = asLimits(lane.range);
    const [near, end] = this.#direction > 0 ? ['lower', { upper: kept.upper }] : ['upper', { lower: kept.lower }];
    // BETWEEN cannot leave the ties out, and a cursor that stopped among them would have gone backwards.
    return { ...lane, range: { ...(inclusive && end), [near]: limit }, trim: { kept, end } };
  }

  get cost(): number {
    return this.#empty().length;
  }

  #empty(): Queue[] {
    return this.#queues.filter(({ waiting, isDone }) => waiting.length === 0 && !isDone);
  }

  async next(limit?: number): Promise<Chunk> {
    await Promise.all(
      this.#empty().map(async (queue) => {
        const { items, position } = await queue.reader.next(limit);
        queue.waiting = items.map((key) => ({ key, isItem: true }));
        if (position) queue.waiting.push({ key: position, isItem: false });
        else queue.isDone = true;
        queue.waiting.reverse();
      }),
    );
    const items: Item[] = [];
    for (;;) {
      const queue = this.#least();
      const entry = queue?.waiting.pop();
      if (!entry) return { items, position: undefined };
      if (!entry.isItem) return { items, position: entry.key };
      items.push(entry.key);
    }
  }

  #least(): Queue | undefined {
    let least: Queue | undefined;
    const head = (queue: Queue): AttributeValue => queue.waiting.at(-1)?.key[this.#sortAttribute] as AttributeValue;
    for (const queue of this.#queues) {
      if (queue.waiting.length > 0 && (!least || (compareScalars(head(queue), head(least)) ?? 0) * this.#direction < 0))
        least = queue;
    }
    return least;
  }
}

export function shardOf({ target: { pattern } }: Source, position: Item): number {
  return pattern?.shards ? Number(position[pattern.parts[0]?.attribute as string]?.S?.split('#').at(-1)) : 0;
}

const SEGMENTS_AT_ONCE = 16;

/** Reads a scan's segments side by side. Its position means only that there is more. */
class SegmentReader implements Reader {
  readonly #unfinished: LaneReader[];

  constructor(source: Source) {
    this.#unfinished = source.lanes().map((lane) => new LaneReader(source, lane, false, undefined));
  }

  get cost(): number {
    return Math.min(this.#unfinished.length, SEGMENTS_AT_ONCE);
  }

  async next(limit?: number): Promise<Chunk> {
    const readers = this.#unfinished.splice(0, SEGMENTS_AT_ONCE);
    const chunks = await Promise.all(readers.map((reader) => reader.next(limit)));
    this.#unfinished.push(...readers.filter((_, order) => chunks[order]?.position));
    return { items: chunks.flatMap((chunk) => chunk.items), position: this.#unfinished.length > 0 ? {} : undefined };
  }
}

export function openReader(source: Source, reverse = false, from?: Item): Reader {
  const lanes = source.lanes();
  if (lanes.length === 1) return new LaneReader(source, lanes[0] as Lane, reverse, from);
  return source.question.segments ? new SegmentReader(source) : new ShardReader(source, reverse, from);
}

export async function* chunksOf(source: Source): AsyncGenerator<Item[]> {
  const reader = openReader(source);
  for (let chunk: Chunk | undefined; !chunk || chunk.position; ) {
    chunk = await reader.next();
    yield chunk.items;
  }
}

export async function countLane(source: Source, lane: Lane): Promise<number> {
  let count = 0;
  for (let request = source.request(lane, false, true); request; ) {
    const { Items, Count, LastEvaluatedKey }: PageOutput = await sendPage(source, request);
    count += request.Select === 'COUNT' ? Count : source.keep(lane, Items ?? []).length;
    request = LastEvaluatedKey && { ...request, ExclusiveStartKey: LastEvaluatedKey };
  }
  return count;
}

const GROWTH = 4;
const MAX_REQUEST_LIMIT = 2 ** 20;

/** Reads until it has `wanted` items. `end` is where to go on from, if anything may be left. */
export async function fill(
  reader: Reader,
  wanted: number,
  firstLimit: number,
  budget = Number.POSITIVE_INFINITY,
): Promise<{ items: Item[]; end: Item | undefined }> {
  let items: Item[] = [];
  let left = budget;
  // Each short reply shows that much is being filtered out, so the next asks for more.
  for (let limit = firstLimit; ; limit *= GROWTH) {
    left -= reader.cost;
    const chunk = await reader.next(limit < MAX_REQUEST_LIMIT ? limit : undefined);
    items = items.concat(chunk.items);
    if (items.length > wanted || (items.length === wanted && chunk.position))
      return { items: items.slice(0, wanted), end: items[wanted - 1] };
    if (!chunk.position || reader.cost > left) return { items, end: chunk.position };
  }
}
