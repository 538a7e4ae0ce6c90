import type { OnDemandThroughput, ProvisionedThroughput } from '../../engine/table-operations.ts';
import { autoScaling } from '../../model/table-settings.ts';
import { isProvisioned } from '../live-table.ts';
import { type Comparison, type Setting, type Step, updateStep } from './setting.ts';

interface Capacity {
  ProvisionedThroughput?: ProvisionedThroughput;
  OnDemandThroughput?: OnDemandThroughput;
}

const NO_LIMIT = -1;

function modeStep(comparison: Comparison): Step {
  const { ProvisionedThroughput } = comparison.table.plan.definition;
  if (!ProvisionedThroughput) return updateStep(comparison, 'bill on demand', { BillingMode: 'PAY_PER_REQUEST' });
  // Every global index must get its capacity in the same request.
  const indexes = (comparison.live.GlobalSecondaryIndexes ?? []).map(({ IndexName }) => ({
    Update: { IndexName, ProvisionedThroughput },
  }));
  return updateStep(comparison, 'bill by provisioned capacity', {
    BillingMode: 'PROVISIONED',
    ProvisionedThroughput,
    ...(indexes.length > 0 && { GlobalSecondaryIndexUpdates: indexes }),
  });
}

/** The capacity that the table or an index should have, if it has another. */
function capacityChange({ table, options }: Comparison, has: Capacity): [text: string, change: Capacity] | undefined {
  const { ProvisionedThroughput: fixed, OnDemandThroughput: caps } = table.plan.definition;
  if (!fixed) {
    const limits = (each?: OnDemandThroughput): number[] => [
      each?.MaxReadRequestUnits || NO_LIMIT,
      each?.MaxWriteRequestUnits || NO_LIMIT,
    ];
    const [read, write] = limits(caps) as [number, number];
    if (`${limits(has.OnDemandThroughput)}` === `${[read, write]}`) return undefined;
    const shown = (units: number): string => (units === NO_LIMIT ? 'unlimited' : `at most ${units}`);
    return [
      `${shown(read)} read and ${shown(write)} write units`,
      { OnDemandThroughput: { MaxReadRequestUnits: read, MaxWriteRequestUnits: write } },
    ];
  }
  const { ReadCapacityUnits = 0, WriteCapacityUnits = 0 } = has.ProvisionedThroughput ?? {};
  // Within its bounds, auto scaling decides.
  const wanted = (direction: 'read' | 'write', current: number, declared: number): number =>
    Math.min(Math.max(current, declared), autoScaling(options, direction)?.max ?? declared);
  const read = wanted('read', ReadCapacityUnits, fixed.ReadCapacityUnits);
  const write = wanted('write', WriteCapacityUnits, fixed.WriteCapacityUnits);
  if (read === ReadCapacityUnits && write === WriteCapacityUnits) return undefined;
  return [
    `${read} read and ${write} write units`,
    { ProvisionedThroughput: { ReadCapacityUnits: read, WriteCapacityUnits: write } },
  ];
}

export const billing: Setting = {
  name: 'billing',
  steps(comparison) {
    const { table, options, live } = comparison;
    if (options.billing === undefined) return [];
    if (isProvisioned(live) !== (table.plan.definition.BillingMode === 'PROVISIONED')) return [modeStep(comparison)];
    const own = capacityChange(comparison, live);
    const ofIndexes = (live.GlobalSecondaryIndexes ?? []).flatMap(({ IndexName, ...index }) => {
      const change = capacityChange(comparison, index);
      const update = change && { GlobalSecondaryIndexUpdates: [{ Update: { IndexName, ...change[1] } }] };
      return update ? [updateStep(comparison, `give the index ${IndexName} ${change[0]}`, update)] : [];
    });
    return own ? [updateStep(comparison, `allow ${own[0]}`, own[1]), ...ofIndexes] : ofIndexes;
  },
};
