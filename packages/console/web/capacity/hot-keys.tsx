import type { CapacityTarget } from '@keyweave/core/engine/capacity-operations';
import { keepPreviousData, useQuery } from '@tanstack/preact-query';
import { Flame } from 'lucide-preact';
import type { VNode } from 'preact';
import { send } from '../lib/api.ts';
import { figure } from '../lib/format.ts';
import { useOperation } from '../lib/queries.ts';
import { Empty, Loaded } from '../ui/feedback.tsx';
import { Form } from '../ui/form.tsx';
import { Card, Grid } from '../ui/layout.tsx';
import { preview } from '../ui/value.tsx';
import { throttlesOf } from './heat-map.tsx';

const COLUMNS = ['Partition key', '#Read units', '#Write units', '#Throttles'];

interface Props {
  target: CapacityTarget;
  seconds: number;
}

function Ranking({ target, seconds }: Props): VNode {
  const query = useQuery({
    queryKey: ['hot keys', target, seconds],
    queryFn: () => send('DescribeHotKeys', { ...target, From: Date.now() / 1000 - seconds }),
    placeholderData: keepPreviousData,
    refetchInterval: 5000,
  });
  return (
    <Loaded query={query}>
      {({ HotKeys }) => {
        const rows = HotKeys.map((key) => [
          <code key="key">{Object.values(key.Key).map(preview).join(', ')}</code>,
          ...[key.ReadUnits, key.WriteUnits, throttlesOf(key)].map((amount) => figure(amount)),
        ]);
        return rows.length > 0 ? (
          <Grid label="Hottest keys" columns={COLUMNS} rows={rows} />
        ) : (
          <Empty icon={Flame} title="No key has been used yet" />
        );
      }}
    </Loaded>
  );
}

export function HotKeys(props: Props): VNode {
  const insights = useOperation('DescribeContributorInsights', props.target);
  const isOn = insights.data?.ContributorInsightsStatus === 'ENABLED';
  const toggle = (): Promise<unknown> =>
    send('UpdateContributorInsights', { ...props.target, ContributorInsightsAction: isOn ? 'DISABLE' : 'ENABLE' });
  return (
    <Card
      title="Hottest keys"
      about="Counted while Contributor Insights is on."
      actions={<Form quiet submit={isOn ? 'Stop tracking' : 'Track keys'} action={toggle} />}
    >
      <Loaded query={insights}>
        {() => (isOn ? <Ranking {...props} /> : <Empty icon={Flame} title="Keys are not being tracked" />)}
      </Loaded>
    </Card>
  );
}
