import type { PointInTimeRecoverySpecification } from '@keyweave/core/engine/backup-operations';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { send } from '../lib/api.ts';
import { counted, moment } from '../lib/format.ts';
import { useOperation } from '../lib/queries.ts';
import { Confirm, Opener } from '../ui/dialog.tsx';
import { Loaded, Status } from '../ui/feedback.tsx';
import { Form } from '../ui/form.tsx';
import { Input } from '../ui/inputs.tsx';
import { Card, Facts } from '../ui/layout.tsx';
import { RestoreDialog } from './backup-list.tsx';

const LONGEST_PERIOD_DAYS = 35;

interface Props {
  TableName: string;
}

function setRecovery(TableName: string, specification: PointInTimeRecoverySpecification): Promise<unknown> {
  return send('UpdateContinuousBackups', { TableName, PointInTimeRecoverySpecification: specification });
}

function TurnOn({ TableName }: Props): VNode {
  const [days, setDays] = useState(String(LONGEST_PERIOD_DAYS));
  const turnOn = (): Promise<unknown> =>
    setRecovery(TableName, { PointInTimeRecoveryEnabled: true, RecoveryPeriodInDays: Number(days) });
  return (
    <Form quiet submit="Turn on recovery" action={turnOn} done="Recovery turned on">
      <div class="row">
        <Input
          required
          type="number"
          min={1}
          max={LONGEST_PERIOD_DAYS}
          label="Days to keep"
          value={days}
          onChange={setDays}
        />
      </div>
    </Form>
  );
}

function RestoreToTime({ TableName, onClose }: Props & { onClose(): void }): VNode {
  const [time, setTime] = useState('');
  const when = time ? { RestoreDateTime: new Date(time).getTime() / 1000 } : { UseLatestRestorableTime: true };
  const restore = (TargetTableName: string): Promise<unknown> =>
    send('RestoreTableToPointInTime', { SourceTableName: TableName, TargetTableName, ...when });
  const hint = `In ${Intl.DateTimeFormat().resolvedOptions().timeZone}. Leave it empty for the latest.`;
  return (
    <RestoreDialog title="Restore to a point in time" source={TableName} restore={restore} onClose={onClose}>
      <Input type="datetime-local" step={1} label="As it was at" hint={hint} value={time} onChange={setTime} />
    </RestoreDialog>
  );
}

export function RecoveryCard({ TableName }: Props): VNode {
  const query = useOperation('DescribeContinuousBackups', { TableName }, { refetchInterval: 10_000 });
  const recovery = query.data?.ContinuousBackupsDescription.PointInTimeRecoveryDescription;
  const isOn = recovery?.PointInTimeRecoveryStatus === 'ENABLED';
  const running = isOn && (
    <>
      <Facts
        facts={{
          Earliest: moment(recovery.EarliestRestorableDateTime ?? 0),
          Latest: moment(recovery.LatestRestorableDateTime ?? 0),
          'Kept for': counted(recovery.RecoveryPeriodInDays ?? LONGEST_PERIOD_DAYS, 'day'),
        }}
      />
      <div class="actions">
        <Opener label="Restore to a point in time">
          {(close) => <RestoreToTime TableName={TableName} onClose={close} />}
        </Opener>
        <Confirm
          label="Turn off"
          title="Turn off recovery?"
          submit="Turn off recovery"
          action={() => setRecovery(TableName, { PointInTimeRecoveryEnabled: false })}
        >
          The history of {TableName} so far will be deleted, and no earlier moment can then be restored.
        </Confirm>
      </div>
    </>
  );
  return (
    <Card
      title="Point-in-time recovery"
      about="Restores the table as it was at any second of the period."
      actions={isOn && <Status value="ENABLED" />}
    >
      <Loaded query={query}>{() => running || <TurnOn TableName={TableName} />}</Loaded>
    </Card>
  );
}
