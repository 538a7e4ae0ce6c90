import { ifSupported } from '../../transfer/backup/manifest.ts';
import { type Comparison, type Setting, type Step, updateStep } from './setting.ts';

/** The PostgreSQL engine's ARNs name no Region, so that they do not depend on the process that is asked. */
async function homeRegion({ session, live }: Comparison): Promise<string | undefined> {
  const region = live.TableArn?.split(':')[3];
  if (region !== 'local') return region;
  return (await ifSupported(session.send('DescribeReplication', { TableName: live.TableName })))?.RegionName;
}

async function replicaSteps(comparison: Comparison): Promise<Step[]> {
  const wanted = comparison.options.replicas;
  if (wanted === undefined) return [];
  // One model serves every region, so it may list the one that it is pushed to.
  const home = await homeRegion(comparison);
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
}

/** A global table cannot do without its stream, so its last replicas go before that may change. */
export const lastReplicas: Setting = {
  name: 'replicas',
  steps: (comparison) => (comparison.options.replicas?.length ? [] : replicaSteps(comparison)),
};

export const replicas: Setting = {
  name: 'replicas',
  steps: (comparison) => (comparison.options.replicas?.length ? replicaSteps(comparison) : []),
};
