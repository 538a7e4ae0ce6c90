import type { StreamRecord } from '@keyweave/core/engine/stream-operations';
import { useQuery } from '@tanstack/preact-query';
import { Pause, Play, Radio } from 'lucide-preact';
import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { inWords, moment } from '../lib/format.ts';
import { Difference } from '../ui/difference.tsx';
import { Empty, Loaded } from '../ui/feedback.tsx';
import { Card } from '../ui/layout.tsx';
import { preview } from '../ui/value.tsx';
import { StreamTail } from './stream-tail.ts';

const KEPT = 200;
const TONES = { INSERT: 'good', MODIFY: 'busy', REMOVE: 'bad' };

function Change({ record, isNewest }: { record: StreamRecord; isNewest: boolean }): VNode {
  const { Keys, OldImage, NewImage, ApproximateCreationDateTime, StreamViewType } = record.dynamodb;
  const [chosen, choose] = useState<boolean>();
  const isOpen = chosen ?? isNewest;
  const toggle = (event: Event): void => {
    event.preventDefault();
    choose(!isOpen);
  };
  return (
    <details class="change" open={isOpen}>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: a summary is a button, from the keyboard too */}
      <summary onClick={toggle}>
        <span class={`badge ${TONES[record.eventName]}`}>
          {record.userIdentity ? 'Expired' : inWords(record.eventName)}
        </span>
        <code>{Object.values(Keys).map(preview).join(' · ')}</code>
        <small>{moment(ApproximateCreationDateTime)}</small>
      </summary>
      {isOpen && (OldImage || NewImage) && <Difference before={OldImage} after={NewImage} />}
      {isOpen && StreamViewType !== 'NEW_AND_OLD_IMAGES' && (
        <small>This stream records the {inWords(StreamViewType).toLowerCase()}. The rest is not known.</small>
      )}
    </details>
  );
}

export function LiveTail({ StreamArn }: { StreamArn: string }): VNode {
  // A pause holds only what is shown. Reading goes on, in a hidden tab too, as an iterator that is left alone expires.
  const [held, hold] = useState<StreamRecord[]>();
  const readOn = useMemo(() => {
    const tail = new StreamTail(StreamArn);
    let newest: StreamRecord[] = [];
    return async (): Promise<StreamRecord[]> => {
      const read = await tail.read();
      newest = [...read.reverse(), ...newest].slice(0, KEPT);
      return newest;
    };
  }, [StreamArn]);
  const records = useQuery({
    queryKey: ['tail', StreamArn],
    queryFn: readOn,
    refetchInterval: 1000,
    refetchIntervalInBackground: true,
    structuralSharing: false,
  });
  const pause = (
    <button type="button" onClick={() => hold(held ? undefined : records.data)}>
      {held ? <Play /> : <Pause />} {held ? 'Resume' : 'Pause'}
    </button>
  );
  return (
    <Card
      title="Live tail"
      about={`The latest ${KEPT} changes since you opened this page, newest first.`}
      actions={pause}
    >
      <Loaded query={records}>
        {(all) => (
          <div>
            {(held ?? all).length === 0 && <Empty icon={Radio} title="Waiting for changes" />}
            {(held ?? all).map((record, position) => (
              <Change key={record.eventID} record={record} isNewest={position === 0} />
            ))}
          </div>
        )}
      </Loaded>
    </Card>
  );
}
