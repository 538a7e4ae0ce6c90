import { type Demand, monthlyCosts, storedBytes } from '@keyweave/core/capacity/cost';
import type { UsageRecord } from '@keyweave/core/engine/capacity-operations';
import type { TableDescription } from '@keyweave/core/engine/table-operations';
import type { VNode } from 'preact';
import { money } from '../lib/format.ts';
import { capacityTargets, isOnDemand, targetIn } from '../lib/keys.ts';
import { useOperation } from '../lib/queries.ts';
import { Card, Facts } from '../ui/layout.tsx';
import { CostGrid } from './cost-grid.tsx';
import { type Span, totalOf } from './timeline.ts';

interface Props {
  table: TableDescription;
  /** Absent where the engine reports no usage. */
  observed?: { usage: UsageRecord[]; span: Span };
}

/** One demand for the table and one for each global index, as each has a capacity of its own. */
function demandsOf({ table, observed }: Props, recovery: boolean): Demand[] {
  const regions = 1 + (table.Replicas?.length ?? 0);
  const seconds = observed
    ? Math.max(60, observed.span.to - Math.max(observed.span.from, table.CreationDateTime ?? 0))
    : 1;
  const billedBytes = (bytes = 0, items = 0): number => bytes + items * storedBytes(0, regions);
  return capacityTargets(table).map(([index]) => {
    const usage = observed?.usage.filter(({ IndexName = '' }) => IndexName === index) ?? [];
    const units = targetIn(table, index).ProvisionedThroughput;
    const held = index
      ? table.GlobalSecondaryIndexes?.filter(({ IndexName }) => IndexName === index)
      : table.LocalSecondaryIndexes;
    const own = index ? 0 : billedBytes(table.TableSizeBytes, table.ItemCount);
    return {
      rates: [{ read: totalOf(usage, 'ReadUnits') / seconds, write: totalOf(usage, 'WriteUnits') / seconds }],
      bytes: (held ?? []).reduce((sum, each) => sum + billedBytes(each.IndexSizeBytes, each.ItemCount), own),
      regions,
      recovery: recovery && !index,
      declared: {
        billing: isOnDemand(table) ? 'on-demand' : 'provisioned',
        tableClass:
          table.TableClassSummary?.TableClass === 'STANDARD_INFREQUENT_ACCESS' ? 'infrequentAccess' : 'standard',
        capacity: { read: units?.ReadCapacityUnits, write: units?.WriteCapacityUnits },
      },
    };
  });
}

export function TableCost(props: Props): VNode {
  const backups = useOperation('DescribeContinuousBackups', { TableName: props.table.TableName }).data;
  const recovery = backups?.ContinuousBackupsDescription.PointInTimeRecoveryDescription?.PointInTimeRecoveryStatus;
  const costs = monthlyCosts(demandsOf(props, recovery === 'ENABLED'));
  if (props.observed) {
    const about = 'What the table and its indexes would cost on AWS if this period’s mean traffic went on.';
    return (
      <Card title="Monthly cost" about={`${about} On-demand backups are left out.`}>
        <CostGrid costs={costs} withDeclared />
      </Card>
    );
  }
  const { reads, writes, storage } = costs.declared;
  const requests = (amount: number): string => (isOnDemand(props.table) ? 'Not known' : money(amount, costs.currency));
  return (
    <Card title="Monthly cost" about={`What the table’s settings and size cost, at the prices for ${costs.prices}.`}>
      <Facts
        large
        facts={{ Reads: requests(reads), Writes: requests(writes), Storage: money(storage, costs.currency) }}
      />
    </Card>
  );
}
