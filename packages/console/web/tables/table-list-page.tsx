import { Database, Plus } from 'lucide-preact';
import type { VNode } from 'preact';
import { Link } from 'wouter-preact';
import { byteSize, figure } from '../lib/format.ts';
import { indexesOf, isOnDemand } from '../lib/keys.ts';
import { tablePath } from '../lib/paths.ts';
import { useTable, useTableNames } from '../lib/queries.ts';
import { Empty, Loaded, Status } from '../ui/feedback.tsx';
import { Page, Scroller } from '../ui/layout.tsx';
import { KeySummary } from './key-fields.tsx';

function TableRow({ name }: { name: string }): VNode {
  const { data: table, error } = useTable(name);
  return (
    <tr>
      <td>
        <Link href={tablePath(name)}>{name}</Link>
      </td>
      {table ? (
        <>
          <td>
            <Status value={table.TableStatus} />
          </td>
          <td>
            <KeySummary table={table} />
          </td>
          <td>{isOnDemand(table) ? 'On demand' : 'Provisioned'}</td>
          <td class="end">{indexesOf(table).length}</td>
          <td class="end">{figure(table.ItemCount ?? 0)}</td>
          <td class="end">{byteSize(table.TableSizeBytes ?? 0)}</td>
        </>
      ) : (
        <td colSpan={6}>{error?.message}</td>
      )}
    </tr>
  );
}

function TableList({ names }: { names: string[] }): VNode {
  return (
    <Scroller label="Tables">
      <table>
        <thead>
          <tr>
            <th>Name</th>
            <th>Status</th>
            <th>Key</th>
            <th>Billing</th>
            <th class="end">Indexes</th>
            <th class="end">Items</th>
            <th class="end">Size</th>
          </tr>
        </thead>
        <tbody>
          {names.map((name) => (
            <TableRow key={name} name={name} />
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}

export function TableListPage(): VNode {
  const create = (
    <Link class="button primary" href="/new-table">
      <Plus /> Create table
    </Link>
  );
  const none = (
    <Empty icon={Database} title="No tables yet">
      <p>A table needs only a name and a partition key.</p>
    </Empty>
  );
  return (
    <Page title="Tables" about="Counts and sizes are taken now and then, and can lag behind." actions={create}>
      <Loaded query={useTableNames()}>{(names) => (names.length > 0 ? <TableList names={names} /> : none)}</Loaded>
    </Page>
  );
}
