import { isPlainObject } from '../../codecs/containers.ts';
import { getOwn, type Item } from '../../engine/attribute-value.ts';
import type { ConditionalAction, KeyedAction, PutAction, UpdateAction } from '../../engine/item-operations.ts';
import { type ErrorCode, invalidInput, KeyweaveError } from '../../errors.ts';
import { refuseNewerShape, SHAPE_ATTRIBUTE } from '../../upgrade/shape.ts';
import { conditionText, liveTerms } from '../conditions/condition.ts';
import { isOperator } from '../conditions/operators.ts';
import type { Entity } from '../entity.ts';
import type { Expression } from '../expression.ts';
import type { Values } from '../plan.ts';
import type { MarkerChange } from './unique.ts';

/** What was stored under a key when it was read. */
export interface Read {
  readonly item: Item | undefined;
  /** The caller gets it as the old item, so a write that cannot return one must rely on all of it. */
  readonly isReturned?: boolean;
}

export type Action =
  | { readonly kind: 'Put'; readonly request: PutAction }
  | { readonly kind: 'Update'; readonly request: UpdateAction }
  | { readonly kind: 'Delete' | 'ConditionCheck'; readonly request: KeyedAction };

export type WritePlan = Action & {
  readonly idempotent: boolean;
  /**
   * What the request's condition takes for granted: the attributes that must be as they were read; `'absent'` or
   * `'present'` if that is all that it tests; or `'more'` for guesses that only a read can confirm.
   */
  readonly assumes: readonly string[] | 'absent' | 'present' | 'more';
  readonly markers?: readonly MarkerChange[] | undefined;
  /** The item that the write leaves, where that is known beforehand. */
  readonly result?: Values | undefined;
};

/** A validated write of one item, which can be planned again each time the item turns out to have changed. */
export interface Intent {
  readonly entity: Entity;
  readonly verb: string;
  readonly key: Item;
  /** The caller's `if`. */
  readonly condition: unknown;
  /** Throws if an item in this state refuses the write, whatever the caller's `if` says. */
  check(item: Item | undefined, now: number): void;
  /** Without `read`, gives nothing if the write cannot be right without one. */
  plan(read: Read | undefined, now: number): WritePlan | undefined;
}

export function refusal(intent: Intent, code: ErrorCode, cause: string, item?: Item): KeyweaveError {
  const { entity, verb } = intent;
  let shown: Values | undefined;
  try {
    shown = item && entity.plan.owns(item) ? entity.visible(entity.decode(item)) : undefined;
  } catch (error) {
    // A damaged item must not hide why the write was refused.
    if (!(error instanceof KeyweaveError)) throw error;
  }
  return new KeyweaveError(code, `${entity.name}.${verb}: ${cause}`, { entity: entity.name, item: shown });
}

export function checkExists(intent: Intent, item: Item | undefined, now: number): asserts item is Item {
  if (!intent.entity.isLive(item, now)) throw refusal(intent, 'NotFound', 'no item has this key');
  refuseNewerShape(intent.entity.name, intent.entity.shape, item);
  checkVersion(intent, item, heldVersion(intent));
}

/** The version in `if: { version: 3 }`, whose failure has a code of its own. */
export function heldVersion({ entity, condition }: Intent): unknown {
  const { version } = entity.options;
  const held = version !== undefined && isPlainObject(condition) ? getOwn(condition, version) : undefined;
  return isOperator(held) ? undefined : held;
}

export function checkVersion(intent: Intent, item: Item, held: unknown): void {
  if (held === undefined) return;
  const field = intent.entity.options.version as string;
  const stored = intent.entity.decodeFields(item, [field])[field];
  if (stored !== held) throw refusal(intent, 'VersionConflict', `the item is at version ${stored}, not ${held}`, item);
}

export function existsTerms(entity: Entity, expression: Expression, now: number): string[] {
  const terms = liveTerms(entity, expression, now);
  if (terms.length === (entity.options.ttl === undefined ? 0 : 1)) {
    terms.push(`attribute_exists(${expression.name(entity.table.partitionKey)})`);
  }
  // What is written into an item of another shape would be lost, or misread.
  terms.push(expression.equals(SHAPE_ATTRIBUTE, entity.shape > 0 ? { N: `${entity.shape}` } : undefined));
  return terms;
}

export function unchangedTerms(expression: Expression, { item }: Read, attributes: readonly string[]): string[] {
  return attributes.map((attribute) => expression.equals(attribute, item && getOwn(item, attribute)));
}

/** The attributes that pin these fields, and with them whether the item exists, whose it is and when it expires. */
export function attributesToPin(entity: Entity, fields: Iterable<string>): string[] {
  const { ttl, version } = entity.options;
  const pinned = [...fields, ttl, version].filter((field) => field !== undefined && !entity.keyFields.includes(field));
  const attributes = pinned.map((field) => entity.attributeOf(field as string));
  return [...new Set([entity.table.partitionKey, ...Object.keys(entity.plan.marker), SHAPE_ATTRIBUTE, ...attributes])];
}

/** Adds the terms, and the caller's `if`, to a request as its condition. */
export function conditioned<Request extends ConditionalAction>(
  request: Request,
  { entity, condition }: Intent,
  expression: Expression,
  terms: string[],
  absent = false,
): Request {
  if (condition !== undefined) terms.push(conditionText({ entity, expression, absent }, condition));
  if (terms.length === 0) return request;
  request.ConditionExpression = terms.reduce((all, term) => `${all} AND ${term}`);
  request.ReturnValuesOnConditionCheckFailure = 'ALL_OLD';
  return expression.attachTo(request);
}

/** Refuses a misspelt option, and an `if` that is undefined, either of which would drop a guard without a word. */
export function checkOptions(entity: Entity, verb: string, options: unknown, known: readonly string[]): void {
  if (options === undefined) return;
  if (!isPlainObject(options)) throw invalidInput(`${entity.name}.${verb} takes an object of ${known.join(', ')}`);
  for (const name in options) {
    if (!known.includes(name))
      throw invalidInput(`${entity.name}.${verb} has no option "${name}". It takes ${known.join(', ')}`);
  }
  if ('if' in options && options.if === undefined) throw invalidInput(`${entity.name}.${verb}: "if" is undefined`);
}
