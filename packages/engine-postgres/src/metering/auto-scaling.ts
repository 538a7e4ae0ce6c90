import type { ProvisionedThroughput } from '@keyweave/core/engine/table-operations';
import type { DutySource } from '../background/duty.ts';
import { changeTable } from '../changes/change-table.ts';
import type { Context } from '../context.ts';
import type { LedgerLine } from '../storage/ledger-store.ts';
import type { Call } from '../storage/round-trip.ts';
import { StaleTable } from '../storage/rows.ts';
import { addActivity, putPolicy, type StoredPolicy } from '../storage/scaling-store.ts';
import type { Table } from '../tables/table.ts';
import { changedThroughput, type Throughput } from '../tables/throughput.ts';
import { MINUTES_BELOW, mayDecrease, scaledCapacity } from './scaling-rule.ts';
import { MINUTE } from './tally.ts';

const REVIEW_PAUSE = 10_000;
/** Long enough for every process to have stored its share of a minute. */
const LEDGER_GRACE = 5000;
const MEMBERS = { read: 'ReadCapacityUnits', write: 'WriteCapacityUnits' } as const;

export const scalingDuties: DutySource = async (context) =>
  (await context.scalingStore.scaledTables()).map((name) => ({
    name: `scale/${name}`,
    step: () => reviewScaling(context, name, LEDGER_GRACE).then(() => REVIEW_PAUSE),
  }));

/** Applies a table's policies to the minutes that ended at least `grace` ago. Whoever acts first, the change is made once. */
export async function reviewScaling(context: Context, name: string, grace: number): Promise<void> {
  const table = await context.catalog.find(name);
  if (table?.definition.BillingMode !== 'PROVISIONED') return;
  const now = context.clock.now();
  const policies = await context.scalingStore.policies(table.id);
  const last = Math.floor((now - grace) / MINUTE) - 1;
  const lines = await context.ledgerStore.lines(
    policies.map(({ keyspace }) => keyspace),
    'operation',
    [last - MINUTES_BELOW + 1, last],
    true,
  );
  const review = new Review(table, policies, lines, last, now);
  const { definition } = table;
  const indexes = definition.indexes.map((index) =>
    index.backfilling ? index : review.scaled(index, index.keyspace, index.IndexName),
  );
  const scaled = { ...review.scaled(definition, table.id, undefined), indexes };
  if (review.calls.length === 0) return;
  await changeTable(context, table, scaled, review.calls).catch((error: unknown) => {
    if (!(error instanceof StaleTable)) throw error;
  });
}

class Review {
  readonly calls: Call[] = [];

  constructor(
    readonly table: Table,
    readonly policies: readonly StoredPolicy[],
    readonly lines: readonly LedgerLine[],
    readonly lastMinute: number,
    readonly now: number,
  ) {}

  scaled<Subject extends Throughput>(subject: Subject, keyspace: number, IndexName: string | undefined): Subject {
    if (!subject.ProvisionedThroughput) return subject;
    const Time = this.now / 1000;
    const wanted: ProvisionedThroughput = { ...subject.ProvisionedThroughput };
    const earlier = this.calls.length;
    for (const policy of this.policies.filter((each) => each.keyspace === keyspace)) {
      const From = wanted[MEMBERS[policy.kind]];
      const change = scaledCapacity(policy, From, this.#rates(policy));
      if (!change || (change.units < From && !mayDecrease(subject.throughputHistory, Time))) continue;
      wanted[MEMBERS[policy.kind]] = change.units;
      const Dimension = policy.kind === 'read' ? 'Read' : 'Write';
      this.calls.push(
        addActivity(this.table.id, { Time, IndexName, Dimension, From, To: change.units, Cause: change.cause }),
        putPolicy(this.table.id, { ...policy, since: this.now }),
      );
    }
    return this.calls.length === earlier
      ? subject
      : { ...subject, ...changedThroughput(subject, { ProvisionedThroughput: wanted }, Time) };
  }

  #rates({ keyspace, kind, since }: StoredPolicy): number[] {
    // A review comes a few seconds into a minute, and that minute still counts.
    const first = Math.max(Math.round(since / MINUTE), this.lastMinute - MINUTES_BELOW + 1);
    return Array.from({ length: Math.max(0, this.lastMinute - first + 1) }, (_, offset) => {
      const lines = this.lines.filter((line) => line.keyspace === keyspace && line.minute === first + offset);
      return lines.reduce((sum, line) => sum + (kind === 'read' ? line.ReadUnits : line.WriteUnits), 0) / 60;
    });
  }
}
