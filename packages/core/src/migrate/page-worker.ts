import { readUnits } from '../capacity/units.ts';
import { fetchItems } from '../client/batches/fetch-items.ts';
import { inChunks, mapLimited } from '../client/batches/map-limited.ts';
import { pick } from '../client/derivations.ts';
import { itemId } from '../client/item-id.ts';
import type { Session } from '../client/session.ts';
import type { Table } from '../client/table.ts';
import { type MarkerChange, OWNER_ATTRIBUTE } from '../client/writes/unique.ts';
import type { AttributeValue, Item } from '../engine/attribute-value.ts';
import { type ErrorCode, KeyweaveError } from '../errors.ts';
import { isReserved, RESERVED_PREFIX } from '../keys/reserved.ts';
import { itemSize } from '../values/size.ts';
import { type BatchUpdates, UPDATES_PER_BATCH } from './batch-updates.ts';
import { checkItem } from './check-item.ts';
import { markerUnits, type Pacer, rewriteUnits } from './cost.ts';
import { claimsOf, fulfils, holderKey, isHeld, releaseOrphan, takeMarker } from './markers.ts';
import { type Rewrite, type Rewriter, sendActions } from './rewriter.ts';
import type { MigrationProblem } from './types.ts';
import { changedAttributes } from './wanted-item.ts';

const WRITES_AT_ONCE = 16;
const GROUPS_AT_ONCE = 4;
const MOVES_PER_TRANSACTION = 25;
const MARKER_PREFIX = `${RESERVED_PREFIX}#unique#`;
/** Failures that are about one item. Any other would only repeat, so it stops the run. */
const ABOUT_ONE_ITEM: readonly ErrorCode[] = [
  'CorruptItem',
  'DecryptionFailed',
  'InvalidInput',
  'StaleClient',
  'AlreadyExists',
  'Contention',
];

/** What every page of one run shares. */
export interface Run {
  readonly session: Session;
  readonly table: Table;
  readonly mode: 'write' | 'dryRun' | 'verify';
  /** Whether markers that no item holds are released. */
  readonly sweeps: boolean;
  readonly rewriters: readonly Rewriter[];
  readonly updates: BatchUpdates;
  readonly reads: Pacer;
  readonly writes: Pacer;
}

interface Job {
  readonly rewriter: Rewriter;
  readonly rewrite: Rewrite;
  /** The item as it now is. Absent once it has gone or failed. */
  item: Item | undefined;
}

/** Migrates or checks the items of one page of a scan. */
export class PageWorker {
  changed = 0;
  unrecognised = 0;
  readonly problems: (MigrationProblem & { constraint?: string })[] = [];

  constructor(readonly run: Run) {}

  async work(items: readonly Item[]): Promise<void> {
    const jobs: Job[] = [];
    for (const item of items) {
      const rewriter = this.run.rewriters.find(({ entity }) => entity.plan.owns(item));
      if (!rewriter) {
        if (!isReserved(item[this.run.table.partitionKey] as AttributeValue)) this.unrecognised++;
        continue;
      }
      try {
        jobs.push({ rewriter, rewrite: this.#plan(rewriter, item), item });
      } catch (error) {
        this.#fail(rewriter, item, error);
      }
    }
    await this.#rewrite(jobs.filter(({ rewrite }) => rewrite.changed.length > 0));
    await this.#mark(jobs);
    if (this.run.sweeps) await this.#sweep(items);
  }

  #plan(rewriter: Rewriter, item: Item): Rewrite {
    const rewrite = rewriter.plan(item);
    if (this.run.mode === 'verify') checkItem(rewriter.entity, rewrite.wanted);
    return rewrite;
  }

  #report(
    { entity }: Rewriter,
    item: Item,
    kind: MigrationProblem['kind'],
    message: string,
    more?: { otherKey: Item; constraint: string },
  ): void {
    this.problems.push({ entity: entity.name, kind, message, key: pick(item, entity.table.keyAttributes), ...more });
  }

  #fail(rewriter: Rewriter, item: Item, error: unknown): void {
    if (!(error instanceof KeyweaveError && ABOUT_ONE_ITEM.includes(error.code))) throw error;
    this.#report(
      rewriter,
      item,
      error.code === 'AlreadyExists' || error.code === 'Contention' ? 'blocked' : 'invalid',
      error.message,
    );
  }

  async #rewrite(jobs: readonly Job[]): Promise<void> {
    const { mode, table, writes } = this.run;
    if (mode === 'verify') {
      for (const { rewriter, rewrite } of jobs)
        this.#report(
          rewriter,
          rewrite.stored,
          'outdated',
          `${rewriter.entity.name} is not up to date in ${rewrite.changed.join(', ')}`,
        );
      return;
    }
    const [moves, batched, singles]: [Job[], Job[], Job[]] = [[], [], []];
    for (const job of jobs) {
      const { rewrite, rewriter } = job;
      // A move is a transaction anyway, so several in one cost no more.
      (!rewrite.moves ? batched : rewriter.entity.unique.length === 0 ? moves : singles).push(job);
    }
    const rewriteAll = async (group: Job[], together?: (group: Job[]) => Promise<Job[]>): Promise<void> => {
      await writes.spend(group.reduce((units, { rewrite }) => units + rewriteUnits(table, rewrite), 0));
      const left = mode === 'dryRun' ? [] : together && group.length > 1 ? await together(group) : group;
      this.changed += group.length - left.length;
      await mapLimited(left, WRITES_AT_ONCE, (job) => this.#rewriteOne(job));
    };
    const chunked = (all: Job[], most: number): Job[][] => inChunks(all, Math.min(most, writes.burst));
    await mapLimited(chunked(batched, UPDATES_PER_BATCH), GROUPS_AT_ONCE, (group) =>
      rewriteAll(group, () => this.#updateTogether(group)),
    );
    await mapLimited(chunked(moves, MOVES_PER_TRANSACTION), GROUPS_AT_ONCE, (group) =>
      rewriteAll(group, () => this.#moveTogether(group)),
    );
    await mapLimited(singles, WRITES_AT_ONCE, (job) => rewriteAll([job]));
  }

  /** Gives the jobs that are left to do. */
  async #updateTogether(jobs: Job[]): Promise<Job[]> {
    const applied = await this.run.updates.send(jobs);
    for (const job of applied) job.item = job.rewrite.wanted;
    return jobs.filter((job) => !applied.includes(job));
  }

  /** After any refusal each is left to be tried alone, which shows whose it was. */
  async #moveTogether(jobs: Job[]): Promise<Job[]> {
    const actions = jobs.flatMap(({ rewriter, rewrite }) => rewriter.move(rewrite));
    try {
      return (await sendActions(this.run.session, actions)).length === 0 ? [] : jobs;
    } catch (error) {
      if (error instanceof KeyweaveError && ABOUT_ONE_ITEM.includes(error.code)) return jobs;
      throw error;
    }
  }

  async #rewriteOne(job: Job): Promise<void> {
    job.item = undefined;
    try {
      job.item = await job.rewriter.apply(job.rewrite);
      if (job.item) this.changed++;
    } catch (error) {
      this.#fail(job.rewriter, job.rewrite.stored, error);
    }
  }

  async #fetch(keys: readonly Item[]): Promise<(Item | undefined)[]> {
    const { session, table, reads } = this.run;
    if (keys.length === 0) return [];
    const items = await fetchItems(
      session,
      keys.map((key) => ({ table, key })),
      true,
    );
    await reads.spend(items.reduce((units, item) => units + readUnits(item ? itemSize(item) : 0, 'strong'), 0));
    return items;
  }

  /** Runs work on one item, and turns a failure that is about that item into a problem. */
  async #attempt(rewriter: Rewriter, item: Item, work: () => unknown): Promise<void> {
    try {
      await work();
    } catch (error) {
      this.#fail(rewriter, item, error);
    }
  }

  async #mark(jobs: readonly Job[]): Promise<void> {
    const now = this.run.session.shared.now();
    const needs: { rewriter: Rewriter; item: Item; claim: MarkerChange }[] = [];
    for (const { rewriter, item } of jobs) {
      if (!item || rewriter.entity.unique.length === 0) continue;
      await this.#attempt(rewriter, item, () =>
        needs.push(...claimsOf(rewriter.entity, item, now).map((claim) => ({ rewriter, item, claim }))),
      );
    }
    const markers = await this.#fetch(needs.map(({ claim }) => claim.key));
    const unmet = needs
      .map((need, position) => ({ ...need, marker: markers[position] }))
      .filter(({ marker, claim }) => !fulfils(marker, claim));
    await mapLimited(unmet, WRITES_AT_ONCE, ({ rewriter, item, claim, marker }) =>
      this.#attempt(rewriter, item, () => this.#markOne(rewriter, item, claim, marker)),
    );
  }

  async #markOne(
    rewriter: Rewriter,
    item: Item,
    { fields, claim }: MarkerChange,
    marker: Item | undefined,
  ): Promise<void> {
    const { mode, writes, session, table } = this.run;
    const { entity } = rewriter;
    const constraint = fields.join('+');
    let otherKey: Item | undefined;
    if (mode !== 'verify') await writes.spend(markerUnits(item));
    if (mode === 'write') otherKey = await takeMarker(rewriter, item, fields);
    else if (await this.#hasChanged(item)) return;
    else if (marker?.[OWNER_ATTRIBUTE] && marker[OWNER_ATTRIBUTE].S !== claim?.owner) {
      const holder = await session.readConsistently(table, holderKey(entity, marker));
      if (isHeld(entity, marker, holder, session.shared.now())) otherKey = holderKey(entity, marker);
    }
    if (otherKey)
      this.#report(rewriter, item, 'duplicate', `Two ${entity.name} items have the same ${fields.join(' and ')}`, {
        otherKey,
        constraint,
      });
    else if (mode === 'verify')
      this.#report(rewriter, item, 'marker', `${entity.name} lacks its marker for ${constraint}`);
    else this.changed++;
  }

  /** An item and its marker are read at different moments, so a write between the two is no fault. */
  async #hasChanged(item: Item): Promise<boolean> {
    const { session, table, mode } = this.run;
    if (mode !== 'verify') return false;
    const current = await session.readConsistently(table, pick(item, table.keyAttributes));
    return !current || changedAttributes(item, current).length > 0;
  }

  async #sweep(items: readonly Item[]): Promise<void> {
    const { session, table, mode, rewriters, writes } = this.run;
    const now = session.shared.now();
    const markers = items.flatMap((marker) => {
      const id = marker[table.partitionKey]?.S;
      // An expired marker blocks nobody, and TTL deletes it.
      if (!id?.startsWith(MARKER_PREFIX) || Number(marker[table.ttlAttribute]?.N) * 1000 <= now + 1000) return [];
      const rewriter = rewriters.find(({ entity }) => id.startsWith(`${MARKER_PREFIX}${entity.name}#`));
      return rewriter ? [{ rewriter, marker, key: holderKey(rewriter.entity, marker) }] : [];
    });
    const fetched = await this.#fetch(markers.map(({ key }) => key));
    const holders = new Map(markers.map(({ key }, position) => [itemId(table, key), fetched[position]]));
    await mapLimited(markers, WRITES_AT_ONCE, ({ rewriter, marker, key }) =>
      this.#attempt(rewriter, key, async () => {
        const holder = holders.get(itemId(table, key));
        if (isHeld(rewriter.entity, marker, holder, now) || (await this.#hasChanged(marker))) return;
        if (mode === 'verify')
          return this.#report(
            rewriter,
            marker,
            'marker',
            `A unique value is reserved for a ${rewriter.entity.name} that does not have it`,
          );
        await writes.spend(markerUnits(holder));
        if (mode === 'dryRun' || (await releaseOrphan(rewriter, marker, holder))) this.changed++;
      }),
    );
  }
}
