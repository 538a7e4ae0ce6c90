import type { ReplicaUpdate } from '@keyweave/core/engine/replica-operations';
import type { TableDescription } from '@keyweave/core/engine/table-operations';
import { Plus } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { send } from '../lib/api.ts';
import { figure } from '../lib/format.ts';
import { useOperation, useOverview } from '../lib/queries.ts';
import { Confirm, FormDialog, Opener } from '../ui/dialog.tsx';
import { Problem, Status } from '../ui/feedback.tsx';
import { Input } from '../ui/inputs.tsx';
import { Card, Grid } from '../ui/layout.tsx';

const COLUMNS = ['Region', 'Status', 'Last error', '#Writes waiting', '#Lag', 'Actions'];
const UNKNOWN = 'Not reported';

function change(TableName: string, update: ReplicaUpdate): Promise<unknown> {
  return send('UpdateTable', { TableName, ReplicaUpdates: [update] });
}

function NewReplica({ TableName, onClose }: { TableName: string; onClose(): void }): VNode {
  const [RegionName, setRegion] = useState('');
  const action = (): Promise<unknown> => change(TableName, { Create: { RegionName } });
  return (
    <FormDialog title="New replica" submit="Create replica" done="Replica added" {...{ action, onClose }}>
      <Input required label="Region" placeholder="eu-west-1" value={RegionName} onChange={setRegion} />
    </FormDialog>
  );
}

export function ReplicasCard({ table: { TableName, Replicas = [] } }: { table: TableDescription }): VNode {
  const enabled = useOverview().ownEngine && Replicas.length > 0;
  const metrics = useOperation('DescribeReplication', { TableName }, { enabled, refetchInterval: 5000 });
  const rows = Replicas.map(({ RegionName, ReplicaStatus }) => {
    const lag = metrics.data?.Replicas.find((each) => each.RegionName === RegionName);
    return [
      RegionName,
      <Status key="status" value={ReplicaStatus} />,
      lag ? (lag.LastError ?? 'None') : UNKNOWN,
      lag ? figure(lag.PendingReplicationCount) : UNKNOWN,
      lag ? `${figure(lag.ReplicationLatency, 0)} ms` : UNKNOWN,
      <Confirm
        key={RegionName}
        small
        label="Delete"
        title={`Delete the replica in ${RegionName}?`}
        submit="Delete replica"
        confirmWith={RegionName}
        action={() => change(TableName, { Delete: { RegionName } })}
      >
        That Region’s copy of {TableName} will be deleted.
      </Confirm>,
    ];
  });
  const add = (
    <Opener label="Add replica" icon={Plus}>
      {(close) => <NewReplica TableName={TableName} onClose={close} />}
    </Opener>
  );
  return (
    <Card title="Replicas" about="Copies in other Regions, each of which takes writes." actions={add}>
      <Problem error={metrics.error} />
      {rows.length > 0 && <Grid label="Replicas" columns={COLUMNS} rows={rows} />}
    </Card>
  );
}
