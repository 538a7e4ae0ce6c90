import type { CapacityTarget, Period } from '@keyweave/core/engine/capacity-operations';
import { ServiceError } from '@keyweave/core/engine/service-error';
import type { Context } from '../../context.ts';
import { MINUTE } from '../../metering/tally.ts';
import type { Index, Table } from '../../tables/table.ts';
import { tableNameOf } from '../../validation/constraints.ts';
import { invalid } from '../../validation/invalid.ts';

const DEFAULT_PERIOD_SECONDS = 3600;
const LATEST_SECONDS = 1e11;

export interface Target {
  readonly table: Table;
  readonly index: Index | undefined;
  readonly keyspace: number;
}

export function targetIn(table: Table, name: string | undefined): Target {
  const index = name == null ? undefined : table.indexes.find((each) => each.name === name && !each.local);
  if (name != null && !index)
    throw new ServiceError('ResourceNotFoundException', `Requested resource not found: Index: ${name} not found`);
  return { table, index, keyspace: index?.keyspace ?? table.id };
}

export async function findTarget({ catalog }: Context, { TableName, IndexName }: CapacityTarget): Promise<Target> {
  return targetIn(await catalog.require(tableNameOf(TableName)), IndexName);
}

export function indexNameOf(table: Table, keyspace: number): string | undefined {
  return table.indexes.find((index) => index.keyspace === keyspace)?.name;
}

/** The first and last minute of a period. */
export function minutesOf({ clock }: Context, period: Period): [number, number] {
  const { To = clock.now() / 1000, From = To - DEFAULT_PERIOD_SECONDS } = period;
  for (const [name, time] of Object.entries({ From, To })) {
    if (typeof time !== 'number' || !(Math.abs(time) < LATEST_SECONDS))
      throw invalid(`${name} must be a time in epoch seconds`);
  }
  if (From > To) throw invalid('From must not be after To');
  return [Math.floor((From * 1000) / MINUTE), Math.floor((To * 1000) / MINUTE)];
}
