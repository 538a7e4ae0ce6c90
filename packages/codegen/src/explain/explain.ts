import { writeUnits } from '@keyweave/core/capacity/units';
import type { Entity } from '@keyweave/core/client/entity';
import type { Session } from '@keyweave/core/client/session';
import { managedFields } from '@keyweave/core/client/writes/managed-fields';
import { UpdateIntent } from '@keyweave/core/client/writes/update';
import type { Item } from '@keyweave/core/engine/attribute-value';
import { TABLE } from '@keyweave/core/estimate/item-cost';
import { madeUpValues } from '@keyweave/core/estimate/made-up-values';
import { type WriteVerb, writeCost } from '@keyweave/core/estimate/write-cost';
import { itemSize } from '@keyweave/core/values/size';
import { attributesOf, type PatternIr, templateSource } from '../model/ir.ts';
import type { PlannedTable } from '../plan/plan-table.ts';
import { type Advice, adviceOn } from './advice.ts';
import { sparseness } from './outline.ts';

export interface PatternReport {
  /** As it is called: `Order.byStatus`, or a collection's name. */
  readonly name: string;
  readonly entities: readonly string[];
  /** Absent for the table itself. */
  readonly index: string | undefined;
  /** For a call that gives only the partition's fields. */
  readonly keyCondition: string;
  /** The keys of a made-up item. */
  readonly example: Readonly<Record<string, string>>;
  /** For each megabyte read, or less. */
  readonly requests: number;
  /** What an item needs to be in the index. */
  readonly sparse: string | undefined;
}

export interface WriteReport {
  readonly requests: number;
  readonly units: number;
  /** The indexes that it writes to. */
  readonly indexes: readonly string[];
}

export interface EntityReport {
  readonly name: string;
  /** The size of the made-up item that the figures are for. */
  readonly bytes: number;
  /** What a create costs, over what the item alone would. */
  readonly amplification: number;
  readonly writes: Readonly<Record<Exclude<WriteVerb, 'update'>, WriteReport>>;
  /** Setting one of these alone reads the item first. Any other update of one field is one request. */
  readonly updatesThatRead: readonly string[];
}

export interface TableReport {
  readonly name: string;
  readonly patterns: readonly PatternReport[];
  readonly entities: readonly EntityReport[];
  readonly advice: readonly Advice[];
}

function keyConditionOf({ partition, sort, shards }: PatternIr, attributes: readonly string[]): string {
  const equal = partition.map(
    (template, position) => `${attributes[position]} = '${templateSource(template)}${shards ? '#{shard}' : ''}'`,
  );
  const [first] = sort;
  const prefix = first?.literals[0];
  const attribute = attributes[partition.length];
  return [
    ...equal,
    ...(!prefix
      ? []
      : [
          first.fields.length > 0 || first.open
            ? `begins_with(${attribute}, '${prefix}')`
            : `${attribute} = '${prefix}'`,
        ]),
  ].join(' AND ');
}

function patternReport(
  table: PlannedTable,
  name: string,
  pattern: PatternIr,
  members: readonly PatternIr[],
  item: Item,
): PatternReport {
  const index = table.indexOf(members[0] as PatternIr);
  const attributes = attributesOf(index);
  return {
    name,
    entities: members.map((member) => member.entity),
    index: index.name,
    keyCondition: keyConditionOf(pattern, attributes),
    example: Object.fromEntries(
      attributes.map((attribute) => [attribute, Object.values(item[attribute] ?? {})[0] ?? '']),
    ),
    requests: pattern.shards ?? 1,
    sparse: sparseness(pattern),
  };
}

/** The made-up item, as it is when it is in this pattern's index. */
function exampleItem(entity: Entity, { when }: PatternIr): Item {
  return entity.encode({
    ...madeUpValues(entity),
    ...Object.fromEntries(Object.entries(when).map(([field, [value]]) => [field, value])),
  });
}

function entityReport(entity: Entity): EntityReport {
  const sample = { values: madeUpValues(entity), padding: 0 };
  const report = (verb: WriteVerb): WriteReport => {
    const { requests, write } = writeCost(entity, verb, sample, undefined, false);
    return {
      requests,
      units: [...write.values()].reduce((sum, units) => sum + units),
      indexes: [...write.keys()].filter((name) => name !== TABLE),
    };
  };
  const fixed = [...entity.keyFields, ...managedFields(entity), ...(entity.options.readOnly ?? [])];
  const key = Object.fromEntries(entity.keyFields.map((field) => [field, sample.values[field]]));
  const needsRead = (field: string): boolean =>
    !new UpdateIntent(
      entity,
      'update',
      key,
      [{ operation: 'set', path: entity.path(field), value: sample.values[field] }],
      undefined,
    ).plan(undefined, 0);
  const bytes = itemSize(entity.encode(sample.values));
  const writes = { create: report('create'), put: report('put'), delete: report('delete') };
  const updatesThatRead = Object.keys(entity.plan.members).filter(
    (field) => !fixed.includes(field) && needsRead(field),
  );
  return { name: entity.name, bytes, amplification: writes.create.units / writeUnits(bytes), writes, updatesThatRead };
}

/** Describes a compiled model. `session` is that of a client generated from it; nothing is sent. */
export function explain(tables: readonly PlannedTable[], session: Session): TableReport[] {
  const running = (name: string): Entity => session.shared.entities.get(name) as Entity;
  return tables.map((table) => {
    const own = table.entities.flatMap((entity) =>
      [entity.key, ...entity.patterns].map((pattern) =>
        patternReport(
          table,
          `${entity.name}.${pattern.name ?? 'query'}`,
          pattern,
          [pattern],
          exampleItem(running(entity.name), pattern),
        ),
      ),
    );
    const shared = table.collections.map(({ name, common, patterns }) =>
      patternReport(table, name, common, patterns, exampleItem(running(common.entity), patterns[0] as PatternIr)),
    );
    const entities = table.entities.map(({ name }) => entityReport(running(name)));
    return { name: table.name, patterns: [...own, ...shared], entities, advice: adviceOn(table, entities) };
  });
}
