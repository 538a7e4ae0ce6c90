import type { ScalingDescription, ScalingPolicy } from '@keyweave/core/engine/capacity-operations';
import { changeTable } from '../../changes/change-table.ts';
import type { Context } from '../../context.ts';
import { reviewScaling } from '../../metering/auto-scaling.ts';
import { deletePolicy, putPolicy } from '../../storage/scaling-store.ts';
import type { Table } from '../../tables/table.ts';
import { tableNameOf } from '../../validation/constraints.ts';
import { invalid } from '../../validation/invalid.ts';
import type { Handler } from '../operation.ts';
import { findTarget, indexNameOf, targetIn } from './target.ts';

const MOST_UNITS = 1e9;
const DIMENSIONS = { read: 'Read', write: 'Write' } as const;

function checkPolicy(name: string, { MinCapacity, MaxCapacity, TargetValue }: ScalingPolicy): void {
  const within = (member: string, value: number, least: number, most: number): void => {
    if (!Number.isInteger(value) || value < least || value > most)
      throw invalid(`${name}.${member} must be a whole number from ${least} to ${most}`);
  };
  within('MinCapacity', MinCapacity, 1, MOST_UNITS);
  within('MaxCapacity', MaxCapacity, MinCapacity, MOST_UNITS);
  within('TargetValue', TargetValue, 20, 90);
}

async function policiesOf({ scalingStore }: Context, table: Table): Promise<ScalingDescription[]> {
  const descriptions = new Map<number, ScalingDescription>();
  for (const { keyspace, kind, since: _, ...policy } of await scalingStore.policies(table.id)) {
    descriptions.set(keyspace, {
      IndexName: indexNameOf(table, keyspace),
      ...descriptions.get(keyspace),
      [DIMENSIONS[kind]]: policy,
    });
  }
  return [...descriptions.values()];
}

export const updateAutoScaling: Handler<'UpdateAutoScaling'> = async (context, input) => {
  const name = tableNameOf(input.TableName);
  const changes = (['read', 'write'] as const)
    .map((kind) => ({ kind, policy: input[DIMENSIONS[kind]] }))
    .filter(({ policy }) => policy !== undefined);
  if (changes.length === 0) throw invalid('Give a policy for Read or Write, or null to remove one');
  for (const { kind, policy } of changes) if (policy !== null) checkPolicy(DIMENSIONS[kind], policy as ScalingPolicy);
  await context.catalog.withTable(name, (table) => {
    const { keyspace } = targetIn(table, input.IndexName);
    if (table.definition.BillingMode !== 'PROVISIONED' && changes.some(({ policy }) => policy))
      throw invalid('Auto scaling needs a table with provisioned capacity');
    const since = context.clock.now();
    const calls = changes.map(({ kind, policy }) =>
      policy ? putPolicy(table.id, { ...policy, keyspace, kind, since }) : deletePolicy(keyspace, kind),
    );
    return changeTable(context, table, table.definition, calls);
  });
  // Capacity that is outside the new bounds moves at once.
  await reviewScaling(context, name, 0);
  return { Policies: await policiesOf(context, await context.catalog.require(name)) };
};

export const describeAutoScaling: Handler<'DescribeAutoScaling'> = async (context, { TableName }) => {
  const { table } = await findTarget(context, { TableName });
  return { Policies: await policiesOf(context, table), Activities: await context.scalingStore.activities(table.id) };
};
