import type { TableSettings } from '@keyweave/core/engine/table-operations';
import type { VNode } from 'preact';
import { useOverview } from '../lib/queries.ts';
import { type Binding, membersOf } from '../lib/use-values.ts';
import { Checkbox, Input } from '../ui/inputs.tsx';

export interface EncryptionDraft {
  on: boolean;
  key: string;
}

export function encryption({ on, key }: EncryptionDraft): TableSettings['SSESpecification'] {
  return on ? { Enabled: true, SSEType: 'KMS', ...(key && { KMSMasterKeyId: key }) } : { Enabled: false };
}

export function EncryptionFields(props: Binding<EncryptionDraft>): VNode {
  const { ownEngine } = useOverview();
  const bind = membersOf(props);
  return (
    <>
      <Checkbox
        label={ownEngine ? 'Encrypt at rest' : 'Encrypt with a KMS key'}
        hint={ownEngine ? 'The engine needs a master key.' : 'Otherwise AWS uses a key of its own.'}
        {...bind('on')}
      />
      {props.value.on && <Input label="Key name" placeholder="The default key" {...bind('key')} />}
    </>
  );
}
