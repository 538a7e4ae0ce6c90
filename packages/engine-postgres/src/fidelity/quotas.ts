import { ServiceError } from '@keyweave/core/engine/service-error';
import { ON_DEMAND_QUOTA as TABLE_QUOTA } from '../metering/account.ts';
import { mayDecrease } from '../metering/scaling-rule.ts';
import type { TableDefinition } from '../tables/definition.ts';
import { DAILY_SWITCHES, DAY_SECONDS, type Throughput } from '../tables/throughput.ts';

const DIRECTIONS = ['ReadCapacityUnits', 'WriteCapacityUnits'] as const;

function exceeded(cause: string): ServiceError {
  return new ServiceError('LimitExceededException', `Subscriber limit exceeded: ${cause}`);
}

/** AWS's default quotas on a change to capacity. `now` is in epoch seconds. */
export function checkQuotas(before: TableDefinition | undefined, after: TableDefinition, now: number): void {
  const switches = before?.onDemandSwitches?.filter((time) => now - time < DAY_SECONDS) ?? [];
  if (before?.BillingMode === 'PROVISIONED' && after.BillingMode !== 'PROVISIONED' && switches.length >= DAILY_SWITCHES)
    throw exceeded(`a table can be switched to on demand ${DAILY_SWITCHES} times in 24 hours`);
  const pairs: [Throughput | undefined, Throughput][] = [
    [before, after],
    ...after.indexes.map((index): [Throughput | undefined, Throughput] => [
      before?.indexes.find(({ keyspace }) => keyspace === index.keyspace),
      index,
    ]),
  ];
  for (const [was, is] of pairs) {
    for (const direction of DIRECTIONS) {
      const [from = 0, to] = [was?.ProvisionedThroughput?.[direction], is.ProvisionedThroughput?.[direction]];
      if (to === undefined || to === from) continue;
      if (to > TABLE_QUOTA) throw exceeded(`${direction} can be at most ${TABLE_QUOTA} for a table or an index`);
      if (to < from && !mayDecrease(was?.throughputHistory, now))
        throw exceeded(
          'after four decreases of provisioned throughput in a UTC day, each further one needs an hour without any',
        );
    }
  }
}
