import type { Bill, Costs } from '@keyweave/core/capacity/cost';
import type { VNode } from 'preact';
import { money } from '../lib/format.ts';
import { Grid } from '../ui/layout.tsx';

const COLUMNS = ['Way to pay', '#Reads', '#Writes', '#Storage', '#Backups', '#A month'];

export function CostGrid({ costs, withDeclared }: { costs: Costs; withDeclared?: boolean }): VNode {
  const { choices, declared, currency, prices } = costs;
  const cheapest = choices.toSorted((a, b) => a.total - b.total)[0];
  const amounts = ({ reads, writes, storage, backups, total }: Bill): (string | VNode)[] => [
    ...[reads, writes, storage, backups].map((amount) => money(amount, currency)),
    <strong key="total">{money(total, currency)}</strong>,
  ];
  const rows = choices.map((choice) => [
    <span key="way">
      {choice.billing === 'on-demand' ? 'On demand' : 'Provisioned to fit'}
      {choice.tableClass !== 'standard' && ', infrequent access'}{' '}
      {choice === cheapest && !(withDeclared && declared.total < choice.total) && (
        <span class="badge good">Cheapest</span>
      )}
    </span>,
    ...amounts(choice),
  ]);
  if (withDeclared) rows.unshift([<strong key="way">As it is set now</strong>, ...amounts(declared)]);
  return (
    <>
      <Grid label="Monthly cost" columns={COLUMNS} rows={rows} />
      <small>AWS’s prices for {prices}, without the free tier.</small>
    </>
  );
}
