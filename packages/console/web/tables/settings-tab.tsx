import type { TableDescription, TableSettings } from '@keyweave/core/engine/table-operations';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { useLocation } from 'wouter-preact';
import { send } from '../lib/api.ts';
import { byteSize, figure, moment } from '../lib/format.ts';
import { Confirm } from '../ui/dialog.tsx';
import { Status } from '../ui/feedback.tsx';
import { Form } from '../ui/form.tsx';
import { Select } from '../ui/inputs.tsx';
import { Card, Facts } from '../ui/layout.tsx';
import { TABLE_CLASSES } from './capacity-fields.tsx';
import { EncryptionFields, encryption } from './encryption-fields.tsx';
import { ReplicasCard } from './replicas-card.tsx';
import { TimeToLiveCard } from './time-to-live-card.tsx';

interface Props {
  table: TableDescription;
}

function update({ TableName }: TableDescription, settings: TableSettings): Promise<unknown> {
  return send('UpdateTable', { TableName, ...settings });
}

function ClassCard({ table }: Props): VNode {
  const stored = table.TableClassSummary?.TableClass ?? 'STANDARD';
  const [TableClass, setClass] = useState(stored);
  return (
    <Card title="Table class" about="Infrequent access stores for less, and charges more for requests.">
      <Form
        quiet
        submit="Save class"
        disabled={TableClass === stored}
        action={() => update(table, { TableClass })}
        done="Class saved"
      >
        <Select bare label="Class" options={TABLE_CLASSES} value={TableClass} onChange={setClass} />
      </Form>
    </Card>
  );
}

function EncryptionCard({ table }: Props): VNode {
  const { Status: status, KMSMasterKeyArn: key } = table.SSEDescription ?? {};
  const isOn = status !== undefined && status !== 'DISABLED';
  const [draft, setDraft] = useState({ on: isOn, key: '' });
  const save = (): Promise<unknown> => update(table, { SSESpecification: encryption(draft) });
  return (
    <Card title="Encryption" about={key && <code>{key}</code>} actions={status && <Status value={status} />}>
      {isOn && !draft.on ? (
        <>
          <EncryptionFields value={draft} onChange={setDraft} />
          <Confirm
            label="Save encryption"
            title="Stop using this key?"
            submit="Turn off"
            action={save}
            done="Encryption saved"
          >
            The items of {table.TableName} will be stored without it.
          </Confirm>
        </>
      ) : (
        <Form
          quiet
          submit="Save encryption"
          disabled={draft.on === isOn && !draft.key}
          action={save}
          done="Encryption saved"
        >
          <EncryptionFields value={draft} onChange={setDraft} />
        </Form>
      )}
    </Card>
  );
}

function DeletionCard({ table }: Props): VNode {
  const { TableName, DeletionProtectionEnabled: isProtected } = table;
  const [, navigate] = useLocation();
  return (
    <Card
      title="Deletion"
      about={isProtected ? 'The table is protected from deletion.' : 'The table is not protected.'}
    >
      <div class="actions">
        <Form
          quiet
          submit={isProtected ? 'Remove protection' : 'Protect from deletion'}
          action={() => update(table, { DeletionProtectionEnabled: !isProtected })}
        />
        {!isProtected && (
          <Confirm
            label="Delete table"
            title={`Delete ${TableName}?`}
            submit="Delete for good"
            confirmWith={TableName}
            action={() => send('DeleteTable', { TableName })}
            done="Table deleted"
            onDone={() => navigate('/tables', { replace: true })}
          >
            Every item and index of this table will be deleted. Only a backup can bring them back.
          </Confirm>
        )}
      </div>
    </Card>
  );
}

export function SettingsTab({ table }: Props): VNode {
  const facts = {
    Created: moment(table.CreationDateTime ?? 0),
    'Items, when last counted': figure(table.ItemCount ?? 0),
    Size: byteSize(table.TableSizeBytes ?? 0),
    ARN: <code>{table.TableArn}</code>,
  };
  return (
    <>
      <Facts facts={facts} />
      <div class="columns even">
        <TimeToLiveCard TableName={table.TableName} />
        <ClassCard table={table} />
        <EncryptionCard table={table} />
        <DeletionCard table={table} />
      </div>
      <ReplicasCard table={table} />
    </>
  );
}
