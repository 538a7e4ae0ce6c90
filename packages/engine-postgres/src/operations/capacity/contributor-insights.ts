import type { InsightsSummary } from '@keyweave/core/engine/capacity-operations';
import { changeTable } from '../../changes/change-table.ts';
import type { Table } from '../../tables/table.ts';
import { Constraints, tableNameOf } from '../../validation/constraints.ts';
import type { Handler } from '../operation.ts';
import { findTarget, indexNameOf, targetIn } from './target.ts';

const MOST_TABLES = 10_000;

function summary(
  table: Table,
  keyspace: number,
  isOn = table.definition.insights?.includes(keyspace),
): InsightsSummary {
  return {
    TableName: table.name,
    IndexName: indexNameOf(table, keyspace),
    ContributorInsightsStatus: isOn ? 'ENABLED' : 'DISABLED',
  };
}

export const updateContributorInsights: Handler<'UpdateContributorInsights'> = (context, input) => {
  const name = tableNameOf(input.TableName);
  const check = new Constraints();
  check.required(input.ContributorInsightsAction, 'contributorInsightsAction', 'string');
  check.oneOf(input.ContributorInsightsAction, 'contributorInsightsAction', ['ENABLE', 'DISABLE']);
  check.finish();
  return context.catalog.withTable(name, async (table) => {
    const { keyspace } = targetIn(table, input.IndexName);
    const isOn = input.ContributorInsightsAction === 'ENABLE';
    const others = (table.definition.insights ?? []).filter((each) => each !== keyspace);
    await changeTable(context, table, { ...table.definition, insights: isOn ? [...others, keyspace] : others });
    return summary(table, keyspace, isOn);
  });
};

export const describeContributorInsights: Handler<'DescribeContributorInsights'> = async (context, input) => {
  const { table, keyspace } = await findTarget(context, input);
  return summary(table, keyspace);
};

export const listContributorInsights: Handler<'ListContributorInsights'> = async (
  { catalog, tableStore },
  { TableName },
) => {
  const tables =
    TableName == null
      ? await Promise.all((await tableStore.names('', MOST_TABLES)).map((name) => catalog.find(name)))
      : [await catalog.require(tableNameOf(TableName))];
  const summaries = tables
    .filter((table) => table !== undefined)
    .flatMap((table) =>
      [table.id, ...table.indexes.map((index) => index.keyspace)].map((keyspace) => summary(table, keyspace)),
    );
  return { ContributorInsightsSummaries: summaries.filter((each) => each.ContributorInsightsStatus === 'ENABLED') };
};
