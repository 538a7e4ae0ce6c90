import type { TableDescription } from '@keyweave/core/engine/table-operations';
import { Plus } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { Link } from 'wouter-preact';
import { CapacityTab } from '../capacity/capacity-tab.tsx';
import { EditItem } from '../items/edit-item.tsx';
import { ExportCard } from '../items/export-card.tsx';
import { ImportCard } from '../items/import-card.tsx';
import { ItemsTab } from '../items/items-tab.tsx';
import { NewItem } from '../items/new-item.tsx';
import { isOnDemand } from '../lib/keys.ts';
import { tablePath } from '../lib/paths.ts';
import { useTable } from '../lib/queries.ts';
import { Loaded, Status } from '../ui/feedback.tsx';
import { Page } from '../ui/layout.tsx';
import { BackupsTab } from './backups-tab.tsx';
import { BillingTab } from './billing-tab.tsx';
import { IndexesTab } from './indexes-tab.tsx';
import { KeySummary } from './key-fields.tsx';
import { SettingsTab } from './settings-tab.tsx';
import { StreamTab } from './stream-tab.tsx';

type View = (props: { table: TableDescription }) => VNode;

function TransferTab({ table }: { table: TableDescription }): VNode {
  return (
    <div class="columns">
      <ImportCard table={table.TableName} />
      <ExportCard table={table.TableName} />
    </div>
  );
}

const TABS = new Map<string, [label: string, view: View]>([
  ['items', ['Items', ItemsTab]],
  ['indexes', ['Indexes', IndexesTab]],
  ['capacity', ['Capacity', CapacityTab]],
  ['billing', ['Billing and scaling', BillingTab]],
  ['stream', ['Stream', StreamTab]],
  ['backups', ['Backups', BackupsTab]],
  ['transfer', ['Import and export', TransferTab]],
  ['settings', ['Settings', SettingsTab]],
]);

export type TableAddress = { name: string; tab?: string; action?: string };

export function TablePage({ name, tab = 'items', action }: TableAddress): VNode {
  const query = useTable(name);
  const table = query.data;
  useEffect(() => void query.refetch({ cancelRefetch: false }), [tab]);
  const View = action === 'new' ? NewItem : action === 'edit' ? EditItem : (TABS.get(tab)?.[1] ?? ItemsTab);
  const about = table && (
    <>
      <Status value={table.TableStatus} /> <KeySummary table={table} /> ·{' '}
      {isOnDemand(table) ? 'On demand' : 'Provisioned'}
    </>
  );
  const actions = table && (
    <Link class={tab === 'items' && !action ? 'button primary' : 'button'} href={tablePath(name, 'items/new')}>
      <Plus /> New item
    </Link>
  );
  return (
    <Page title={name} about={about} actions={actions}>
      <nav class="tabs" aria-label="Table">
        {[...TABS].map(([id, [label]]) => (
          <Link key={id} href={tablePath(name, id)} aria-current={id === tab ? 'page' : undefined}>
            {label}
          </Link>
        ))}
      </nav>
      <Loaded query={query}>{(live) => <View table={live} />}</Loaded>
    </Page>
  );
}
