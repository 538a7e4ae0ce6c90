import { createHash } from 'node:crypto';
import { Expression, joined } from '../../client/expression.ts';
import { write } from '../../client/writes/write.ts';
import { type AttributeValue, getOwn, type Item, setOwn } from '../../engine/attribute-value.ts';
import type { PutItemInput } from '../../engine/item-operations.ts';
import { isServiceError } from '../../engine/service-error.ts';
import { KeyweaveError } from '../../errors.ts';
import { isReserved } from '../../keys/reserved.ts';
import { canonicalNumber } from '../../values/number.ts';
import { at, type Reading } from '../fields/read-value.ts';
import { readNumber } from '../fields/spelling.ts';
import { looseName } from '../formats/csv-header.ts';
import { type RowContent, RowProblem } from '../formats/row.ts';
import { withDeclaredKeys } from '../formats/workbench.ts';
import { keyAttributesOf, type Target } from '../target.ts';
import { EntityRows } from './entity-rows.ts';
import type { ImportIntent } from './import-intent.ts';

export interface RowWrite {
  /** Equal for rows of one key. */
  readonly id: string;
  send(): Promise<unknown>;
}

/** Decides how each row is written. An entity's items always go through it, which keeps its keys and markers right. */
export class RowWrites {
  readonly #keys: readonly string[];
  readonly #entities: readonly EntityRows[];
  readonly #named: EntityRows | undefined;
  readonly #seen = new Set<string>();

  constructor(
    readonly target: Target,
    readonly reading: Reading,
    readonly overwrite: boolean,
  ) {
    this.#keys = keyAttributesOf(target.live);
    this.#entities = (target.table?.entities ?? []).map((entity) => new EntityRows(entity, reading, overwrite));
    this.#named = this.#entities.find(({ entity }) => entity === target.entity);
  }

  /** Gives nothing for one of Keyweave's own items, which describe the table that they came from, or for a repeat. */
  of(given: RowContent): RowWrite | undefined {
    const { AttributeDefinitions } = this.target.live;
    const row = given.looseKeys ? { ...given, item: withDeclaredKeys(given.item, AttributeDefinitions) } : given;
    if (row.looseKeys && this.#isRepeat(row.item)) return undefined;
    const named = this.#named;
    if (named && !this.#isStored(row, named)) return this.#through(named.fromFields(row));
    const item = this.#keyed(row);
    if (isReserved(item[this.#keys[0] as string] as AttributeValue)) return undefined;
    const owner = this.#entities.find(({ entity }) => entity.plan.owns(item));
    if (named && owner !== named)
      throw new RowProblem(`this item is no ${named.entity.name}. Leave out --entity to import a whole table's items`);
    if (owner) return this.#through(owner.fromStored(item, named !== undefined));
    return { id: this.#idOf(item), send: () => this.#put(item) };
  }

  /** NoSQL Workbench can list one item under several facets. */
  #isRepeat(item: Item): boolean {
    const attributes = Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1));
    const digest = createHash('sha256').update(JSON.stringify(attributes)).digest('base64');
    return this.#seen.size === this.#seen.add(digest).size;
  }

  /** Whether a row is an item with its key attributes. Where those are fields, only its types or marker can tell. */
  #isStored({ item, typing }: RowContent, { entity }: EntityRows): boolean {
    if (!this.#keys.every((name) => Object.hasOwn(item, name))) return false;
    return typing === 'dynamodb' || Object.keys(entity.plan.marker).some((name) => Object.hasOwn(item, name));
  }

  #through(intent: ImportIntent): RowWrite {
    return { id: this.#idOf(intent.key), send: () => write(this.target.session, intent, 'none') };
  }

  #idOf(item: Item): string {
    const values = this.#keys.map((name) => item[name] as AttributeValue);
    return JSON.stringify(values.map(({ S, N, B }) => S ?? B ?? (N && canonicalNumber(N))));
  }

  /** Gives the key attributes of a file without types the names and types that the table declares. */
  #keyed({ item, typing, continental }: RowContent): Item {
    const { live, table } = this.target;
    for (const { AttributeName: name, AttributeType: type } of typing === 'dynamodb' ? [] : live.AttributeDefinitions) {
      const isNamed = (each: string): boolean => typing === 'text' && looseName(each) === looseName(name);
      const found = Object.hasOwn(item, name) ? name : Object.keys(item).find(isNamed);
      if (found === undefined) continue;
      const value = item[found] as AttributeValue;
      const text =
        type === 'N' ? value.S && at(name, () => readNumber(value.S as string, this.reading, continental)) : value.S;
      if (found !== name) delete item[found];
      setOwn(item, name, text === undefined ? value : { [type]: text });
    }
    const missing = this.#keys.find((name) => getOwn(item, name) === undefined);
    if (missing === undefined) return item;
    throw new RowProblem(
      `the key attribute ${missing} is missing${table ? '. For rows of fields, name an --entity' : ''}`,
    );
  }

  async #put(item: Item): Promise<void> {
    const { session, live } = this.target;
    const expression = new Expression();
    const terms = this.overwrite
      ? this.#notAnEntity(expression)
      : [expression.equals(this.#keys[0] as string, undefined)];
    const request: PutItemInput = { TableName: live.TableName, Item: item };
    if (terms.length > 0) request.ConditionExpression = terms.join(' AND ');
    try {
      await session.sendRaw('PutItem', expression.attachTo(request), this.overwrite);
    } catch (error) {
      if (!isServiceError(error, 'ConditionalCheckFailedException')) throw session.failure(error);
      if (this.overwrite)
        throw new RowProblem("it would replace an item that holds unique values, and is not that entity's");
      throw new KeyweaveError('AlreadyExists', 'an item with this key exists');
    }
  }

  /** Replacing such an item behind its entity's back would leave its unique values taken for good. */
  #notAnEntity(expression: Expression): string[] {
    return this.#entities
      .map(({ entity }) => (entity.unique.length > 0 ? Object.entries(entity.plan.marker) : []))
      .filter((marker) => marker.length > 0)
      .map(
        (marker) =>
          `NOT ${joined(
            'AND',
            marker.map(([name, value]) => expression.equals(name, value)),
          )}`,
      );
  }
}
