import { type Setting, updateStep } from './setting.ts';

export const replicas: Setting = {
  name: 'replicas',
  steps(comparison) {
    const wanted = comparison.options.replicas;
    if (wanted === undefined) return [];
    // One model serves every region, so it may list the one that it is pushed to.
    const home = comparison.live.TableArn?.split(':')[3];
    const current = (comparison.live.Replicas ?? []).map(({ RegionName }) => RegionName);
    const lacking = (regions: readonly string[], others: readonly string[]): string[] =>
      regions.filter((region) => region !== home && !others.includes(region));
    return [
      ...lacking(wanted, current).map((RegionName) =>
        updateStep(comparison, `add a replica in ${RegionName}`, { ReplicaUpdates: [{ Create: { RegionName } }] }),
      ),
      ...lacking(current, wanted).map((RegionName) =>
        updateStep(
          comparison,
          `delete the replica in ${RegionName}`,
          { ReplicaUpdates: [{ Delete: { RegionName } }] },
          `the table's copy in ${RegionName}`,
        ),
      ),
    ];
  },
};
