import { setTimeout as sleep } from 'node:timers/promises';
import { diceFrom } from '../behaviour/random/dice.ts';
import { type Evidence, type Violations, violations } from './checks.ts';
import type { Server } from './server.ts';
import { type StreamChange, Table } from './table.ts';
import { type Dice, Workload } from './workload.ts';

/** Breaks something, and puts back only what an operator or a service manager would. */
export type Fault = (dice: Dice, workload: Workload) => Promise<unknown>;

export interface Rig {
  readonly servers: readonly Server[];
  readonly faults: Record<string, Fault>;
  /** Why some faults are missing here. */
  readonly leftOut?: string | undefined;
}

export interface Report {
  readonly violations: Violations;
  /** By kind of fault, the milliseconds from the end of each until every server took writes again. */
  readonly recoveries: Record<string, number[]>;
  /** Item writes by what their callers were told, and what else was checked. */
  readonly counts: Record<'done' | 'refused' | 'unknown' | 'reads' | 'records', number>;
}

export interface Plan {
  readonly seed: number;
  /** The default is one of each kind. */
  readonly faults?: number | undefined;
  readonly onFault?: (kind: string, count: number) => void;
}

let tables = 0;

/** Runs the workload on a new table through the rig's faults, and checks the outcome. It rejects if service does not return. */
export async function exercise({ servers, faults }: Rig, plan: Plan): Promise<Report> {
  const table = new Table(servers, `faults${++tables}`);
  await table.create();
  const follower = follow(await table.openStream());
  const dice = diceFrom(plan.seed);
  const workload = new Workload(servers, table.name, dice);
  let recoveries: Report['recoveries'];
  try {
    recoveries = await inflict(faults, workload, plan, dice);
  } catch (error) {
    void workload.stop();
    void follower.finish().catch(() => {});
    throw new Error(
      [(error as Error).message, ...servers.map((server) => server.process.output.slice(-1000))].join('\n'),
    );
  }
  await workload.stop();
  await table.awaitStragglers();
  const evidence: Evidence = {
    ...workload.history,
    followed: await follower.finish(),
    stream: await follow(await table.openStream()).finish(),
    items: new Map((await table.scan()).map((item) => [item.pk.S, item])),
    index: await table.scan('shelves'),
  };
  const crashes = servers.flatMap((server) => server.crashes);
  const counts = { done: 0, refused: 0, unknown: 0, reads: evidence.reads.length, records: evidence.stream.length };
  for (const { outcome } of evidence.writes) counts[outcome]++;
  return { violations: { ...violations(evidence), ...(crashes.length > 0 && { crashes }) }, recoveries, counts };
}

async function inflict(
  faults: Rig['faults'],
  workload: Workload,
  plan: Plan,
  order: Dice,
): Promise<Report['recoveries']> {
  const kinds = Object.entries(faults);
  const recoveries: Report['recoveries'] = {};
  let deck: typeof kinds = [];
  await workload.served();
  for (let count = 1; count <= (plan.faults ?? kinds.length); count++) {
    if (deck.length === 0) deck = order.some(kinds, kinds.length, kinds.length);
    const [kind, fault] = deck.pop() as [string, Fault];
    const dice = diceFrom(order.below(2 ** 31));
    await sleep(dice.below(200));
    plan.onFault?.(kind, count);
    try {
      await fault(dice, workload);
      const ended = performance.now();
      workload.moveOn();
      await workload.served();
      recoveries[kind] = [...(recoveries[kind] ?? []), performance.now() - ended];
    } catch (error) {
      throw new Error(`Fault ${count} of seed ${plan.seed}, "${kind}": ${(error as Error).message}`);
    }
  }
  return recoveries;
}

/** Keeps up with a stream. `finish` reads to its end, and gives all that was read. */
function follow(nextPage: () => Promise<StreamChange[]>): { finish(): Promise<StreamChange[]> } {
  let isFinishing = false;
  const reading = (async () => {
    const changes: StreamChange[] = [];
    for (;;) {
      const isLastIfEmpty = isFinishing;
      const page = await nextPage();
      if (page.length === 0 && isLastIfEmpty) return changes;
      changes.push(...page);
      if (!isFinishing) await sleep(30);
    }
  })();
  reading.catch(() => {});
  return {
    finish() {
      isFinishing = true;
      return reading;
    },
  };
}
