import { isPlainObject } from '../../codecs/containers.ts';
import type { Item } from '../../engine/attribute-value.ts';
import type { QueryInput } from '../../engine/item-operations.ts';
import { invalidInput } from '../../errors.ts';
import { mapLimited } from '../batches/map-limited.ts';
import { onDemand } from '../on-demand.ts';
import type { Values } from '../plan.ts';
import type { Session } from '../session.ts';
import type { Page, PageOptions } from './page.ts';
import { chunksOf, countLane, fill, openReader } from './reader.ts';
import { presentAll } from './relations.ts';
import type { Selection } from './selection.ts';
import { type Lane, type Question, Source, type Target } from './source.ts';

const MAX_SEGMENTS = 1000;
const COUNTS_AT_ONCE = 16;

/** The builder behind `query`, index methods and `scan`. Each step makes a new one. Its types are in query-types.ts. */
export class QueryBuilder<Results = Values[]> {
  constructor(
    protected readonly session: Session,
    protected readonly target: Target,
    protected readonly question: Question,
  ) {}

  protected with(more: Partial<Question>): this {
    const Builder = this.constructor as new (session: Session, target: Target, question: Question) => this;
    return new Builder(this.session, this.target, { ...this.question, ...more });
  }

  /** A second bound on one side could only replace the first, and widen the answer. */
  #bounded(more: Partial<Question>): this {
    if (!this.target.pattern || Object.keys(more).some((side) => side in this.question)) {
      throw invalidInput(
        `${this.target.label}: ${this.target.pattern ? 'this side of the range already has a bound' : 'a scan has no key range. Use where()'}`,
      );
    }
    return this.with(more);
  }

  gt(fields: unknown): this {
    return this.#bounded({ lower: { fields, inclusive: false } });
  }

  gte(fields: unknown): this {
    return this.#bounded({ lower: { fields, inclusive: true } });
  }

  lt(fields: unknown): this {
    return this.#bounded({ upper: { fields, inclusive: false } });
  }

  lte(fields: unknown): this {
    return this.#bounded({ upper: { fields, inclusive: true } });
  }

  between(low: unknown, high: unknown): this {
    return this.gte(low).lte(high);
  }

  beginsWith(fields: unknown): this {
    return this.#bounded({ prefix: { fields } });
  }

  where(condition: unknown): this {
    return this.with({ where: [...(this.question.where ?? []), [this.target.entities[0]?.name as string, condition]] });
  }

  select(...paths: (string | readonly string[])[]): this {
    return this.with({ select: paths.flat() });
  }

  include(...relations: string[]): this {
    return this.with({ include: [...(this.question.include ?? []), ...relations] });
  }

  desc(): this {
    if (!this.target.pattern) throw invalidInput(`${this.target.label}: a scan has no order`);
    return this.with({ desc: true });
  }

  consistent(): this {
    return this.with({ consistent: true });
  }

  hydrate(): this {
    return this.with({ hydrate: true });
  }

  parallel(total: number): this {
    this.#checkSegment(0, total);
    return this.with({ segments: { total } });
  }

  segment(only: number, total: number): this {
    this.#checkSegment(only, total);
    return this.with({ segments: { total, only } });
  }

  #checkSegment(segment: number, total: number): void {
    if (
      this.target.pattern ||
      !Number.isInteger(segment) ||
      !Number.isInteger(total) ||
      segment < 0 ||
      segment >= total ||
      total > MAX_SEGMENTS
    ) {
      throw invalidInput(
        `${this.target.label}: only a scan has segments. There are 1 to ${MAX_SEGMENTS} of them, numbered from 0`,
      );
    }
  }

  #source(): Source {
    return new Source(this.session, this.target, this.question);
  }

  protected rows(source: Source, items: readonly Item[]): Promise<Values[]> {
    return presentAll(source.session, source.selections[0] as Selection, source.question.include, items);
  }

  protected results(rows: Values[]): Results {
    return rows as Results;
  }

  async all(): Promise<Results> {
    const source = this.#source();
    const reader = openReader(source);
    const pages: Values[][] = [];
    for (;;) {
      const { items, position } = await reader.next();
      pages.push(await this.rows(source, items));
      if (!position) return this.results(pages.length === 1 ? (pages[0] as Values[]) : pages.flat());
    }
  }

  async first(): Promise<Values | undefined> {
    const source = this.#source();
    const { items } = await fill(openReader(source), 1, 1);
    return (await this.rows(source, items))[0];
  }

  async count(): Promise<number> {
    const source = this.#source();
    const counts = await mapLimited(source.lanes(), COUNTS_AT_ONCE, (lane) => countLane(source, lane));
    return counts.reduce((sum, count) => sum + count, 0);
  }

  async page(options: PageOptions): Promise<Page<Results>> {
    const source = this.#source();
    const page = await (await onDemand()).readPage(source, options);
    return { ...page, items: this.results(await this.rows(source, page.items)) };
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Values> {
    const source = this.#source();
    for await (const items of chunksOf(source)) for (const row of await this.rows(source, items)) yield row;
  }

  async deleteAll(): Promise<number> {
    const { select: _, ...question } = this.question;
    const source = new Source(this.session, this.target, { ...question, hydrate: true });
    return (await onDemand()).deleteAll(source);
  }

  params(): QueryInput {
    const source = this.#source();
    const request = source.request(source.lanes()[0] as Lane, false);
    if (!request) throw invalidInput(`${this.target.label}: the range is empty, so no request would be sent`);
    return request;
  }
}

/** Rows are `{ entity, item }`, and lists of them are grouped by entity. */
export class CollectionBuilder extends QueryBuilder<Record<string, unknown[]>> {
  override where(conditions: unknown): this {
    const { entities, label } = this.target;
    const entries =
      isPlainObject(conditions) && Object.getOwnPropertySymbols(conditions).length === 0
        ? Object.entries(conditions)
        : undefined;
    if (!entries?.every(([name]) => entities.some((entity) => entity.name === name))) {
      throw invalidInput(`${label}: where() takes a condition for each entity, as in { ${entities[0]?.name}: { … } }`);
    }
    return this.with({ where: [...(this.question.where ?? []), ...entries] });
  }

  protected override async rows({ selections }: Source, items: readonly Item[]): Promise<Values[]> {
    return items.map((item) => {
      const selection = selections.find(({ entity }) => entity.plan.owns(item)) as Selection;
      return { entity: selection.entity.name, item: selection.present(item) };
    });
  }

  protected override results(rows: Values[]): Record<string, unknown[]> {
    const groups = Object.fromEntries(this.target.entities.map(({ name }): [string, unknown[]] => [name, []]));
    for (const { entity, item } of rows) groups[entity as string]?.push(item);
    return groups;
  }
}
