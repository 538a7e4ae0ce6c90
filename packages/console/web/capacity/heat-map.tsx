import type { CapacityTarget, PartitionDescription, Traffic } from '@keyweave/core/engine/capacity-operations';
import { keepPreviousData, useQuery } from '@tanstack/preact-query';
import type { VNode } from 'preact';
import { send } from '../lib/api.ts';
import { byteSize, figure } from '../lib/format.ts';
import { Loaded } from '../ui/feedback.tsx';
import { Card, Scroller } from '../ui/layout.tsx';

export function throttlesOf({ ThrottledReads, ThrottledWrites }: Traffic): number {
  return ThrottledReads + ThrottledWrites;
}

const MEASURES: [label: string, of: (partition: PartitionDescription) => number, show: (amount: number) => string][] = [
  ['Read', ({ ReadUnits }) => ReadUnits, figure],
  ['Written', ({ WriteUnits }) => WriteUnits, figure],
  ['Throttles', throttlesOf, figure],
  ['Items', ({ ItemCount }) => ItemCount, figure],
  ['Size', ({ SizeBytes }) => SizeBytes, byteSize],
];

function Cells({ partitions }: { partitions: PartitionDescription[] }): VNode {
  const most = MEASURES.map(([, of]) => Math.max(1, ...partitions.map(of)));
  return (
    <Scroller label="Partitions">
      <table class="heat">
        <thead>
          <tr>
            <th>Hash range</th>
            {MEASURES.map(([label]) => (
              <th key={label}>{label}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {partitions.map((partition) => (
            <tr key={partition.From}>
              <th scope="row">
                {figure(partition.From * 100, 1)}–{figure(partition.To * 100, 1)}%
              </th>
              {MEASURES.map(([label, of, show], column) => (
                <td key={label} style={{ '--heat': of(partition) / (most[column] as number) }}>
                  {show(of(partition))}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}

export function HeatMap({ target, seconds }: { target: CapacityTarget; seconds: number }): VNode {
  // This adds up every item's size, so it is not refreshed on a timer.
  const query = useQuery({
    queryKey: ['partitions', target, seconds],
    queryFn: () => send('DescribePartitions', { ...target, From: Date.now() / 1000 - seconds }),
    placeholderData: keepPreviousData,
  });
  const refresh = (
    <button type="button" class="small" aria-busy={query.isFetching} onClick={() => query.refetch()}>
      Refresh
    </button>
  );
  return (
    <Card title="Partitions" about="Units used, shaded by column." actions={refresh}>
      <Loaded query={query}>{({ Partitions }) => <Cells partitions={Partitions} />}</Loaded>
    </Card>
  );
}
