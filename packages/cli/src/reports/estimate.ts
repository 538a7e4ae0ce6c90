import type { Sizing } from '@keyweave/core/capacity/calculator';
import type { Bill, Costs } from '@keyweave/core/capacity/cost';
import type { Estimate } from '@keyweave/core/estimate/estimate';
import { cellText, textTable } from './table.ts';

const ORIGINS = {
  samples: 'your samples',
  bytes: 'your figure',
  schema: 'made up from the schema',
  table: 'the live table',
};
const SIZING_HEADING = ['RCU', 'WCU', 'Provision RCU', 'Provision WCU', 'GB', 'Partitions'];
const MONEY = new Intl.NumberFormat('en-US', { minimumFractionDigits: 2, maximumFractionDigits: 2 });

export function money(value: number): string {
  return MONEY.format(value);
}

function sizingRow({ read, write, provision, bytes, partitions }: Sizing): number[] {
  return [read, write, provision.read, provision.write, bytes / 1024 ** 3, partitions];
}

function costsText({ choices, declared, currency, prices }: Costs, withDeclared: boolean): string {
  const row = (label: string, { reads, writes, storage, backups, total }: Bill): string[] => [
    label,
    ...[reads, writes, storage, backups, total].map(money),
  ];
  const rows = choices.map((choice) =>
    row(
      `${choice.billing === 'on-demand' ? 'On demand' : 'Provisioned'}, ${choice.tableClass === 'standard' ? 'standard' : 'infrequent access'}`,
      choice,
    ),
  );
  const table = textTable([
    [`${currency} a month`, 'Reads', 'Writes', 'Storage', 'Backups', 'Total'],
    ...rows,
    ...(withDeclared ? [row('As the model declares', declared)] : []),
  ]);
  return `${table}\n\nPrices: ${cellText(prices)}.`;
}

export function calculationText({ sizing, costs }: { sizing: Sizing; costs: Costs }): string {
  return `${textTable([SIZING_HEADING, sizingRow(sizing)])}\n\n${costsText(costs, false)}`;
}

export function estimateText({ entities, calls, capacity, costs, throttled }: Estimate): string {
  return [
    textTable([
      ['Entity', 'Items', 'Bytes', 'Size from'],
      ...entities.map(({ name, count, bytes, origin }) => [name, count, Math.round(bytes), ORIGINS[origin]]),
    ]),
    textTable([
      ['Call', 'A second', 'Requests', 'Read units', 'Write units'],
      ...calls.map(({ call, perSecond, requests, read, write }) => [call, perSecond, requests, read, write]),
    ]),
    textTable([
      ['Capacity of', ...SIZING_HEADING],
      ...capacity.map((each) => [each.index ? `${each.table}, ${each.index}` : each.table, ...sizingRow(each)]),
    ]),
    costsText(costs, true),
    ...throttled.map((shortfall) => `Throttled: ${shortfall}.`),
  ].join('\n\n');
}
