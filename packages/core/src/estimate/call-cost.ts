import { amount, checkMembers } from '../capacity/amounts.ts';
import { readUnits } from '../capacity/units.ts';
import type { Entity } from '../client/entity.ts';
import type { Pattern } from '../client/plan.ts';
import type { Session } from '../client/session.ts';
import type { Table } from '../client/table.ts';
import { type Changes, OPERATIONS, parseChanges } from '../client/writes/changes.ts';
import { getOwn } from '../engine/attribute-value.ts';
import { invalidInput } from '../errors.ts';
import { itemSize } from '../values/size.ts';
import { entryIn, indexesOf, TABLE } from './item-cost.ts';
import { named, type Sampled, storedForm } from './samples.ts';
import type { Call } from './workload.ts';
import { type CallCost, type WriteVerb, writeCost } from './write-cost.ts';

const PAGE_BYTES = 1024 * 1024;
const WRITES: readonly string[] = ['create', 'put', 'update', 'delete'] satisfies WriteVerb[];

export function mean(values: readonly number[]): number {
  return values.length === 0 ? 0 : values.reduce((sum, value) => sum + value, 0) / values.length;
}

function meanCost(costs: readonly CallCost[]): CallCost {
  const side = (kind: 'read' | 'write'): Map<string, number> => {
    const names = new Set(costs.flatMap((cost) => [...cost[kind].keys()]));
    return new Map([...names].map((name) => [name, mean(costs.map((cost) => cost[kind].get(name) ?? 0))]));
  };
  return { requests: mean(costs.map((cost) => cost.requests)), read: side('read'), write: side('write') };
}

/** The sizes of the samples' entries in an index, for those that are in it. */
export function entrySizes(entity: Entity, { samples }: Sampled, indexName: string | undefined): number[] {
  const index = indexesOf(entity.table).find(({ IndexName }) => IndexName === indexName);
  return samples
    .map((sample) => entryIn(entity.table, index, storedForm(entity, sample)))
    .filter((entry) => entry !== undefined)
    .map(itemSize);
}

/** Prices the calls of one workload. */
export class CallPricer {
  constructor(
    readonly session: Session,
    readonly populations: ReadonlyMap<string, Sampled>,
  ) {}

  /** `field` names the call in errors. */
  price(call: Call, field: string): CallCost & { table: Table } {
    checkMembers(field, call, ['call', 'perSecond', 'items', 'consistent', 'transactional', 'changes']);
    const refuse = (member: string, cause: string): never => {
      throw invalidInput(`${field}.${member} ${cause}`, { fields: [`${field}.${member}`] });
    };
    const [name = '', method, ...rest] = String(call.call).split('.');
    const entity = this.session.shared.entities.get(name);
    const isWrite = WRITES.includes(method as string);
    if (call.changes !== undefined && method !== 'update' && method !== 'put')
      refuse('changes', 'is only for update and put');
    if (call.items !== undefined && (isWrite || method === 'get'))
      refuse('items', 'is only for queries. Give a higher perSecond');
    if (entity && rest.length === 0 && (isWrite || method === 'get')) {
      if (method === 'update' && call.changes === undefined)
        refuse('changes', 'must say what the update changes, as the cost of its indexes depends on that');
      if (call.changes !== undefined) checkMembers(`${field}.changes`, call.changes, OPERATIONS);
      return {
        table: entity.table,
        ...named(`${field}.changes`, () => this.#single(entity, method as WriteVerb | 'get', call)),
      };
    }
    const query =
      (rest.length === 0 && this.#query(name, entity, method)) ||
      refuse(
        'call',
        `is not a get, create, put, update, delete, query or collection of this model: ${JSON.stringify(call.call)}`,
      );
    if (call.transactional || (call.consistent && query.pattern.index && !query.pattern.local))
      refuse(call.transactional ? 'transactional' : 'consistent', 'does not apply to this query');
    const counts =
      typeof call.items === 'object'
        ? call.items
        : { [entity?.name ?? refuse('items', 'must give the number of items for each entity')]: call.items };
    const { table } = query.entities[0] as Entity;
    // Items of other entities in the range are read, and paid for, too.
    checkMembers(
      `${field}.items`,
      counts,
      table.entities.map((member) => member.name),
    );
    let bytes = 0;
    for (const member of table.entities.filter(({ name }) => Object.hasOwn(counts, name))) {
      const count = amount(
        typeof call.items === 'object' ? `${field}.items.${member.name}` : `${field}.items`,
        counts[member.name],
      );
      const sizes = entrySizes(member, this.#population(member), query.pattern.index);
      if (count > 0 && sizes.length === 0)
        refuse('call', `reads an index that none of the samples of ${member.name} is in. Add one that is`);
      bytes += count * mean(sizes);
    }
    const shards = query.pattern.shards ?? 1;
    const units = shards * readUnits(bytes / shards, call.consistent ? 'strong' : 'eventual');
    const requests = shards * Math.max(1, Math.ceil(bytes / shards / PAGE_BYTES));
    return { table, requests, read: new Map([[query.pattern.index ?? TABLE, units]]), write: new Map() };
  }

  #population(entity: Entity): Sampled {
    return this.populations.get(entity.name) as Sampled;
  }

  #single(entity: Entity, method: WriteVerb | 'get', { changes, consistent, transactional = false }: Call): CallCost {
    const costs = this.#population(entity).samples.map((sample): CallCost => {
      if (method !== 'get')
        return writeCost(
          entity,
          method,
          sample,
          changes ? parseChanges(entity, sample.values, changes as Changes, false) : undefined,
          transactional,
        );
      const units = readUnits(
        itemSize(storedForm(entity, sample)),
        transactional ? 'transactional' : consistent ? 'strong' : 'eventual',
      );
      return { requests: 1, read: new Map([[TABLE, units]]), write: new Map() };
    });
    return meanCost(costs);
  }

  #query(
    name: string,
    entity: Entity | undefined,
    method: string | undefined,
  ): { entities: Entity[]; pattern: Pattern } | undefined {
    if (entity) {
      const pattern = method === 'query' ? entity.plan.key : getOwn(entity.plan.patterns, method ?? '');
      return pattern && { entities: [entity], pattern };
    }
    for (const table of method === undefined ? this.session.shared.tables : []) {
      const collection = table.plan.collections.find((each) => each.name === name);
      if (collection) return { entities: table.membersOf(name), pattern: collection.pattern };
    }
    return undefined;
  }
}
