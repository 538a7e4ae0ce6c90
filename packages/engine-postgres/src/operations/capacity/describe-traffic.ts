import { PARTITION_LIMITS } from '@keyweave/core/capacity/partitions';
import type { PartitionDescription, Traffic } from '@keyweave/core/engine/capacity-operations';
import type { Context } from '../../context.ts';
import type { Account } from '../../metering/account.ts';
import { HASH_SPACE } from '../../metering/partition-map.ts';
import { addTraffic, heat, noTraffic, tallyIn } from '../../metering/tally.ts';
import type { LedgerLine } from '../../storage/ledger-store.ts';
import { Constraints } from '../../validation/constraints.ts';
import { invalid } from '../../validation/invalid.ts';
import type { Handler } from '../operation.ts';
import { findTarget, indexNameOf, minutesOf } from './target.ts';

/** The ledger, with what this process has counted up to now. */
async function linesOf(context: Context, ...query: Parameters<Context['ledgerStore']['lines']>): Promise<LedgerLine[]> {
  await context.accounts.bookkeeper.flush();
  return context.ledgerStore.lines(...query);
}

function trafficOf(line: LedgerLine): Traffic {
  const traffic = noTraffic();
  addTraffic(traffic, line);
  return traffic;
}

export const describeUsage: Handler<'DescribeUsage'> = async (context, input) => {
  const minutes = minutesOf(context, input);
  const { table } = await findTarget(context, { TableName: input.TableName });
  const lines = await linesOf(
    context,
    [table.id, ...table.indexes.map((index) => index.keyspace)],
    'operation',
    minutes,
    true,
  );
  return {
    Usage: lines.map((line) => ({
      Minute: line.minute * 60,
      IndexName: indexNameOf(table, line.keyspace),
      Operation: line.label,
      ...trafficOf(line),
    })),
  };
};

export const describeHotKeys: Handler<'DescribeHotKeys'> = async (context, input) => {
  const check = new Constraints();
  check.between(input.Limit, 'limit', 1, 100);
  check.finish();
  const minutes = minutesOf(context, input);
  const { table, keyspace } = await findTarget(context, input);
  if (!table.definition.insights?.includes(keyspace))
    throw invalid('Keys are tracked only while Contributor Insights is on. Call UpdateContributorInsights first');
  const lines = (await linesOf(context, [keyspace], 'key', minutes, false)).sort((a, b) => heat(b) - heat(a));
  return {
    HotKeys: lines.slice(0, input.Limit ?? 10).map((line) => ({ Key: JSON.parse(line.label), ...trafficOf(line) })),
  };
};

export const describePartitions: Handler<'DescribePartitions'> = async (context, input) => {
  const minutes = minutesOf(context, input);
  const { table, index, keyspace } = await findTarget(context, input);
  const { map } = context.accounts.of(table, index) as Account;
  for (const start of await context.ledgerStore.splits(keyspace)) map.adopt(start);
  const local = index ? [] : table.indexes.filter((each) => each.local).map((each) => each.keyspace);
  const sizes = await sizesAfterSplits(context, map, [keyspace, ...local]);
  // Traffic from before a split stays with the first half.
  const traffic = new Map<number, Traffic>();
  for (const line of await linesOf(context, [keyspace], 'partition', minutes, false))
    addTraffic(tallyIn(traffic, Number(line.label)), line);
  const Partitions = sizes.map(
    ({ start, items, bytes }, position): PartitionDescription => ({
      From: start / HASH_SPACE,
      To: (sizes[position + 1]?.start ?? HASH_SPACE) / HASH_SPACE,
      SizeBytes: bytes,
      ItemCount: items,
      ...(traffic.get(start) ?? noTraffic()),
    }),
  );
  return { Partitions };
};

const MOST_SPLITTING_ROUNDS = 8;

/** Sizes are known only when somebody asks, so this is also when a full partition splits. */
async function sizesAfterSplits(
  { ledgerStore, hardships }: Context,
  map: Account['map'],
  keyspaces: readonly number[],
): Promise<{ start: number; items: number; bytes: number }[]> {
  for (let round = 0; ; round++) {
    const starts = map.partitions.map(({ start }) => start);
    const sizes = (await ledgerStore.sizes(keyspaces, starts)).map((size, position) => ({
      ...size,
      start: starts[position] as number,
      end: starts[position + 1] ?? HASH_SPACE,
    }));
    const full = sizes.filter(({ bytes }) => bytes > (hardships?.partitionBytes ?? PARTITION_LIMITS.bytes));
    if (full.length === 0 || round === MOST_SPLITTING_ROUNDS) return sizes;
    for (const { start, end } of full) map.split(Math.floor((start + end) / 2));
  }
}

export const describeCounters: Handler<'DescribeCounters'> = async ({ accounts }) => {
  // The counts are taken in before anything is sent, so they stay right while the database is down.
  await accounts.bookkeeper.flush().catch(() => undefined);
  return {
    Counters: accounts.all().flatMap(({ table, index, totals }) =>
      [...totals].map(([Operation, traffic]) => ({
        TableName: table.name,
        IndexName: index?.name,
        Operation,
        ...traffic,
      })),
    ),
  };
};
