import { readUnits, writeUnits } from '../capacity/units.ts';
import type { Entity } from '../client/entity.ts';
import type { Values } from '../client/plan.ts';
import type { Change } from '../client/writes/changes.ts';
import { DeleteIntent } from '../client/writes/delete.ts';
import type { Intent, WritePlan } from '../client/writes/intent.ts';
import { PutIntent } from '../client/writes/put.ts';
import { UpdateIntent } from '../client/writes/update.ts';
import { itemSize } from '../values/size.ts';
import { changeUnits, type ItemChange, TABLE } from './item-cost.ts';
import { type Sample, storedForm } from './samples.ts';

export type WriteVerb = 'create' | 'put' | 'update' | 'delete';

/** What one call takes. Units are by index name. */
export interface CallCost {
  readonly requests: number;
  readonly read: Map<string, number>;
  readonly write: Map<string, number>;
}

/** Before any expiry, so that samples count as live. */
const LONG_AGO = -8.64e15 + 1000;

/** Plans the write with the client's own code, so that its extra reads and unique markers are counted too. */
export function writeCost(
  entity: Entity,
  verb: WriteVerb,
  sample: Sample,
  changes: readonly Change[] | undefined,
  transactional: boolean,
): CallCost {
  const { values, padding } = sample;
  const item = storedForm(entity, sample);
  const updating = changes && new UpdateIntent(entity, verb, values, changes, undefined);
  const changed = updating ? (updating.plan({ item }, LONG_AGO)?.result as Values) : values;
  const { updated } = entity.timestamps;
  if (updating && updated !== undefined) changed[updated] = new Date((values[updated] as Date).getTime() + 1);
  const key = Object.fromEntries(entity.keyFields.map((field) => [field, values[field]]));
  const intent: Intent =
    verb === 'delete'
      ? new DeleteIntent(entity, entity.key(values), undefined)
      : verb === 'update'
        ? new UpdateIntent(entity, verb, key, changes ?? [], undefined)
        : new PutIntent(entity, verb, changed, undefined, verb === 'create');
  const blind = intent.plan(undefined, LONG_AGO);
  const plan = blind ?? (intent.plan({ item }, LONG_AGO) as WritePlan);
  const replacesAll = verb === 'put' && !changes;
  const change: ItemChange = {
    before: verb === 'create' ? undefined : item,
    after: verb === 'delete' ? undefined : storedForm(entity, { values: changed, padding }),
    ...(replacesAll && { differing: (attribute: string): boolean => !isFixed(entity, attribute) }),
  };
  const swapped = entity.unique.filter(
    (fields) => replacesAll && fields.some((field) => !entity.keyFields.includes(field)),
  );
  const markers = (plan.markers?.length ?? 0) + 2 * swapped.length;
  const write = changeUnits(entity.table, change, transactional || markers > 0);
  write.set(TABLE, (write.get(TABLE) as number) + markers * writeUnits(0) * 2);
  return { requests: blind ? 1 : 2, read: new Map(blind ? [] : [[TABLE, readUnits(itemSize(item), 'strong')]]), write };
}

/** Whether an attribute follows from the primary key, and so is the same after any put. */
function isFixed(entity: Entity, attribute: string): boolean {
  const { plan, keyFields, timestamps } = entity;
  const constant = [...keyFields, timestamps.created];
  const part = [plan.key, ...Object.values(plan.patterns)]
    .flatMap((pattern) => pattern.parts)
    .find((each) => each.attribute === attribute);
  if (part) return part.fields.every((field) => constant.includes(field));
  return (
    Object.hasOwn(plan.marker, attribute) ||
    constant.some((field) => field !== undefined && entity.attributeOf(field) === attribute)
  );
}
