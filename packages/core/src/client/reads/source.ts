import type { AttributeValue, Item } from '../../engine/attribute-value.ts';
import type { QueryInput, ScanInput } from '../../engine/item-operations.ts';
import { invalidInput } from '../../errors.ts';
import { type Range, rangeHolds, spans } from '../../keys/range.ts';
import { valuesEqual } from '../../values/compare.ts';
import { conditionText, liveTerms } from '../conditions/condition.ts';
import { type ItemTest, itemTest } from '../conditions/evaluate.ts';
import { inShard } from '../derivations.ts';
import type { Entity } from '../entity.ts';
import { Expression, joined } from '../expression.ts';
import type { Pattern } from '../plan.ts';
import type { Session } from '../session.ts';
import type { Table } from '../table.ts';
import { scoped, tenantField } from '../tenant.ts';
import { type KeyCondition, type KeyQuestion, keyCondition } from './key-condition.ts';
import { relationFields } from './relations.ts';
import { checkProjected, projectionText, Selection } from './selection.ts';

/** What a query reads: one entity's access pattern, a collection, or an entity's items in the whole table. */
export interface Target {
  /** As in `Order.byStatus`, for messages. */
  readonly label: string;
  readonly entities: readonly Entity[];
  /** Absent for a scan. */
  readonly pattern: Pattern | undefined;
  /** The layout ids that must be backfilled before it can answer. */
  readonly requires: readonly string[];
}

/** Everything that a builder has been told. */
export interface Question extends KeyQuestion {
  /** Each condition is for the entity named beside it. */
  readonly where?: readonly (readonly [entity: string, condition: unknown])[];
  readonly select?: readonly string[];
  readonly include?: readonly string[];
  readonly desc?: boolean;
  readonly consistent?: boolean;
  readonly hydrate?: boolean;
  readonly segments?: { readonly total: number; readonly only?: number };
}

/** One of the reads that make up a query: a shard of the partition, or a segment of the scan. */
export interface Lane {
  readonly number: number;
  readonly range: Range;
  /** Where `range` asks for more than the query does: the limits of what is kept, and those that end the lane. */
  readonly trim?: { readonly kept: Range; readonly end: Range };
}

/** A question worked out into requests. */
export class Source {
  readonly entity: Entity;
  readonly table: Table;
  readonly key: KeyCondition | undefined;
  /** The attributes that say where in the index an item stands. */
  readonly positionAttributes: readonly string[];
  readonly selections: readonly Selection[];
  /** The fields that conditions read. */
  readonly tested = new Set<string>();
  readonly now: number;
  readonly #where: NonNullable<Question['where']>;
  /** The conditions that the client applies, as a query's filter may not name the key attributes. */
  readonly #ownTests: (readonly [Entity, ItemTest])[] = [];

  constructor(
    readonly session: Session,
    readonly target: Target,
    readonly question: Question,
  ) {
    const { entities, pattern, label } = target;
    this.entity = entities[0] as Entity;
    this.table = this.entity.table;
    this.now = entities.some((entity) => entity.options.ttl !== undefined) ? session.shared.now() : 0;
    this.#where = question.where ?? [];
    const tenant = tenantField(session, this.entity);
    const isInKey =
      tenant !== undefined &&
      pattern?.parts.slice(0, pattern.partitionParts).some((part) => part.fields.includes(tenant));
    if (tenant !== undefined && !isInKey) {
      this.#where = [
        ...this.#where,
        ...entities.map(
          (entity) => [entity.name, { [tenant]: entity.keyValue(tenant, session.options.tenant) }] as const,
        ),
      ];
    }
    if (pattern && this.#where.length > 0)
      this.#where = this.#where.filter((each) => !this.#takeOver(pattern, ...each));
    this.key =
      pattern &&
      keyCondition(
        this.entity,
        label,
        pattern,
        isInKey ? { ...question, given: scoped(session, this.entity, question.given) } : question,
      );
    this.positionAttributes = pattern?.index
      ? [...new Set([...pattern.parts.map((part) => part.attribute), ...this.table.keyAttributes])]
      : this.table.keyAttributes;
    this.selections = entities.map(
      (entity) => new Selection(entity, question.select, this.isHydrated ? undefined : pattern?.projected),
    );
    if (question.consistent && pattern?.index && !pattern.local) {
      throw invalidInput(`${label}: a global index cannot be read consistently. Use the primary key or a local index`);
    }
    for (const name of question.include ?? []) {
      for (const field of Object.values(relationFields(this.entity, name)))
        checkProjected(this.entity, this.isHydrated ? undefined : pattern?.projected, field);
    }
  }

  #takeOver({ parts, projected }: Pattern, name: string, condition: unknown): boolean {
    const entity = this.session.shared.entities.get(name) as Entity;
    const isKey = (field: string): boolean => parts.some((part) => part.attribute === entity.attributeOf(field));
    if (!parts.some(({ fields }) => fields.some((field) => Object.hasOwn(entity.plan.members, field) && isKey(field))))
      return false;
    const test = itemTest(entity, condition);
    if (!test.fields.some(isKey)) return false;
    for (const field of test.fields) {
      checkProjected(entity, projected, field);
      this.tested.add(field);
    }
    this.#ownTests.push([entity, test]);
    return true;
  }

  get isHydrated(): boolean {
    return this.question.hydrate === true && this.target.pattern?.projected !== undefined;
  }

  lanes(): Lane[] {
    const { segments } = this.question;
    const range = this.key?.range ?? {};
    if (segments?.only !== undefined) return [{ number: segments.only, range }];
    const count = segments?.total ?? this.target.pattern?.shards ?? 1;
    return count === 1 ? [{ number: 0, range }] : Array.from({ length: count }, (_, number) => ({ number, range }));
  }

  /** The key attributes that are the same for all of a lane's items. */
  fixedAttributes(lane: number): Item {
    const { pattern } = this.target;
    const equal = this.key?.equal ?? {};
    if (!pattern?.shards) return equal;
    const attribute = pattern.parts[0]?.attribute as string;
    return { ...equal, [attribute]: inShard(equal[attribute] as AttributeValue, lane) };
  }

  /** Whether DynamoDB's own count of a lane's matches would be the answer. */
  isCountable(lane: Lane): boolean {
    return this.#canFilterByEntity() && excluded(lane.range).length === 0 && this.#ownTests.length === 0;
  }

  /** The items of a reply that belong in the answer. */
  keep(lane: Lane, items: Item[]): Item[] {
    const { entities } = this.target;
    const ends = excluded(lane.range);
    return items.filter((item) => {
      for (const end of ends) if (valuesEqual(item[this.key?.attribute as string], end)) return false;
      if (lane.trim && !this.isWithin(lane.trim.kept, item)) return false;
      for (const [entity, test] of this.#ownTests) if (entity.plan.owns(item) && !test.holds(item)) return false;
      for (const entity of entities) if (entity.isLive(item, this.now)) return true;
      return false;
    });
  }

  isWithin(range: Range, position: Item): boolean {
    const attribute = this.key?.attribute;
    return attribute === undefined || rangeHolds(range, position[attribute] as AttributeValue);
  }

  /** Gives nothing for a range that holds no key. */
  request(lane: Lane, reverse: boolean, counting = false): (QueryInput & ScanInput) | undefined {
    if (!spans(lane.range.lower, lane.range.upper)) return undefined;
    const { question, target } = this;
    const expression = new Expression();
    const request: QueryInput & ScanInput = { TableName: this.table.name };
    if (target.pattern?.index) request.IndexName = target.pattern.index;
    if (this.key) request.KeyConditionExpression = this.#keyText(expression, lane);
    if (reverse !== (question.desc === true)) request.ScanIndexForward = false;
    if (question.consistent) request.ConsistentRead = true;
    if (question.segments) Object.assign(request, { Segment: lane.number, TotalSegments: question.segments.total });
    const filter = this.#filterText(expression, counting);
    if (filter) request.FilterExpression = filter;
    const fields = counting
      ? []
      : question.select && !question.include && !this.isHydrated
        ? this.selections[0]?.fields
        : undefined;
    if (counting && this.isCountable(lane)) request.Select = 'COUNT';
    else if (fields && target.entities.length === 1 && this.#ownTests.length === 0)
      request.ProjectionExpression = projectionText(
        this.entity,
        expression,
        fields,
        this.positionAttributes,
        !target.pattern?.projected,
      );
    return expression.attachTo(request);
  }

  #keyText(expression: Expression, { number, range: { prefix, lower, upper } }: Lane): string {
    const equal = this.fixedAttributes(number);
    let text = '';
    for (const attribute in equal) text += `${text && ' AND '}${expression.equals(attribute, equal[attribute])}`;
    const limit = lower ?? upper;
    if (prefix === undefined && !limit) return text;
    const name = expression.name(this.key?.attribute as string);
    if (!limit) return `${text} AND begins_with(${name}, ${expression.value({ S: prefix as string })})`;
    if (lower && upper)
      return `${text} AND ${name} BETWEEN ${expression.value(lower.value)} AND ${expression.value(upper.value)}`;
    return `${text} AND ${name} ${lower ? '>' : '<'}${limit.inclusive ? '=' : ''} ${expression.value(limit.value)}`;
  }

  /** The client always checks whose an item is. The server is asked to as well where that saves transfer, or for a count. */
  #filterText(expression: Expression, counting: boolean): string | undefined {
    const { entities, pattern, label } = this.target;
    const isMixed = entities.length > 1 && this.#where.length > 0;
    const byEntity = (counting || isMixed || !pattern || pattern.shared) && this.#canFilterByEntity();
    if (!byEntity && this.#where.length === 0) return undefined;
    if (isMixed && !byEntity)
      throw invalidInput(`${label}: conditions on a collection need its entities to have markers outside the key`);
    const branches = entities.map((entity) => {
      const onField = (field: string): void => {
        checkProjected(entity, pattern?.projected, field);
        this.tested.add(field);
      };
      const conditions = this.#where.filter(([name]) => name === entity.name);
      const terms = conditions.map(([, condition]) =>
        conditionText({ entity, expression, onField, present: true }, condition),
      );
      return joined('AND', byEntity ? [...liveTerms(entity, expression, this.now), ...terms] : terms);
    });
    return joined('OR', branches);
  }

  /** A query's filter may not name its key attributes. */
  #canFilterByEntity(): boolean {
    const { entities, pattern } = this.target;
    return entities.every((entity) => {
      const { ttl } = entity.options;
      const attributes = Object.keys(entity.plan.marker);
      if (attributes.length === 0) return false;
      if (ttl !== undefined) attributes.push(entity.attributeOf(ttl));
      return !pattern?.parts.some((part) => attributes.includes(part.attribute));
    });
  }
}

const NONE: readonly AttributeValue[] = [];

/** `BETWEEN` includes both ends, so an end that the caller left out is dropped by the client. */
function excluded({ lower, upper }: Range): readonly AttributeValue[] {
  return lower && upper ? [lower, upper].filter((limit) => !limit.inclusive).map((limit) => limit.value) : NONE;
}
