import type { ScalingActivity, UsageRecord } from '@keyweave/core/engine/capacity-operations';
import type { TableDescription } from '@keyweave/core/engine/table-operations';
import type { VNode } from 'preact';
import { counted, figure } from '../lib/format.ts';
import { isOnDemand, targetIn } from '../lib/keys.ts';
import { Chart } from './chart.tsx';
import type { Line } from './plot.ts';
import { capacityAt, minutesIn, perMinute, type Span, totalOf } from './timeline.ts';

interface Props {
  table: TableDescription;
  index: string;
  span: Span;
  /** Those of this table or index alone. */
  usage: UsageRecord[];
  activities: ScalingActivity[];
}

function limitLine({ table, index, span, activities }: Props, dimension: 'Read' | 'Write'): Line[] {
  const { ProvisionedThroughput, OnDemandThroughput } = targetIn(table, index);
  const onDemand = isOnDemand(table);
  const current = onDemand
    ? OnDemandThroughput?.[`Max${dimension}RequestUnits`]
    : ProvisionedThroughput?.[`${dimension}CapacityUnits`];
  if (!current || current < 0) return [];
  const changes = onDemand ? [] : activities.filter(({ Dimension }) => Dimension === dimension);
  const values = minutesIn(span).map((minute) => capacityAt(minute, current, changes));
  return [{ label: onDemand ? 'Maximum' : 'Provisioned', colour: 'muted', shape: 'limit', values }];
}

function UnitsChart({ dimension, ...props }: Props & { dimension: 'Read' | 'Write' }): VNode {
  const minutes = minutesIn(props.span);
  const values = perMinute(props.usage, minutes, `${dimension}Units`).map((units) => units / 60);
  const used = counted(totalOf(props.usage, `${dimension}Units`), 'unit');
  return (
    <Chart
      title={`${dimension} units a second`}
      summary={`${used} in all, and ${figure(Math.max(...values))} a second in the busiest minute`}
      minutes={minutes}
      lines={[{ label: 'Consumed', colour: 'accent', shape: 'area', values }, ...limitLine(props, dimension)]}
    />
  );
}

export function UsageCharts(props: Props): VNode {
  const { usage, span } = props;
  const minutes = minutesIn(span);
  const [reads, writes] = [totalOf(usage, 'ThrottledReads'), totalOf(usage, 'ThrottledWrites')];
  const requests = perMinute(usage, minutes, 'Requests');
  return (
    <div class="columns even">
      <UnitsChart dimension="Read" {...props} />
      <UnitsChart dimension="Write" {...props} />
      <Chart
        title="Throttles a minute"
        summary={`${counted(reads, 'read')} and ${counted(writes, 'write')} throttled`}
        minutes={minutes}
        lines={[
          { label: 'Reads', colour: 'warm', shape: 'bars', values: perMinute(usage, minutes, 'ThrottledReads') },
          { label: 'Writes', colour: 'bad', shape: 'bars', values: perMinute(usage, minutes, 'ThrottledWrites') },
        ]}
      />
      <Chart
        title="Requests a minute"
        summary={`${figure(totalOf(usage, 'Requests'))} in all, with one for each item of a batch`}
        minutes={minutes}
        lines={[{ label: 'Requests', colour: 'accent', shape: 'bars', values: requests }]}
      />
    </div>
  );
}
