import { capacityFor } from '@keyweave/core/capacity/cost';
import type { ScalingPolicy } from '@keyweave/core/engine/capacity-operations';
import { decreasesToday, type ThroughputHistory } from '../tables/throughput.ts';

// AWS documents the two delays and the quota. The lower threshold and the new value are a model.
const MINUTES_ABOVE = 2;
export const MINUTES_BELOW = 15;
const POINTS_BELOW_TARGET = 20;
const FREE_DECREASES = 4;
const HOUR_SECONDS = 3600;

/** Each UTC day allows four decreases, and then one after each hour without any. `now` is in epoch seconds. */
export function mayDecrease(history: ThroughputHistory = {}, now: number): boolean {
  return decreasesToday(history, now) < FREE_DECREASES || now - (history.LastDecreaseDateTime ?? 0) >= HOUR_SECONDS;
}

/** `rates` are the mean units a second in each whole minute since the policy last acted, oldest first. */
export function scaledCapacity(
  { MinCapacity, MaxCapacity, TargetValue }: ScalingPolicy,
  current: number,
  rates: readonly number[],
): { units: number; cause: string } | undefined {
  const decide = (wanted: number, cause: string): { units: number; cause: string } | undefined => {
    const units = Math.min(MaxCapacity, Math.max(MinCapacity, wanted));
    return units === current ? undefined : { units, cause };
  };
  if (current < MinCapacity || current > MaxCapacity)
    return decide(current, "The capacity was outside the policy's bounds");
  const lasted = (minutes: number, test: (percent: number) => boolean): boolean =>
    rates.length >= minutes && rates.slice(-minutes).every((rate) => test((100 * rate) / current));
  const needed = (minutes: number): number =>
    capacityFor(Math.max(...rates.slice(-minutes)), { utilisation: TargetValue / 100 });
  if (lasted(MINUTES_ABOVE, (percent) => percent > TargetValue))
    return decide(needed(MINUTES_ABOVE), `Use was above ${TargetValue}% for ${MINUTES_ABOVE} minutes`);
  const floor = Math.max(TargetValue - POINTS_BELOW_TARGET, TargetValue / 2);
  if (lasted(MINUTES_BELOW, (percent) => percent < floor))
    return decide(needed(MINUTES_BELOW), `Use was below ${floor}% for ${MINUTES_BELOW} minutes`);
  return undefined;
}
