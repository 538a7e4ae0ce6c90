import { readUnits } from '../capacity/units.ts';
import { mapLimited } from '../client/batches/map-limited.ts';
import { resendUntilDone } from '../client/batches/resend.ts';
import type { Item } from '../engine/attribute-value.ts';
import type { PageOutput, ScanInput } from '../engine/item-operations.ts';
import { itemSize } from '../values/size.ts';
import type { Checkpoint, SegmentProgress } from './checkpoint.ts';
import { PageWorker, type Run } from './page-worker.ts';
import type { TableMigration } from './types.ts';

const PAGE_ITEMS = 500;
const MAX_LISTED_PROBLEMS = 1000;
/** A checkpoint is a write to one item, so it must stay a small part of the work. */
const SAVE_EVERY_ITEMS = 2000;
const SAVE_EVERY_MS = 5000;

/** One scan of a table, in segments side by side, holding a page of each in memory. */
export class TablePass {
  /** Entities with an item that could not be brought up to date. */
  readonly failed = new Set<string>();
  /** Constraints with duplicates, as `Entity.field`. */
  readonly duplicated = new Set<string>();
  #isStopped = false;
  #saved = { scanned: 0, at: Date.now() };
  hasSaved = false;

  constructor(
    readonly run: Run,
    readonly report: TableMigration,
    readonly segments: SegmentProgress[],
    readonly checkpoint: Checkpoint | undefined,
    readonly onPage: () => void,
  ) {}

  async complete(): Promise<void> {
    await mapLimited([...this.segments.keys()], this.segments.length, (segment) =>
      this.#scan(segment).catch((error) => {
        this.#isStopped = true;
        throw error;
      }),
    );
  }

  async #scan(segment: number): Promise<void> {
    let progress = this.segments[segment] as SegmentProgress;
    let isClean = true;
    while (!progress.finished && !this.#isStopped) {
      const { Items = [], LastEvaluatedKey } = await this.#page(segment, progress.position);
      const worker = new PageWorker(this.run);
      await worker.work(Items);
      this.#tally(worker, Items.length);
      progress = { scanned: progress.scanned + Items.length, position: LastEvaluatedKey, finished: !LastEvaluatedKey };
      // A run that resumes must meet the problem again, or it would call the table ready.
      isClean &&= worker.problems.length === 0;
      if (isClean) this.segments[segment] = progress;
      await this.#saveIfDue();
      this.onPage();
    }
  }

  async #page(Segment: number, position: Item | undefined): Promise<PageOutput> {
    const { session, table, reads, writes } = this.run;
    const TotalSegments = this.segments.length;
    // Under a small budget, a full page would be minutes old before its last item was written.
    const budget = Math.min(reads.perSecond ?? PAGE_ITEMS, writes.perSecond ?? PAGE_ITEMS, PAGE_ITEMS);
    const request: ScanInput = {
      TableName: table.name,
      ConsistentRead: true,
      Limit: Math.ceil(budget),
      Segment,
      TotalSegments,
    };
    if (position) request.ExclusiveStartKey = position;
    let page: PageOutput | undefined;
    const unsent = new Map([['', request]]);
    await resendUntilDone(session, unsent, async () => {
      page = await session.send('Scan', request);
      unsent.clear();
    });
    await reads.spend(
      readUnits(
        (page?.Items ?? []).reduce((bytes, item) => bytes + itemSize(item), 0),
        'strong',
      ),
    );
    return page as PageOutput;
  }

  #tally({ changed, unrecognised, problems }: PageWorker, scanned: number): void {
    const { report } = this;
    report.scanned += scanned;
    report.changed += changed;
    report.unrecognised += unrecognised;
    report.problemCount += problems.length;
    for (const { constraint, ...problem } of problems) {
      if (constraint === undefined) this.failed.add(problem.entity);
      else this.duplicated.add(`${problem.entity}.${constraint}`);
      if (report.problems.length < MAX_LISTED_PROBLEMS) report.problems.push(problem);
    }
  }

  async #saveIfDue(): Promise<void> {
    const { scanned } = this.report;
    const isDue = scanned - this.#saved.scanned >= SAVE_EVERY_ITEMS || Date.now() - this.#saved.at >= SAVE_EVERY_MS;
    if (!this.checkpoint || !isDue) return;
    this.#saved = { scanned, at: Date.now() };
    this.hasSaved = true;
    await this.checkpoint.save(this.segments);
  }
}
