import type { Entity } from '../../client/entity.ts';
import type { Values } from '../../client/plan.ts';
import type { Read, WritePlan } from '../../client/writes/intent.ts';
import { PutIntent } from '../../client/writes/put.ts';
import type { Item } from '../../engine/attribute-value.ts';

/** What a row says beyond the schema's fields. */
export interface Carried {
  /** Its version and timestamps. */
  readonly history: Values;
  /** Attributes to store as the file has them, such as those that the model does not know. */
  readonly attributes: Item;
}

/** A `create` or `put` that keeps a new item's version and timestamps. Over a stored item, the version only rises. */
export class ImportIntent extends PutIntent {
  constructor(
    entity: Entity,
    values: Values,
    readonly carried: Carried,
    overwrite: boolean,
  ) {
    super(entity, 'import', values, undefined, !overwrite);
  }

  override plan(read: Read | undefined, now: number): WritePlan | undefined {
    const plan = super.plan(read, now);
    if (plan?.kind !== 'Put') return plan;
    const { entity, carried } = this;
    const planned = plan.result as Values;
    const replaces = entity.isLive(read?.item, now);
    const history = Object.entries(carried.history).filter(
      ([field, value]) => !replaces || (field === entity.options.version && Number(value) > Number(planned[field])),
    );
    const result = { ...planned, ...Object.fromEntries(history) };
    const item = history.length > 0 ? entity.encode(result) : plan.request.Item;
    return { ...plan, result, request: { ...plan.request, Item: { ...item, ...carried.attributes } } };
  }
}
