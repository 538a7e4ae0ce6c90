// The Regions, the global indexes with the billing mode, TTL and encryption are the same in every replica. For each, the latest change wins.
import { isDeepStrictEqual } from 'node:util';
import type { SecondaryIndex } from '@keyweave/core/engine/table-operations';
import { writeStamp } from '../storage/stamps.ts';
import type { IndexDefinition, SharedSetting, TableDefinition } from '../tables/definition.ts';

export function indexShape({ IndexName, KeySchema, Projection }: IndexDefinition): SecondaryIndex {
  return { IndexName, KeySchema, Projection };
}

export function regionsOf({ replication }: TableDefinition): string[] {
  return replication ? [replication.region, ...replication.others].sort() : [];
}

const VALUES: Record<SharedSetting, (definition: TableDefinition) => unknown> = {
  regions: regionsOf,
  indexes: ({ indexes, BillingMode }) => JSON.stringify([indexes.map(indexShape), BillingMode]),
  timeToLive: ({ timeToLive }) => timeToLive?.attribute,
  encryption: ({ encryption }) => encryption?.dataKey !== undefined,
};

export const SHARED_SETTINGS = Object.keys(VALUES) as SharedSetting[];

/** Stamps each shared setting that a request has changed. One taken over from another Region brings its own stamp. */
export function withChangeTimes(before: TableDefinition, after: TableDefinition, now: number): TableDefinition {
  if (before.replication === undefined || after.replication === undefined) return after;
  const stamps = { ...after.replication.stamps };
  for (const setting of SHARED_SETTINGS) {
    const unstamped = stamps[setting] === before.replication.stamps[setting];
    if (unstamped && !isDeepStrictEqual(VALUES[setting](before), VALUES[setting](after))) {
      stamps[setting] = writeStamp(stamps[setting], Math.floor(now), after.replication.region);
    }
  }
  return { ...after, replication: { ...after.replication, stamps } };
}
