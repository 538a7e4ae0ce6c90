import type { ScalingActivity, Traffic, UsageRecord } from '@keyweave/core/engine/capacity-operations';

const MINUTE = 60;

export interface Span {
  /** Epoch seconds. */
  from: number;
  to: number;
}

export function minutesIn({ from, to }: Span): number[] {
  const first = Math.floor(from / MINUTE);
  return Array.from({ length: Math.floor(to / MINUTE) - first + 1 }, (_, offset) => (first + offset) * MINUTE);
}

export function totalOf(records: readonly Traffic[], measure: keyof Traffic): number {
  return records.reduce((sum, record) => sum + record[measure], 0);
}

export function perMinute(usage: readonly UsageRecord[], minutes: readonly number[], measure: keyof Traffic): number[] {
  const byMinute = Map.groupBy(usage, ({ Minute }) => Minute);
  return minutes.map((minute) => totalOf(byMinute.get(minute) ?? [], measure));
}

/** Today's capacity, traced back through the scaling log, which is newest first. */
export function capacityAt(minute: number, current: number, activities: readonly ScalingActivity[]): number {
  return activities.findLast(({ Time }) => Time >= minute + MINUTE)?.From ?? current;
}
