import type { ScalingDescription, ScalingPolicy } from '../../engine/capacity-operations.ts';
import { KeyweaveError } from '../../errors.ts';
import { autoScaling } from '../../model/table-settings.ts';
import { isProvisioned } from '../live-table.ts';
import type { Comparison, Setting, Step } from './setting.ts';

const DIMENSIONS = { read: 'Read', write: 'Write' } as const;
const DIRECTIONS = ['read', 'write'] as const;
type Direction = (typeof DIRECTIONS)[number];

/** Gives nothing on an engine that does not scale tables itself. */
async function livePolicies({ session, table }: Comparison): Promise<ScalingDescription[] | undefined> {
  try {
    return (await session.send('DescribeAutoScaling', { TableName: table.name })).Policies;
  } catch (error) {
    if (error instanceof KeyweaveError && error.code === 'NotSupported') return undefined;
    throw error;
  }
}

function policyText({ MinCapacity, MaxCapacity, TargetValue }: ScalingPolicy): string {
  return `from ${MinCapacity} to ${MaxCapacity} units at ${TargetValue}%`;
}

function step(
  { session, table }: Comparison,
  IndexName: string | undefined,
  direction: Direction,
  policy: ScalingPolicy | null,
): Step {
  const subject = `${direction}s${IndexName ? ` of the index ${IndexName}` : ''}`;
  return {
    summary: policy ? `scale ${subject} ${policyText(policy)}` : `stop scaling ${subject}`,
    apply: () =>
      session.send('UpdateAutoScaling', { TableName: table.name, IndexName, [DIMENSIONS[direction]]: policy }),
  };
}

/** It goes before billing, as a policy would undo a fixed capacity. */
export const droppedScaling: Setting = {
  name: 'auto scaling',
  async steps(comparison) {
    const { options, live } = comparison;
    if (options.billing === undefined || !isProvisioned(live)) return [];
    return ((await livePolicies(comparison)) ?? []).flatMap((has) =>
      DIRECTIONS.filter((direction) => has[DIMENSIONS[direction]] && !autoScaling(options, direction)).map(
        (direction) => step(comparison, has.IndexName, direction, null),
      ),
    );
  },
};

export const addedScaling: Setting = {
  name: 'auto scaling',
  async steps(comparison) {
    const { options, table } = comparison;
    if (!DIRECTIONS.some((direction) => autoScaling(options, direction))) return [];
    const policies = await livePolicies(comparison);
    if (!policies) {
      throw new KeyweaveError(
        'NotSupported',
        "on AWS it belongs to another service, Application Auto Scaling. Only the capacity is kept within the model's bounds. `keyweave infra` writes the policies",
      );
    }
    const indexes = (table.plan.definition.GlobalSecondaryIndexes ?? []).map(({ IndexName }) => IndexName);
    return [undefined, ...indexes].flatMap((index) =>
      DIRECTIONS.flatMap((direction) => {
        const scaling = autoScaling(options, direction);
        if (!scaling) return [];
        const wanted = { MinCapacity: scaling.min, MaxCapacity: scaling.max, TargetValue: scaling.target };
        const has = policies.find(({ IndexName }) => IndexName === index)?.[DIMENSIONS[direction]];
        return has && policyText(has) === policyText(wanted) ? [] : [step(comparison, index, direction, wanted)];
      }),
    );
  },
};
