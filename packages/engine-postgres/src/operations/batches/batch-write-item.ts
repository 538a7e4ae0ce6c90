import type { WriteRequest } from '@keyweave/core/engine/item-operations';
import { capacityByTable } from '../../capacity.ts';
import { collectionMetricsByTable } from '../../items/collection-metrics.ts';
import { checkKey, pickKey } from '../../items/key-rules.ts';
import { type PlannedWrite, planDelete, planPut } from '../../items/planned-write.ts';
import { writeItems } from '../../items/write-items.ts';
import type { Table } from '../../tables/table.ts';
import { normaliseItem, objectOf } from '../../validation/attribute-values.ts';
import { Constraints, tableNameOf } from '../../validation/constraints.ts';
import { invalid } from '../../validation/invalid.ts';
import { checkCapacityMode, checkMetricsMode } from '../../validation/request-members.ts';
import type { Handler } from '../operation.ts';
import { checkDistinct, checkTotal, requestEntries } from './request-items.ts';

const MAX_WRITES = 25;

type Plan = (table: Table) => PlannedWrite;

export const batchWriteItem: Handler<'BatchWriteItem'> = (context, input) => {
  const entries = requestEntries(input.RequestItems, 'BatchWriteItem');
  const check = new Constraints();
  checkCapacityMode(check, input);
  checkMetricsMode(check, input);
  check.finish();
  const names = entries.map(([label]) => tableNameOf(label));
  for (const [label, requests] of entries) checkCount(label, requests);
  checkTotal(entries.flatMap(([, requests]) => requests).length, MAX_WRITES, 'BatchWriteItem');
  const plans = entries.map(([label, requests]) =>
    requests.map((request, position) => readRequest(request, `requestItems.${label}.member.${position + 1}.member`)),
  );
  return context.catalog.withTables(names, async (tables) => {
    const writes = plans.flatMap((ofTable, position) => ofTable.map((plan) => plan(tables[position] as Table)));
    checkDistinct(writes);
    const wantsMetrics = input.ReturnItemCollectionMetrics === 'SIZE';
    const metrics = wantsMetrics ? await collectionMetricsByTable(context, writes) : undefined;
    const taken = context.meter.sift('write', writes);
    const admitted = writes.filter((_, position) => taken[position]);
    const charges = (await writeItems(context, admitted)).map((outcome) => outcome.charge);
    return {
      UnprocessedItems: unprocessed(entries, taken),
      ConsumedCapacity: capacityByTable(charges, input.ReturnConsumedCapacity),
      ItemCollectionMetrics: metrics,
    };
  });
};

function unprocessed(
  entries: readonly [string, WriteRequest[]][],
  taken: readonly boolean[],
): Record<string, WriteRequest[]> {
  let position = 0;
  const left = entries.map(([label, requests]) => [label, requests.filter(() => !taken[position++])] as const);
  return Object.fromEntries(left.filter(([, requests]) => requests.length > 0));
}

function checkCount(label: string, requests: WriteRequest[]): void {
  const count = new Constraints().optional(requests, 'requestItems', 'list') ? requests.length : 0;
  if (count >= 1 && count <= MAX_WRITES) return;
  throw invalid(
    `1 validation error detected: Value '{${label}=[${count === 0 ? '' : `${count} requests`}]}' at 'requestItems' ` +
      'failed to satisfy constraint: Map value must satisfy constraint: ' +
      `[Member must have length less than or equal to ${MAX_WRITES}, Member must have length greater than or equal to 1]`,
  );
}

function readRequest(request: WriteRequest, path: string): Plan {
  const { PutRequest: put, DeleteRequest: remove }: WriteRequest = objectOf(request, path);
  const check = new Constraints();
  if (check.optional(put, `${path}.putRequest`, 'map')) check.required(put.Item, `${path}.putRequest.item`, 'map');
  if (check.optional(remove, `${path}.deleteRequest`, 'map')) {
    check.required(remove.Key, `${path}.deleteRequest.key`, 'map');
  }
  check.finish();
  if (!put === !remove) throw invalid('A write request must contain exactly one of PutRequest and DeleteRequest');
  const subject = normaliseItem(put ? put.Item : remove?.Key);
  return (table) => {
    if (!put) return planDelete(table, subject, undefined);
    // Unlike PutItem, a batch reports a fault in an item's key as it would in a bare key.
    checkKey(table, pickKey(subject, table.key.attributes));
    return planPut(table, subject, undefined);
  };
}
