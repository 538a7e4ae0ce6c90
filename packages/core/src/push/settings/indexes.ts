import { isProvisioned, missingIndexes } from '../live-table.ts';
import { type Setting, updateStep } from './setting.ts';

export const droppedIndexes: Setting = {
  name: 'indexes',
  steps(comparison) {
    const wanted = comparison.table.plan.definition.GlobalSecondaryIndexes ?? [];
    return (comparison.live.GlobalSecondaryIndexes ?? [])
      .filter(({ IndexName }) => !wanted.some((index) => index.IndexName === IndexName))
      .map(({ IndexName }) =>
        updateStep(
          comparison,
          `delete the index ${IndexName}`,
          { GlobalSecondaryIndexUpdates: [{ Delete: { IndexName } }] },
          `the index ${IndexName}, which an older release or another program may still read`,
        ),
      );
  },
};

export const addedIndexes: Setting = {
  name: 'indexes',
  steps(comparison) {
    const { table, live } = comparison;
    const { ReadCapacityUnits = 0, WriteCapacityUnits = 0 } = live.ProvisionedThroughput ?? {};
    return missingIndexes(table, live).map(({ ProvisionedThroughput, OnDemandThroughput, ...index }) => {
      // The live table's billing decides whether an index needs capacity of its own.
      const capacity = isProvisioned(live)
        ? { ProvisionedThroughput: ProvisionedThroughput ?? { ReadCapacityUnits, WriteCapacityUnits } }
        : OnDemandThroughput && { OnDemandThroughput };
      return updateStep(comparison, `add the index ${index.IndexName}`, {
        AttributeDefinitions: table.plan.definition.AttributeDefinitions.filter(({ AttributeName }) =>
          index.KeySchema.some((key) => key.AttributeName === AttributeName),
        ),
        GlobalSecondaryIndexUpdates: [{ Create: { ...index, ...capacity } }],
      });
    });
  },
};
