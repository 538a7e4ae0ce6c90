import type { Item } from '../../engine/attribute-value.ts';
import type { Entity } from '../entity.ts';
import { Expression } from '../expression.ts';
import {
  attributesToPin,
  checkExists,
  conditioned,
  existsTerms,
  type Intent,
  type Read,
  unchangedTerms,
  type WritePlan,
} from './intent.ts';
import { markerChanges, markerFields } from './unique.ts';

/** Deleting a missing item succeeds, unless an `if` says that something was expected there. */
export class DeleteIntent implements Intent {
  readonly verb = 'delete';

  constructor(
    readonly entity: Entity,
    readonly key: Item,
    readonly condition: unknown,
  ) {}

  check(item: Item | undefined, now: number): void {
    if (this.condition !== undefined) checkExists(this, item, now);
  }

  plan(read: Read | undefined, now: number): WritePlan | undefined {
    const { entity, key, condition } = this;
    const expression = new Expression();
    const request = { TableName: entity.table.name, Key: key };
    if (entity.unique.length === 0) {
      const terms = condition === undefined ? [] : existsTerms(entity, expression, now);
      return {
        kind: 'Delete',
        request: conditioned(request, this, expression, terms),
        idempotent: condition === undefined,
        assumes: [],
      };
    }
    if (!read) return undefined;
    const fields = markerFields(entity);
    const before = entity.isLive(read.item, now) ? entity.decodeFields(read.item, fields) : undefined;
    const pinned = attributesToPin(entity, read.isReturned ? Object.keys(entity.plan.members) : fields);
    return {
      kind: 'Delete',
      request: conditioned(request, this, expression, unchangedTerms(expression, read, pinned)),
      idempotent: false,
      assumes: pinned,
      markers: markerChanges(entity, key, before, undefined),
    };
  }
}

/** In a transaction: the item must exist, and meet the condition if there is one. */
export class CheckIntent implements Intent {
  readonly verb = 'check';

  constructor(
    readonly entity: Entity,
    readonly key: Item,
    readonly condition: unknown,
  ) {}

  check(item: Item | undefined, now: number): void {
    checkExists(this, item, now);
  }

  plan(_read: Read | undefined, now: number): WritePlan {
    const expression = new Expression();
    const request = { TableName: this.entity.table.name, Key: this.key };
    const terms = existsTerms(this.entity, expression, now);
    return {
      kind: 'ConditionCheck',
      request: conditioned(request, this, expression, terms),
      idempotent: true,
      assumes: [],
    };
  }
}
