import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { send } from '../lib/api.ts';
import { useOperation } from '../lib/queries.ts';
import { FormDialog, Opener } from '../ui/dialog.tsx';
import { Loaded, Status } from '../ui/feedback.tsx';
import { Form } from '../ui/form.tsx';
import { Input } from '../ui/inputs.tsx';
import { Card } from '../ui/layout.tsx';

function setExpiry(TableName: string, AttributeName: string, Enabled: boolean): Promise<unknown> {
  return send('UpdateTimeToLive', { TableName, TimeToLiveSpecification: { AttributeName, Enabled } });
}

function TurnOn({ TableName, onClose }: { TableName: string; onClose(): void }): VNode {
  const [attribute, setAttribute] = useState('');
  const action = (): Promise<unknown> => setExpiry(TableName, attribute, true);
  return (
    <FormDialog danger title="Turn on time to live?" submit="Start deleting expired items" {...{ action, onClose }}>
      <p>Items whose time has already passed will be deleted too.</p>
      <Input
        required
        label="Attribute"
        hint="A number of seconds since 1970"
        value={attribute}
        onChange={setAttribute}
      />
    </FormDialog>
  );
}

export function TimeToLiveCard({ TableName }: { TableName: string }): VNode {
  const query = useOperation('DescribeTimeToLive', { TableName });
  const { TimeToLiveStatus: status, AttributeName = '' } = query.data?.TimeToLiveDescription ?? {};
  const isOn = status === 'ENABLED' || status === 'ENABLING';
  const about = isOn ? (
    <>
      Items are deleted once the time in <code>{AttributeName}</code> has passed.
    </>
  ) : (
    'Deletes each item once the time in one of its attributes has passed.'
  );
  return (
    <Card title="Time to live" about={about} actions={isOn && <Status value={status} />}>
      <Loaded query={query}>
        {() =>
          isOn ? (
            <Form quiet submit="Turn off time to live" action={() => setExpiry(TableName, AttributeName, false)} />
          ) : (
            <Opener label="Turn on time to live">{(close) => <TurnOn TableName={TableName} onClose={close} />}</Opener>
          )
        }
      </Loaded>
    </Card>
  );
}
