// How UpdateTable changes the throughput of a table or a GSI.
import type { OnDemandThroughput, ProvisionedThroughput } from '@keyweave/core/engine/table-operations';
import { invalid } from '../validation/invalid.ts';

export const DAY_SECONDS = 86_400;
/** How often in 24 hours AWS lets a table be switched to on demand. */
export const DAILY_SWITCHES = 4;

/** Times are epoch seconds. */
export interface ThroughputHistory {
  readonly LastIncreaseDateTime?: number;
  readonly LastDecreaseDateTime?: number;
  /** How many decreases there were on the UTC day of the last one. */
  readonly decreases?: number;
}

export interface Throughput {
  readonly ProvisionedThroughput?: ProvisionedThroughput;
  readonly OnDemandThroughput?: OnDemandThroughput;
  readonly throughputHistory?: ThroughputHistory;
}

export function decreasesToday({ LastDecreaseDateTime = 0, decreases = 0 }: ThroughputHistory, now: number): number {
  return Math.floor(LastDecreaseDateTime / DAY_SECONDS) === Math.floor(now / DAY_SECONDS) ? decreases : 0;
}

/** A maximum that is not mentioned stays, and -1 removes one. */
export function changedThroughput(current: Throughput, wanted: Throughput, now: number): Throughput {
  const before = current.ProvisionedThroughput;
  const after = wanted.ProvisionedThroughput ?? before;
  return {
    ProvisionedThroughput: after,
    OnDemandThroughput: changedMaximums(current.OnDemandThroughput, wanted.OnDemandThroughput),
    throughputHistory: before && after ? recorded(current.throughputHistory ?? {}, before, after, now) : undefined,
  };
}

function changedMaximums(current?: OnDemandThroughput, wanted?: OnDemandThroughput): OnDemandThroughput | undefined {
  const maximums = (['MaxReadRequestUnits', 'MaxWriteRequestUnits'] as const)
    .map((member) => [member, wanted?.[member] ?? current?.[member] ?? -1] as const)
    .filter(([, units]) => units !== -1);
  return maximums.length > 0 ? Object.fromEntries(maximums) : undefined;
}

function differences(before: ProvisionedThroughput, after: ProvisionedThroughput): number[] {
  return [after.ReadCapacityUnits - before.ReadCapacityUnits, after.WriteCapacityUnits - before.WriteCapacityUnits];
}

function recorded(
  history: ThroughputHistory,
  before: ProvisionedThroughput,
  after: ProvisionedThroughput,
  now: number,
): ThroughputHistory {
  const changes = differences(before, after);
  return {
    ...history,
    ...(changes.some((change) => change > 0) && { LastIncreaseDateTime: now }),
    ...(changes.some((change) => change < 0) && {
      LastDecreaseDateTime: now,
      decreases: decreasesToday(history, now) + 1,
    }),
  };
}

/** `subject` is "table", or "index" and its name. */
export function refuseSameThroughput(
  subject: string,
  { ProvisionedThroughput: before }: Throughput,
  { ProvisionedThroughput: after }: Throughput,
): void {
  if (!before || !after || differences(before, after).some((change) => change !== 0)) return;
  const { ReadCapacityUnits: read, WriteCapacityUnits: write } = before;
  throw invalid(
    `The provisioned throughput for the ${subject} will not change. The requested value equals the current value. ` +
      `Current ReadCapacityUnits provisioned for the ${subject}: ${read}. Requested ReadCapacityUnits: ${read}. ` +
      `Current WriteCapacityUnits provisioned for the ${subject}: ${write}. Requested WriteCapacityUnits: ${write}. ` +
      'Refer to the Amazon DynamoDB Developer Guide for current limits and how to request higher limits.',
  );
}
