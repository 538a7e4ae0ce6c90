import { randomUUID } from 'node:crypto';
import { backOff } from '../client/backoff.ts';
import { pick } from '../client/derivations.ts';
import type { Entity } from '../client/entity.ts';
import { Expression } from '../client/expression.ts';
import { itemId } from '../client/item-id.ts';
import { codeFor } from '../client/service-errors.ts';
import type { Session } from '../client/session.ts';
import { contention, MAX_ATTEMPTS } from '../client/writes/attempt.ts';
import { type Action, unchangedTerms } from '../client/writes/intent.ts';
import { markerAction, markerChanges, markerFields, OWNER_ATTRIBUTE, ownerOf } from '../client/writes/unique.ts';
import { UpdateDraft } from '../client/writes/update-draft.ts';
import { getOwn, type Item } from '../engine/attribute-value.ts';
import type { ConditionalAction } from '../engine/item-operations.ts';
import { isServiceError } from '../engine/service-error.ts';
import { KeyweaveError } from '../errors.ts';
import { SHAPE_ATTRIBUTE } from '../upgrade/shape.ts';
import { changedAttributes, itemPlanner, type Scope, sourceAttributes } from './wanted-item.ts';

/** One item, and what it should become. */
export interface Rewrite {
  readonly stored: Item;
  readonly wanted: Item;
  readonly changed: readonly string[];
  readonly moves: boolean;
}

const LONGEST_CHAIN = 1000;
const PASSING: readonly string[] = ['Throttled', 'Contention'];

/**
 * Sends one update, or several actions as a transaction, and waits out throttling. Gives the positions of those whose
 * condition failed, so none means that all were applied.
 */
export async function sendActions(session: Session, actions: readonly Action[]): Promise<number[]> {
  const [first] = actions;
  for (let tries = 0; ; tries++) {
    try {
      if (actions.length === 1 && first?.kind === 'Update') await session.sendRaw('UpdateItem', first.request, true);
      else {
        const TransactItems = actions.map(({ kind, request }) => ({ [kind]: request }));
        await session.sendRaw('TransactWriteItems', { TransactItems, ClientRequestToken: randomUUID() }, true);
      }
      return [];
    } catch (error) {
      if (isServiceError(error, 'ConditionalCheckFailedException')) return [0];
      const codes = isServiceError(error, 'TransactionCanceledException')
        ? (error.details.CancellationReasons ?? []).map(({ Code }) => Code)
        : undefined;
      const failed = (codes ?? []).flatMap((code, position) => (code === 'ConditionalCheckFailed' ? [position] : []));
      if (failed.length > 0) return failed;
      const reason = codes?.find((code) => code !== 'None' && code !== 'TransactionConflict');
      const failure = codes
        ? new KeyweaveError(reason ? codeFor(reason) : 'Contention', (error as Error).message, { cause: error })
        : session.failure(error);
      if (!PASSING.includes(failure.code) || tries === MAX_ATTEMPTS) throw failure;
      await backOff(session, tries, 10, 5000);
    }
  }
}

/** Makes a request conditional on these attributes being as they are in `item`. */
export function pinned<Request extends ConditionalAction>(
  request: Request,
  item: Item | undefined,
  attributes: Iterable<string>,
  expression = new Expression(),
): Request {
  request.ConditionExpression = unchangedTerms(expression, { item }, [...new Set(attributes)]).join(' AND ');
  return expression.attachTo(request);
}

/** Brings one entity's items up to date. Every write is conditional on what it was worked out from. */
export class Rewriter {
  /** What says that an item is still there, and still has the fields that its keys and markers come from. */
  readonly sources: readonly string[];
  /** Attributes that follow from `sources` alone, so that whatever another writer has put there is the same. */
  readonly #computed: readonly string[];
  readonly #wanted: (stored: Item) => Item;

  constructor(
    readonly session: Session,
    readonly entity: Entity,
    scope: Scope,
  ) {
    this.#wanted = itemPlanner(entity, scope);
    this.#computed = entity.dependents.flatMap(({ parts }) => parts.map(({ attribute }) => attribute));
    this.sources = [
      entity.table.partitionKey,
      ...Object.keys(entity.plan.marker),
      SHAPE_ATTRIBUTE,
      ...sourceAttributes(entity),
    ];
  }

  /** The attributes that must be unchanged for an update to hold. */
  guards({ changed }: Rewrite): string[] {
    return [...this.sources, ...changed.filter((attribute) => !this.#computed.includes(attribute))];
  }

  plan(stored: Item): Rewrite {
    const wanted = this.#wanted(stored);
    const changed = changedAttributes(stored, wanted);
    return { stored, wanted, changed, moves: this.entity.table.keyAttributes.some((name) => changed.includes(name)) };
  }

  /** Gives the item as it then is, or nothing if it has gone. `waiting` is the keys of those that want its place. */
  async apply(first: Rewrite, waiting: readonly string[] = []): Promise<Item | undefined> {
    const { session, entity } = this;
    const key = pick(first.stored, entity.table.keyAttributes);
    for (let rewrite = first, tries = 0; tries < MAX_ATTEMPTS; tries++) {
      if (rewrite.changed.length === 0) return rewrite.stored;
      const actions = rewrite.moves
        ? [...this.move(rewrite), ...(await this.#handOverMarkers(rewrite))]
        : [this.#update(rewrite, key)];
      const failed = await sendActions(session, actions);
      if (failed.length === 0) return rewrite.wanted;
      if (failed[0] === 1) await this.#makeRoom(rewrite, [...waiting, itemId(entity.table, key)]);
      if (tries > 1) await backOff(session, tries, 1, 250);
      const stored = await session.readConsistently(entity.table, key);
      if (!stored || !entity.plan.owns(stored)) return undefined;
      rewrite = this.plan(stored);
    }
    throw contention(`${entity.name}.migrate`);
  }

  /** Old and new keys can overlap, so the item in the way may itself be due to move. */
  async #makeRoom({ stored, wanted }: Rewrite, waiting: readonly string[]): Promise<void> {
    const { session, entity } = this;
    const { table, name } = entity;
    const occupant = await session.readConsistently(table, pick(wanted, table.keyAttributes));
    if (!occupant) return;
    const rewrite = entity.plan.owns(occupant) ? this.plan(occupant) : undefined;
    if (!rewrite?.moves || waiting.includes(itemId(table, occupant)) || waiting.length > LONGEST_CHAIN) {
      throw new KeyweaveError('AlreadyExists', `${name}: an item cannot move to its new key, as another is there`, {
        entity: name,
        key: pick(stored, table.keyAttributes),
      });
    }
    await this.apply(rewrite, waiting);
  }

  /** Deletes the item, if nothing in it has changed, and then puts it under its new key, if that is free. */
  move({ stored, wanted }: Rewrite): Action[] {
    const { table, plan } = this.entity;
    const everything = [
      ...this.sources,
      ...Object.keys(stored),
      ...Object.values(plan.members).map(({ attribute }) => attribute),
    ];
    return [
      {
        kind: 'Delete',
        request: pinned({ TableName: table.name, Key: pick(stored, table.keyAttributes) }, stored, everything),
      },
      { kind: 'Put', request: pinned({ TableName: table.name, Item: wanted }, undefined, [table.partitionKey]) },
    ];
  }

  #update(rewrite: Rewrite, key: Item): Action {
    const { stored, wanted, changed } = rewrite;
    const draft = new UpdateDraft(this.entity, key);
    for (const attribute of changed) draft.store(draft.expression.name(attribute), getOwn(wanted, attribute));
    return {
      kind: 'Update',
      request: pinned(draft.request(), stored, this.guards(rewrite), draft.expression),
    };
  }

  /** A marker names its holder by key, so it must change in the same transaction. */
  async #handOverMarkers({ stored, wanted }: Rewrite): Promise<Action[]> {
    const { session, entity } = this;
    const release = ownerOf(entity, stored);
    const actions: Action[] = [];
    for (const change of markerChanges(entity, wanted, undefined, entity.decodeFields(wanted, markerFields(entity)))) {
      const holder = (await session.readConsistently(entity.table, change.key))?.[OWNER_ATTRIBUTE]?.S;
      if (holder === undefined || holder === release)
        actions.push(markerAction({ ...change, release }, session.shared.now()));
    }
    return actions;
  }
}
