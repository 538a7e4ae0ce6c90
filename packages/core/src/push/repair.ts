import { type Dependent, includes, pick } from '../client/derivations.ts';
import type { Entity } from '../client/entity.ts';
import {
  attributesToPin,
  conditioned,
  type Intent,
  type Read,
  refusal,
  unchangedTerms,
  type WritePlan,
} from '../client/writes/intent.ts';
import { markerChanges, markerFields } from '../client/writes/unique.ts';
import { UpdateDraft } from '../client/writes/update-draft.ts';
import { getOwn, type Item } from '../engine/attribute-value.ts';
import { valuesEqual } from '../values/compare.ts';

/** What an entity's old items may lack. */
export interface Repairs {
  readonly dependents: readonly Dependent[];
  readonly unique: boolean;
}

/** Gives one item the attributes and markers that its fields call for, without overwriting a concurrent write. */
export class RepairIntent implements Intent {
  readonly verb = 'push';
  readonly condition = undefined;
  readonly key: Item;

  constructor(
    readonly entity: Entity,
    readonly repairs: Repairs,
    /** The item as a scan found it, which saves the first read. */
    readonly scanned: Item,
  ) {
    this.key = pick(scanned, entity.table.keyAttributes);
  }

  check(item: Item | undefined): void {
    if (!item || !this.entity.plan.owns(item)) throw refusal(this, 'NotFound', 'the item is gone');
  }

  plan(read: Read | undefined, now: number): WritePlan {
    const { entity, repairs, key } = this;
    const item = read?.item ?? this.scanned;
    const keyed = repairs.dependents.flatMap(({ derivation, gates }) => [
      ...gates,
      ...derivation.parts.flatMap((part) => part.fields),
    ]);
    const fields = [...new Set([...entity.keyFields, ...keyed, ...(repairs.unique ? markerFields(entity) : [])])];
    const values = entity.decodeFields(item, fields);
    const draft = new UpdateDraft(entity, key);
    // A default that a key was made from is stored, so that changing the default later cannot part the two.
    for (const field of fields) {
      const path = entity.path(field);
      if (path.fallback && getOwn(item, entity.attributeOf(field)) === undefined) draft.write(path, values[field]);
    }
    for (const each of repairs.dependents) {
      for (const part of each.parts) {
        const wanted = includes(each, values) ? entity.build(part, values) : undefined;
        if (!valuesEqual(wanted, getOwn(item, part.attribute)))
          draft.store(draft.expression.name(part.attribute), wanted);
      }
    }
    const pinned = attributesToPin(entity, fields);
    const request = conditioned(
      draft.request(),
      this,
      draft.expression,
      unchangedTerms(draft.expression, { item }, pinned),
    );
    const markers = repairs.unique && !entity.isExpired(item, now) ? markerChanges(entity, key, undefined, values) : [];
    return {
      kind: request.UpdateExpression ? 'Update' : 'ConditionCheck',
      request,
      idempotent: true,
      assumes: pinned,
      markers: markers.map((marker) => ({ ...marker, isHeld: true })),
    };
  }
}
