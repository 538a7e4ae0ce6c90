import type { BackupSummary } from '@keyweave/core/engine/backup-operations';
import { allPages } from '@keyweave/core/engine/listings';
import { useQuery } from '@tanstack/preact-query';
import { Archive } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { useLocation } from 'wouter-preact';
import { send } from '../lib/api.ts';
import { byteSize, moment } from '../lib/format.ts';
import { tablePath } from '../lib/paths.ts';
import { Confirm, FormDialog, Opener } from '../ui/dialog.tsx';
import { Empty, Loaded, Status } from '../ui/feedback.tsx';
import { Input } from '../ui/inputs.tsx';
import { Grid, Page } from '../ui/layout.tsx';

const COLUMNS = ['Name', 'Table', 'Status', 'Taken', '#Size', 'Actions'];

interface RestoreProps {
  title: string;
  source: string;
  restore(TargetTableName: string): Promise<unknown>;
  onClose(): void;
  children?: ComponentChildren;
}

export function RestoreDialog({ title, source, restore, onClose, children }: RestoreProps): VNode {
  const [name, setName] = useState(`${source}-restored`);
  const [, navigate] = useLocation();
  return (
    <FormDialog
      title={title}
      submit="Restore table"
      action={() => restore(name)}
      done="Restore started"
      onDone={() => navigate(tablePath(name, 'settings'))}
      onClose={onClose}
    >
      {children}
      <Input
        required
        label="New table’s name"
        hint={`${source} itself is not changed.`}
        value={name}
        onChange={setName}
      />
    </FormDialog>
  );
}

function BackupActions({ BackupArn, BackupName, TableName }: BackupSummary): VNode {
  const restore = (TargetTableName: string): Promise<unknown> =>
    send('RestoreTableFromBackup', { BackupArn, TargetTableName });
  return (
    <div class="actions">
      <Opener label="Restore" look="small">
        {(close) => (
          <RestoreDialog title={`Restore ${BackupName}`} source={TableName} restore={restore} onClose={close} />
        )}
      </Opener>
      <Confirm
        small
        label="Delete"
        title={`Delete ${BackupName}?`}
        submit="Delete backup"
        action={() => send('DeleteBackup', { BackupArn })}
        done="Backup deleted"
      >
        This backup of {TableName} cannot be brought back.
      </Confirm>
    </div>
  );
}

function cellsOf(backup: BackupSummary): ComponentChildren[] {
  return [
    <strong key="name">{backup.BackupName}</strong>,
    backup.TableName,
    <Status key="status" value={backup.BackupStatus} />,
    moment(backup.BackupCreationDateTime),
    backup.BackupSizeBytes !== undefined && byteSize(backup.BackupSizeBytes),
    <BackupActions key={backup.BackupArn} {...backup} />,
  ];
}

export function BackupList({ TableName }: { TableName?: string }): VNode {
  const backups = useQuery<BackupSummary[]>({
    queryKey: ['backups', TableName],
    queryFn: () =>
      allPages(async (ExclusiveStartBackupArn) => {
        const page = await send('ListBackups', { TableName, BackupType: 'ALL', ExclusiveStartBackupArn });
        return [page.BackupSummaries, page.LastEvaluatedBackupArn];
      }),
    refetchInterval: ({ state }) => (state.data?.some(({ BackupStatus }) => BackupStatus === 'CREATING') ? 700 : false),
  });
  return (
    <Loaded query={backups}>
      {(all) => {
        const rows = all.toSorted((a, b) => b.BackupCreationDateTime - a.BackupCreationDateTime).map(cellsOf);
        return rows.length > 0 ? (
          <Grid label="Backups" columns={COLUMNS} rows={rows} />
        ) : (
          <Empty icon={Archive} title="No backups" />
        );
      }}
    </Loaded>
  );
}

export function BackupsPage(): VNode {
  return (
    <Page title="Backups" about="Of every table, deleted ones too. Take one from a table’s own Backups tab.">
      <BackupList />
    </Page>
  );
}
