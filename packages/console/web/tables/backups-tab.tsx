import type { TableDescription } from '@keyweave/core/engine/table-operations';
import { Plus } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { send } from '../lib/api.ts';
import { FormDialog, Opener } from '../ui/dialog.tsx';
import { Input } from '../ui/inputs.tsx';
import { Card } from '../ui/layout.tsx';
import { BackupList } from './backup-list.tsx';
import { RecoveryCard } from './recovery-card.tsx';

function NewBackup({ TableName, onClose }: { TableName: string; onClose(): void }): VNode {
  const [BackupName, setName] = useState(`${TableName}-${new Date().toISOString().slice(0, 10)}`);
  const action = (): Promise<unknown> => send('CreateBackup', { TableName, BackupName });
  return (
    <FormDialog title={`Back up ${TableName}`} submit="Create backup" done="Backup started" {...{ action, onClose }}>
      <Input required label="Backup name" value={BackupName} onChange={setName} />
    </FormDialog>
  );
}

export function BackupsTab({ table: { TableName } }: { table: TableDescription }): VNode {
  const add = (
    <Opener label="Back up now" icon={Plus} look="primary">
      {(close) => <NewBackup TableName={TableName} onClose={close} />}
    </Opener>
  );
  return (
    <>
      <Card
        title="On-demand backups"
        about="Each is kept until you delete it, even if the table is gone."
        actions={add}
      >
        <BackupList TableName={TableName} />
      </Card>
      <RecoveryCard TableName={TableName} />
    </>
  );
}
