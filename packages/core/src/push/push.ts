import { setTimeout } from 'node:timers/promises';
import type { Session } from '../client/session.ts';
import type { Table } from '../client/table.ts';
import type { Item } from '../engine/attribute-value.ts';
import type { ScanInput } from '../engine/item-operations.ts';
import { isServiceError } from '../engine/service-error.ts';
import type { TableDescription } from '../engine/table-operations.ts';
import { invalidInput, KeyweaveError } from '../errors.ts';
import { migrateTable } from '../migrate/migrate.ts';
import { declareLayout, outstanding } from './change-layout.ts';
import { checkCompatible, isUnsupported } from './diff.ts';
import { readLayout } from './layout-record.ts';
import { settled } from './live-table.ts';
import { SETTINGS } from './settings/index.ts';
import type { Setting } from './settings/setting.ts';

export interface PushOptions {
  /** An older release is still writing: do only what it can live with, until `migrate` says that it has gone. */
  rolling?: boolean | undefined;
  /** `false` leaves every table's items to `migrate`, as if it were large. */
  backfill?: boolean | undefined;
}

export interface PushResult {
  /** What was done, a sentence each. Empty if the tables already matched the model. */
  steps: string[];
  /** What still differs, and why, a sentence each. */
  pending: string[];
}

/** What the command adds to `db.push()`. */
export interface PushPolicy extends PushOptions {
  /** The destructive steps that the user has agreed to, by table and summary. */
  readonly accepted?: readonly { readonly table: string; readonly summary: string }[];
  readonly onStep?: (step: string) => void;
}

const SMALL_TABLE = { items: 10_000, pages: 10 };
const RACES = ['ResourceInUseException', 'ValidationException', 'LimitExceededException'];
/** Some changes, such as tags on AWS, take a moment to show. */
const PATIENCE_MS = [0, 50, 200, 1000];

/** A refusal is harmless if another process was making the same change. Looking again shows whether it was. */
function mayBeRace(error: unknown): boolean {
  return RACES.some((name) => isServiceError((error as Error).cause, name)) && !isUnsupported(error);
}

class TablePush {
  constructor(
    readonly session: Session,
    readonly table: Table,
    readonly policy: PushPolicy,
    readonly result: PushResult,
  ) {}

  async run(): Promise<void> {
    let live = await this.#create();
    for (const setting of SETTINGS) {
      try {
        live = await this.#apply(setting, live);
      } catch (error) {
        if (!isUnsupported(error) || setting.name === 'indexes') throw error;
        this.#leave(`${setting.name} was not applied: ${error.message}`);
      }
    }
    await this.#backfill(live);
  }

  #did(summary: string): void {
    this.result.steps.push(`${this.table.name}: ${summary}`);
    this.policy.onStep?.(`${this.table.name}: ${summary}`);
  }

  #leave(summary: string): void {
    this.result.pending.push(`${this.table.name}: ${summary}`);
  }

  async #create(): Promise<TableDescription> {
    const { session, table } = this;
    const existing = await settled(session, table);
    if (existing) return existing;
    try {
      await session.send('CreateTable', { ...table.plan.definition, TableName: table.name });
      this.#did('create the table');
    } catch (error) {
      if (!isServiceError((error as Error).cause, 'ResourceInUseException')) throw error;
    }
    return this.#settled();
  }

  /** DescribeTable on AWS can lag behind CreateTable. */
  async #settled(): Promise<TableDescription> {
    for (const waitMs of PATIENCE_MS) {
      if (waitMs > 0) await setTimeout(waitMs);
      const live = await settled(this.session, this.table);
      if (live) return live;
    }
    throw new KeyweaveError('TableNotFound', `Table "${this.table.name}" was deleted during the push`);
  }

  async #apply(setting: Setting, first: TableDescription): Promise<TableDescription> {
    const { session, table, policy } = this;
    const refusals: string[] = [];
    for (let live = first; ; live = await this.#settled()) {
      const steps = await setting.steps({ session, table, live, options: table.plan.model.options });
      const [step] = steps;
      if (!step) return live;
      const { summary, destroys } = step;
      if (destroys && !policy.accepted?.some((each) => each.table === table.name && each.summary === summary)) {
        for (const each of steps)
          this.#leave(`did not ${each.summary}${each.destroys ? `. That would destroy ${each.destroys}` : ''}`);
        return live;
      }
      try {
        await step.apply();
      } catch (error) {
        const waitMs = PATIENCE_MS[refusals.filter((each) => each === summary).length];
        if (!mayBeRace(error) || waitMs === undefined) throw error;
        refusals.push(summary);
        await setTimeout(waitMs);
        continue;
      }
      await this.#confirm(setting, summary);
    }
  }

  /** A step counts as taken once the table shows it. */
  async #confirm(setting: Setting, summary: string): Promise<void> {
    const { session, table } = this;
    for (const waitMs of PATIENCE_MS) {
      if (waitMs > 0) await setTimeout(waitMs);
      const steps = await setting.steps({
        session,
        table,
        live: await this.#settled(),
        options: table.plan.model.options,
      });
      if (!steps.some((step) => step.summary === summary)) return this.#did(summary);
    }
    throw new KeyweaveError('NotSupported', `the engine agreed to ${summary}, but did not`);
  }

  async #isSmall(): Promise<boolean> {
    const request: ScanInput = { TableName: this.table.name, Select: 'COUNT' };
    for (let pages = 0, items = 0; pages < SMALL_TABLE.pages && items <= SMALL_TABLE.items; pages++) {
      const page: { Count: number; LastEvaluatedKey?: Item } = await this.session.send('Scan', {
        ...request,
        Limit: SMALL_TABLE.items + 1 - items,
      });
      items += page.Count;
      if (!page.LastEvaluatedKey) return true;
      request.ExclusiveStartKey = page.LastEvaluatedKey;
    }
    return false;
  }

  async #backfill(live: TableDescription): Promise<void> {
    const { session, table, policy } = this;
    let record = await declareLayout(session, table, policy.rolling || undefined);
    const { rolling } = record;
    const due = outstanding(table, record, rolling);
    const command = `\`keyweave migrate${rolling ? ' --rolling' : ''}\``;
    if (due.length > 0) {
      if (policy.backfill === false) return this.#leave(`run ${command} for ${due.join(', ')}`);
      if (!(await this.#isSmall())) return this.#leave(`the table is large, so run ${command} for ${due.join(', ')}`);
      const unpaced = { readCapacity: Number.POSITIVE_INFINITY, writeCapacity: Number.POSITIVE_INFINITY };
      const { changed, problemCount, problems } = await migrateTable(session, table, live, {
        rolling,
        tidy: false,
        segments: 1,
        ...unpaced,
      });
      if (changed > 0)
        this.#did(`bring ${changed} ${changed === 1 ? 'item' : 'items'} up to date for ${due.join(', ')}`);
      if (problemCount > 0)
        return this.#leave(`${problems[0]?.message}. ${command} lists every problem (${problemCount})`);
      record = await readLayout(session, table);
    }
    if (record.rolling) this.#leave('run `keyweave migrate` once the older release has stopped');
  }
}

export async function pushWith(client: Session, policy: PushPolicy): Promise<PushResult> {
  const session = client.with({ engine: client.shared.engine });
  const { tables } = session.shared;
  // Every table is checked before any is changed.
  for (const table of tables) {
    const live = await settled(session, table);
    if (live) await checkCompatible(session, table, live, policy.rolling);
  }
  const result: PushResult = { steps: [], pending: [] };
  for (const table of tables) await new TablePush(session, table, policy, result).run();
  return result;
}

export function push(session: Session, { rolling, backfill, ...unknown }: PushOptions = {}): Promise<PushResult> {
  if (Object.keys(unknown).length > 0) throw invalidInput(`db.push has no option "${Object.keys(unknown)[0]}"`);
  return pushWith(session, { rolling, backfill });
}

/** Deletes the model's tables, with every item in them. */
export async function deleteTables(client: Session): Promise<void> {
  const session = client.with({ engine: client.shared.engine });
  for (const table of session.shared.tables) {
    if (await settled(session, table)) await session.send('DeleteTable', { TableName: table.name });
    await settled(session, table);
    table.ready.clear();
  }
}
