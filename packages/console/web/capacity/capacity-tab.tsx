import type { TableDescription } from '@keyweave/core/engine/table-operations';
import { keepPreviousData, useQuery } from '@tanstack/preact-query';
import type { VNode } from 'preact';
import { send } from '../lib/api.ts';
import { capacityTargets } from '../lib/keys.ts';
import { useSearchValue } from '../lib/paths.ts';
import { useOverview } from '../lib/queries.ts';
import { Loaded, Note } from '../ui/feedback.tsx';
import { Segments, Select } from '../ui/inputs.tsx';
import { HeatMap } from './heat-map.tsx';
import { HotKeys } from './hot-keys.tsx';
import { TableCost } from './table-cost.tsx';
import { UsageCharts } from './usage-charts.tsx';

const PERIODS = { 15: '15 minutes', 60: '1 hour', 360: '6 hours', 1440: '1 day' };

function Observed({ table }: { table: TableDescription }): VNode {
  const { TableName } = table;
  const [index = '', setIndex] = useSearchValue<string>('index');
  const [minutes = 60, setMinutes] = useSearchValue<number>('minutes');
  const seconds = minutes * 60;
  const history = useQuery({
    queryKey: ['usage', TableName, seconds],
    async queryFn() {
      const to = Date.now() / 1000;
      const [{ Usage }, { Activities }, { Table }] = await Promise.all([
        send('DescribeUsage', { TableName, From: to - seconds }),
        send('DescribeAutoScaling', { TableName }),
        send('DescribeTable', { TableName }),
      ]);
      return { usage: Usage, activities: Activities, live: Table, span: { from: to - seconds, to } };
    },
    placeholderData: keepPreviousData,
    refetchInterval: 5000,
  });
  const target = { TableName, IndexName: index || undefined };
  const isOwn = ({ IndexName = '' }: { IndexName?: string | undefined }): boolean => IndexName === index;
  return (
    <>
      <div class="row">
        <Segments
          label="Period"
          options={PERIODS}
          value={String(minutes)}
          onChange={(text) => setMinutes(Number(text))}
        />
        <Select bare label="Of" options={capacityTargets(table)} value={index} onChange={setIndex} />
      </div>
      <Loaded query={history}>
        {({ usage, activities, live, span }) => (
          <>
            <UsageCharts
              table={live}
              index={index}
              span={span}
              usage={usage.filter(isOwn)}
              activities={activities.filter(isOwn)}
            />
            <small>
              A limit is drawn from today’s setting and the auto scaling log. A change by hand has no history, so it
              shows as if it had always been so.
            </small>
            <div class="columns even">
              <HeatMap target={target} seconds={seconds} />
              <HotKeys target={target} seconds={seconds} />
            </div>
            <TableCost table={live} observed={{ usage, span }} />
          </>
        )}
      </Loaded>
    </>
  );
}

export function CapacityTab({ table }: { table: TableDescription }): VNode {
  if (useOverview().ownEngine) return <Observed table={table} />;
  return (
    <>
      <Note>
        This engine does not report consumed capacity, throttles or hot keys: on AWS they are in CloudWatch. DynamoDB
        does not reveal its partitions at all.
      </Note>
      <TableCost table={table} />
    </>
  );
}
