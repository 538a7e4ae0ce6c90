import { amount, checkMembers } from '../capacity/amounts.ts';
import { type Sizing, sizing } from '../capacity/calculator.ts';
import { type Costs, capacityFor, type Demand, monthlyCosts, storedBytes } from '../capacity/cost.ts';
import type { Prices } from '../capacity/prices.ts';
import type { Session } from '../client/session.ts';
import type { Table } from '../client/table.ts';
import { invalidInput } from '../errors.ts';
import { CallPricer, entrySizes, mean } from './call-cost.ts';
import { indexesOf, TABLE } from './item-cost.ts';
import { type Sampled, sampled } from './samples.ts';
import { declaredBilling } from './table-billing.ts';
import type { Workload } from './workload.ts';
import type { CallCost } from './write-cost.ts';

export interface CallEstimate {
  readonly call: string;
  readonly perSecond: number;
  /** For one call. */
  readonly requests: number;
  readonly read: number;
  readonly write: number;
}

/** A table, with its local indexes, or one global index. */
export interface CapacityEstimate extends Sizing {
  readonly table: string;
  readonly index: string | undefined;
}

export interface Estimate {
  readonly entities: readonly { name: string; count: number; bytes: number; origin: Sampled['origin'] }[];
  readonly calls: readonly CallEstimate[];
  readonly capacity: readonly CapacityEstimate[];
  readonly costs: Costs;
  /** Where the workload needs more than the model allows, a sentence each. The declared cost does not buy it then. */
  readonly throttled: readonly string[];
}

type Priced = CallCost & { table: Table; perSecond: number };

/** The size of a unique marker, to the nearest ten bytes or so. */
const MARKER_BYTES = 150;

function total(values: Iterable<number>): number {
  return [...values].reduce((sum, value) => sum + value, 0);
}

/** Works out a workload's capacity and cost from the model alone. It sends nothing. */
export function estimate(
  session: Session,
  workload: Workload,
  prices?: Prices,
  live?: ReadonlyMap<string, Sampled>,
): Estimate {
  const { entities, tables } = session.shared;
  checkMembers('workload', workload, ['entities', 'calls', 'peak', 'utilisation', 'backupsKept', 'freeTier', 'region']);
  if (typeof (workload.region ?? '') !== 'string')
    throw invalidInput("region must be a Region's name, such as eu-west-1");
  checkMembers('entities', workload.entities ?? {}, [...entities.keys()]);
  if (!Array.isArray(workload.calls)) throw invalidInput('calls must be a list', { fields: ['calls'] });
  const populations = new Map(
    [...entities].map(([name, entity]) => [name, sampled(entity, workload.entities?.[name], live?.get(name))]),
  );
  const pricer = new CallPricer(session, populations);
  const priced = workload.calls.map(
    (call, position): Priced => ({
      ...pricer.price(call, `calls[${position}]`),
      perSecond: amount(`calls[${position}].perSecond`, call.perSecond),
    }),
  );
  const capacity = tables.map((table) => tableCapacity(table, priced, populations, workload));
  const demands = tables.map(
    (table, position): Demand => ({
      ...declaredBilling(table, workload.region),
      rates: capacity[position] ?? [],
      bytes: total(capacity[position]?.map(({ bytes }) => bytes) ?? []),
    }),
  );
  return {
    entities: [...entities].map(([name, entity]) => {
      const population = populations.get(name) as Sampled;
      return {
        name,
        count: population.count,
        bytes: mean(entrySizes(entity, population, undefined)),
        origin: population.origin,
      };
    }),
    calls: priced.map(({ perSecond, requests, read, write }, position) => ({
      call: workload.calls[position]?.call as string,
      perSecond,
      requests,
      read: total(read.values()),
      write: total(write.values()),
    })),
    capacity: capacity.flat(),
    costs: monthlyCosts(demands, workload, prices),
    throttled: demands.flatMap((demand, position) => shortfalls(demand, capacity[position] ?? [], workload)),
  };
}

/** Reads are taken to be spread over the Regions, as they are for the bill. */
function shortfalls(
  { declared, regions }: Demand,
  parts: readonly CapacityEstimate[],
  { peak = 1 }: Workload,
): string[] {
  return parts.flatMap((part) =>
    (['read', 'write'] as const).flatMap((kind) => {
      const needed = capacityFor(part[kind] / (kind === 'read' ? regions : 1), { peak, utilisation: 1 });
      const most = declared?.bounds?.[kind].max ?? Infinity;
      const name = part.index ? `The index ${part.index} of ${part.table}` : `The table ${part.table}`;
      return needed > most
        ? [`${name} needs ${needed} ${kind} units a second at its peak, and the model allows ${most}`]
        : [];
    }),
  );
}

function tableCapacity(
  table: Table,
  priced: readonly Priced[],
  populations: ReadonlyMap<string, Sampled>,
  workload: Workload,
): CapacityEstimate[] {
  const { regions, declared } = declaredBilling(table, workload.region);
  const global = (table.plan.definition.GlobalSecondaryIndexes ?? []).map(({ IndexName }) => IndexName);
  const local = indexesOf(table)
    .map(({ IndexName }) => IndexName)
    .filter((name) => !global.includes(name));
  const calls = priced.filter((call) => call.table === table);
  const bytesIn = (name: string): number =>
    total(
      table.entities.map((entity) => {
        const population = populations.get(entity.name) as Sampled;
        const sizes = entrySizes(entity, population, name || undefined).map((size) => storedBytes(size, regions));
        const markers = name === TABLE ? entity.unique.length * storedBytes(MARKER_BYTES, regions) : 0;
        return population.count * (total(sizes) / population.samples.length + markers);
      }),
    );
  return [[TABLE, ...local], ...global.map((name) => [name])].map((names) => {
    const rate = (kind: 'read' | 'write'): number =>
      total(calls.flatMap((call) => names.map((name) => call.perSecond * (call[kind].get(name) ?? 0))));
    const size = sizing(
      { read: rate('read'), write: rate('write') },
      total(names.map(bytesIn)),
      workload,
      declared?.billing === 'on-demand',
    );
    return { table: table.name, index: names[0] || undefined, ...size };
  });
}
