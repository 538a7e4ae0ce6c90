import type { Traffic } from '@keyweave/core/engine/capacity-operations';

export type Kind = 'read' | 'write';

export const MINUTE = 60_000;

export function noTraffic(): Traffic {
  return { Requests: 0, ReadUnits: 0, WriteUnits: 0, ThrottledReads: 0, ThrottledWrites: 0 };
}

/** Without `units`, the request was throttled. */
export function count(traffic: Traffic, kind: Kind, units: number | undefined): void {
  if (units === undefined) {
    traffic[kind === 'read' ? 'ThrottledReads' : 'ThrottledWrites']++;
    return;
  }
  traffic.Requests++;
  if (kind === 'read') traffic.ReadUnits += units;
  else traffic.WriteUnits += units;
}

export function addTraffic(sum: Traffic, more: Traffic): void {
  for (const member of Object.keys(noTraffic()) as (keyof Traffic)[]) sum[member] += more[member];
}

/** A write unit weighs three read units, as it does against a partition's limits. */
export function heat({ ReadUnits, WriteUnits, ThrottledReads, ThrottledWrites }: Traffic): number {
  return ReadUnits + ThrottledReads + 3 * (WriteUnits + ThrottledWrites);
}

export function tallyIn<Label>(tallies: Map<Label, Traffic>, label: Label): Traffic {
  let traffic = tallies.get(label);
  if (traffic === undefined) {
    traffic = noTraffic();
    tallies.set(label, traffic);
  }
  return traffic;
}

export function hottest<Label>(tallies: ReadonlyMap<Label, Traffic>, most: number): Map<Label, Traffic> {
  return new Map([...tallies].sort(([, a], [, b]) => heat(b) - heat(a)).slice(0, most));
}
