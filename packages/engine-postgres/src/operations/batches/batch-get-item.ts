import type { Item } from '@keyweave/core/engine/attribute-value';
import type { BatchGetItemOutput, KeysToGet } from '@keyweave/core/engine/item-operations';
import { type Charge, capacityByTable } from '../../capacity.ts';
import type { Path } from '../../expressions/index.ts';
import { planRead, type ReadOutcome, readItems } from '../../items/read-items.ts';
import { projectedJson } from '../../items/stored-item.ts';
import { Json, type Reply } from '../../reply.ts';
import type { Table } from '../../tables/table.ts';
import { normaliseItem } from '../../validation/attribute-values.ts';
import { Constraints, tableNameOf } from '../../validation/constraints.ts';
import { checkCapacityMode } from '../../validation/request-members.ts';
import type { Handler } from '../operation.ts';
import { expressionsOf } from '../request-expressions.ts';
import { checkDistinct, checkTotal, requestEntries } from './request-items.ts';

const MAX_KEYS = 100;
const MAX_REPLY_BYTES = 16 * 1024 * 1024;

interface Wanted {
  /** The table's name or ARN, which the reply repeats. */
  readonly label: string;
  readonly request: KeysToGet;
  readonly keys: readonly Item[];
  readonly projection: readonly Path[] | undefined;
}

export const batchGetItem: Handler<'BatchGetItem'> = (context, input) => {
  const entries = requestEntries(input.RequestItems, 'BatchGetItem');
  const check = new Constraints();
  checkCapacityMode(check, input);
  for (const [label, request] of entries) checkKeysToGet(check, request, `RequestItems.${label}.member`);
  check.finish();
  const names = entries.map(([label]) => tableNameOf(label));
  checkTotal(entries.flatMap(([, request]) => request.Keys).length, MAX_KEYS, 'BatchGetItem');
  const wanted = entries.map(([label, request]): Wanted => {
    const { projection } = expressionsOf(request, ['ProjectionExpression']);
    return { label, request, keys: request.Keys.map((key) => normaliseItem(key)), projection };
  });
  return context.catalog.withTables(names, async (tables) => {
    const reads = wanted.flatMap(({ request, keys }, position) =>
      keys.map((key) => planRead(tables[position] as Table, key, request.ConsistentRead ? 'strong' : 'eventual')),
    );
    checkDistinct(reads);
    const taken = context.meter.sift('read', reads);
    const admitted = reads.filter((_, position) => taken[position]);
    const found = (await readItems(context, admitted)).values();
    const outcomes = taken.map((isTaken) => (isTaken ? found.next().value : undefined));
    const { charges, ...reply } = fillReply(wanted, outcomes);
    return { ...reply, ConsumedCapacity: capacityByTable(charges, input.ReturnConsumedCapacity) };
  });
};

function checkKeysToGet(check: Constraints, request: KeysToGet, path: string): void {
  if (!check.required(request, path, 'map')) return;
  check.optional(request.ConsistentRead, `${path}.ConsistentRead`, 'boolean');
  if (!check.required(request.Keys, `${path}.Keys`, 'list')) return;
  const { length } = request.Keys;
  if (length < 1) check.violate('Value', `${path}.Keys`, 'have length greater than or equal to 1');
  if (length > MAX_KEYS) check.violate('Value', `${path}.Keys`, `have length less than or equal to ${MAX_KEYS}`);
}

/** Keys that were not read, or whose items would take the reply past its limit, are handed back. */
function fillReply(
  wanted: readonly Wanted[],
  outcomes: readonly (ReadOutcome | undefined)[],
): Reply<BatchGetItemOutput> & { charges: Charge[] } {
  const responses: [string, Json<Item[]>][] = [];
  const unprocessed: [string, KeysToGet][] = [];
  const charges: Charge[] = [];
  let position = 0;
  let bytes = 0;
  for (const { label, request, keys, projection } of wanted) {
    const items: Json<Item>[] = [];
    const left: Item[] = [];
    for (const key of keys) {
      const { stored, charge } = outcomes[position++] ?? {};
      bytes += stored?.size ?? 0;
      if (charge === undefined || bytes > MAX_REPLY_BYTES) {
        left.push(key);
        continue;
      }
      charges.push(charge);
      if (stored) items.push(projectedJson(stored, projection));
    }
    responses.push([label, Json.list(items)]);
    if (left.length > 0) unprocessed.push([label, { ...request, Keys: left }]);
  }
  return {
    Responses: Json.object<Record<string, Item[]>>(Object.fromEntries(responses)),
    UnprocessedKeys: Object.fromEntries(unprocessed),
    charges,
  };
}
