import type { ScalingActivity, ScalingDescription } from '@keyweave/core/engine/capacity-operations';
import type { TableDescription } from '@keyweave/core/engine/table-operations';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { send } from '../lib/api.ts';
import { moment } from '../lib/format.ts';
import { capacityTargets, isOnDemand } from '../lib/keys.ts';
import { useOperation, useOverview } from '../lib/queries.ts';
import { Loaded, Note } from '../ui/feedback.tsx';
import { Form } from '../ui/form.tsx';
import { Select } from '../ui/inputs.tsx';
import { Card, Grid } from '../ui/layout.tsx';
import { policies, ScalingFields, scalingOf } from './capacity-fields.tsx';

const MOST_ACTIVITIES = 50;

function PolicyForm(props: { TableName: string; index: string; stored: ScalingDescription | undefined }): VNode {
  const [draft, setDraft] = useState(scalingOf(props.stored));
  const target = { TableName: props.TableName, IndexName: props.index || undefined };
  const save = (): Promise<unknown> => send('UpdateAutoScaling', { ...target, ...policies(draft) });
  return (
    <Form submit="Save auto scaling" action={save} done="Auto scaling saved">
      <ScalingFields value={draft} onChange={setDraft} />
    </Form>
  );
}

function ActivityLog({ activities }: { activities: ScalingActivity[] }): VNode {
  const rows = activities
    .slice(0, MOST_ACTIVITIES)
    .map(({ Time, IndexName, Dimension, From, To, Cause }) => [
      moment(Time),
      `${Dimension}s${IndexName ? ` of ${IndexName}` : ''}: ${From} → ${To}`,
      Cause,
    ]);
  return (
    <Card wide title="Scaling activity" about={rows.length === 0 && 'Auto scaling has changed nothing yet.'}>
      {rows.length > 0 && <Grid label="Scaling activity" columns={['When', 'Change', 'Cause']} rows={rows} />}
    </Card>
  );
}

export function ScalingCards({ table }: { table: TableDescription }): VNode {
  const { TableName } = table;
  const { ownEngine } = useOverview();
  const [index, setIndex] = useState('');
  const scaling = useOperation('DescribeAutoScaling', { TableName }, { enabled: ownEngine, refetchInterval: 15_000 });
  const targets = capacityTargets(table);
  if (!ownEngine) {
    return (
      <Card title="Auto scaling">
        <Note>On AWS this belongs to Application Auto Scaling, which the console does not reach.</Note>
      </Card>
    );
  }
  const choice = targets.length > 1 && (
    <Select bare label="Scale" options={targets} value={index} onChange={setIndex} />
  );
  return (
    <Loaded query={scaling}>
      {({ Policies, Activities }) => {
        const stored = Policies.find(({ IndexName = '' }) => IndexName === index);
        return (
          <>
            <Card
              title="Auto scaling"
              about="Keeps use near a target share of the capacity."
              actions={!isOnDemand(table) && choice}
            >
              {isOnDemand(table) ? (
                <Note>An on-demand table needs no scaling. Switch to provisioned to set a policy.</Note>
              ) : (
                <PolicyForm key={index} TableName={TableName} index={index} stored={stored} />
              )}
            </Card>
            <ActivityLog activities={Activities} />
          </>
        );
      }}
    </Loaded>
  );
}
