import type { Entity } from '@keyweave/core/client/entity';
import { type Changes, parseChanges } from '@keyweave/core/client/writes/changes';
import type { Read, WritePlan } from '@keyweave/core/client/writes/intent';
import { UpdateIntent } from '@keyweave/core/client/writes/update';
import { getOwn, type Item } from '@keyweave/core/engine/attribute-value';
import type { ConditionalAction } from '@keyweave/core/engine/item-operations';
import { KeyweaveError } from '@keyweave/core/errors';
import { valuesEqual } from '@keyweave/core/values/compare';

export function changedMeanwhile(): KeyweaveError {
  return new KeyweaveError(
    'VersionConflict',
    'Something that you changed was also changed elsewhere since you opened this item. Nothing was saved',
  );
}

/** Adds to a request's condition that these attributes are still as they were seen. */
export function requireAsSeen(request: ConditionalAction, seen: Item, attributes: readonly string[]): void {
  const terms = request.ConditionExpression ? [request.ConditionExpression] : [];
  for (const [position, attribute] of attributes.entries()) {
    const [name, token] = [`#s${position}`, `:s${position}`];
    const value = getOwn(seen, attribute);
    request.ExpressionAttributeNames = { ...request.ExpressionAttributeNames, [name]: attribute };
    if (value) request.ExpressionAttributeValues = { ...request.ExpressionAttributeValues, [token]: value };
    terms.push(value ? `${name} = ${token}` : `attribute_not_exists(${name})`);
  }
  request.ConditionExpression = terms.join(' AND ');
}

/**
 * An update that holds only while the fields that it changes are as the editor saw them. It compares stored values,
 * so it also guards what an `if` cannot, such as an encrypted field or a number past a double's precision.
 */
export class EditIntent extends UpdateIntent {
  readonly #seen: Item;
  readonly #attributes: readonly string[];

  constructor(entity: Entity, seen: Item, changes: Changes) {
    const key = entity.decodeFields(seen, entity.keyFields);
    super(entity, 'update', key, parseChanges(entity, key, changes, false), undefined);
    this.#seen = seen;
    this.#attributes = [...new Set(this.changes.map(({ path }) => entity.attributeOf(path.field)))];
  }

  override check(item: Item | undefined, now: number): void {
    if (item && this.entity.isExpired(item, now))
      throw new KeyweaveError(
        'NotFound',
        'This item has expired, and only waits to be deleted. Duplicate it to keep it',
      );
    super.check(item, now);
    const isAsSeen = (name: string): boolean => valuesEqual(item && getOwn(item, name), getOwn(this.#seen, name));
    if (!this.#attributes.every(isAsSeen)) throw changedMeanwhile();
  }

  override plan(read: Read | undefined, now: number): WritePlan | undefined {
    const plan = super.plan(read, now);
    if (!plan) return undefined;
    requireAsSeen(plan.request, this.#seen, this.#attributes);
    return { ...plan, idempotent: false, assumes: 'more' };
  }
}
