import type { StreamViewType } from '@keyweave/core/engine/stream-operations';
import type { TableDescription } from '@keyweave/core/engine/table-operations';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { send } from '../lib/api.ts';
import { Confirm } from '../ui/dialog.tsx';
import { Form } from '../ui/form.tsx';
import { Select } from '../ui/inputs.tsx';
import { Card } from '../ui/layout.tsx';
import { LiveTail } from './live-tail.tsx';

const VIEWS = {
  NEW_AND_OLD_IMAGES: 'The item before and after',
  NEW_IMAGE: 'The item after',
  OLD_IMAGE: 'The item before',
  KEYS_ONLY: 'The key only',
};

export function StreamTab({ table }: { table: TableDescription }): VNode {
  const { TableName, StreamSpecification: stream, LatestStreamArn } = table;
  const [StreamViewType, setView] = useState<StreamViewType>('NEW_AND_OLD_IMAGES');
  if (!stream?.StreamEnabled || !LatestStreamArn) {
    const turnOn = (): Promise<unknown> =>
      send('UpdateTable', { TableName, StreamSpecification: { StreamEnabled: true, StreamViewType } });
    return (
      <Card
        title="The stream is off"
        about="A stream records each change of an item, for triggers and for a live tail."
      >
        <Form submit="Turn on stream" action={turnOn} done="Stream turned on">
          <div class="row">
            <Select label="Each record holds" options={VIEWS} value={StreamViewType} onChange={setView} />
          </div>
        </Form>
      </Card>
    );
  }
  const turnOff = (
    <Confirm
      label="Turn off"
      title="Turn off the stream?"
      submit="Turn off stream"
      action={() => send('UpdateTable', { TableName, StreamSpecification: { StreamEnabled: false } })}
    >
      Its consumers will miss every change from now on. A stream that is turned on later is a new one.
    </Confirm>
  );
  const about = (
    <>
      {VIEWS[stream.StreamViewType ?? 'KEYS_ONLY']} · <code>{LatestStreamArn}</code>
    </>
  );
  return (
    <>
      <Card title="The stream is on" about={about} actions={turnOff} />
      <LiveTail StreamArn={LatestStreamArn} />
    </>
  );
}
