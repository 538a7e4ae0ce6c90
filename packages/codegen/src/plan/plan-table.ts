import type { LayoutEntry } from '@keyweave/core/client/plan';
import type { CreateTableInput } from '@keyweave/core/engine/table-operations';
import { keyText } from '@keyweave/core/push/live-table';
import { fieldsOf, type IndexIr, type PatternIr, type TableIr, templatesOf } from '../model/ir.ts';
import { refuse } from '../problem.ts';
import { formerSelf } from './changes.ts';
import { checkMarkersApart } from './check-markers.ts';
import { layoutEntries } from './layout-entries.ts';
import { type LockedEntity, type LockedTable, lockedKey } from './lock.ts';
import { lockedShape } from './locked-shape.ts';
import { collision, rangesOverlap } from './overlap.ts';
import { type Layout, placePatterns } from './place-patterns.ts';
import { addTo, neighboursAmong } from './range-index.ts';
import { tableDefinition } from './table-definition.ts';

/** A table with every access pattern given its place. */
export interface PlannedTable extends TableIr {
  readonly definition: CreateTableInput;
  readonly locked: LockedTable;
  readonly layout: Readonly<Record<string, LayoutEntry>>;
  indexOf(pattern: PatternIr): IndexIr;
  /** Its id in `layout`, if old items need a backfill for it. */
  idOf(pattern: PatternIr): string | undefined;
  /** Whether other entities' items can lie in the ranges of a pattern, or of a collection's patterns. */
  isShared(patterns: readonly PatternIr[]): boolean;
}

function checkEntitiesApart({ entities, key }: TableIr): void {
  const neighboursOf = neighboursAmong(entities.map((entity) => entity.key));
  for (const [position, entity] of entities.entries()) {
    const neighbours = new Set(neighboursOf(entity.key));
    for (const other of neighbours.size === 0 ? [] : entities.slice(0, position)) {
      if (!neighbours.has(other.key)) continue;
      const example = collision(entity.key, other.key)?.map(
        (text, part) => `${[...key.partition, ...key.sort][part]} '${text}'`,
      );
      if (example) {
        refuse(
          entity.key.site,
          `${entity.name} and ${other.name} can get the same key, such as ${example.join(' with ')}, and one would overwrite the other`,
          'Start their sort keys, or their partition keys, with different text.',
        );
      }
    }
  }
}

/** Items that have yet to move still lie under their former keys. */
function checkFormerKeysApart({ entities }: TableIr): void {
  for (const entity of entities) {
    for (const { formerKey, site } of entity.upgrades) {
      const other = formerKey && entities.find((each) => each !== entity && collision(formerKey, each.key));
      if (other) {
        refuse(
          site,
          `${other.name} can get a key that a stored ${entity.name} still has, and would overwrite it`,
          `Start a key of ${other.name} with different text.`,
        );
      }
    }
  }
}

/** DynamoDB fills an index on stored attributes itself. Only what Keyweave computes needs a backfill. */
function needsBackfill(pattern: PatternIr): boolean {
  const templates = templatesOf(pattern);
  return (
    templates.some((template) => !template.borrowed) ||
    fieldsOf(templates).some((field) => field.fallback !== undefined)
  );
}

export function planTable(table: TableIr, lock: LockedTable | undefined): PlannedTable {
  checkEntitiesApart(table);
  checkFormerKeysApart(table);
  checkMarkersApart(table.entities);
  const placed = placePatterns(table, lock);
  const indexOf = (pattern: PatternIr): IndexIr => placed.placements.get(pattern)?.index ?? table.key;
  const used = new Set([...placed.placements.values()].map(({ index }) => index));
  const definition = tableDefinition(
    table,
    [...table.declaredIndexes, ...placed.slots.filter((index) => used.has(index))],
    indexOf,
  );
  const idOf = (pattern: PatternIr): string | undefined => {
    if (!needsBackfill(pattern)) return undefined;
    return [
      pattern.entity,
      indexOf(pattern).name ?? 'key',
      lockedKey(pattern).signature,
      placed.placements.get(pattern)?.generation,
    ]
      .filter(Boolean)
      .join('.');
  };
  const byIndex = new Map<IndexIr, PatternIr[]>();
  for (const entity of table.entities)
    for (const pattern of [entity.key, ...entity.patterns]) addTo(byIndex, indexOf(pattern), pattern);
  const neighbours = new Map([...byIndex].map(([index, patterns]) => [index, neighboursAmong(patterns)]));
  const isShared = (patterns: readonly PatternIr[]): boolean =>
    patterns.some(
      (pattern) =>
        pattern.declaredIndex !== undefined ||
        (neighbours.get(indexOf(pattern))?.(pattern) ?? []).some(
          (other) => !patterns.includes(other) && rangesOverlap(pattern, other),
        ),
    );
  const locked = lockedTable(table, placed, definition, lock);
  const entries = table.entities.flatMap((entity) =>
    layoutEntries(entity, locked.entities[entity.name] as LockedEntity, { indexOf, idOf }),
  );
  const layout = Object.fromEntries(entries);
  return { ...table, definition, locked, layout, indexOf, idOf, isShared };
}

function lockedTable(
  table: TableIr,
  { slots, placements, retired }: Layout,
  definition: CreateTableInput,
  before: LockedTable | undefined,
): LockedTable {
  const entities = table.entities.map((entity) => {
    const { name, key, patterns } = entity;
    const locked = patterns
      .toSorted((a, b) => ((a.name as string) < (b.name as string) ? -1 : 1))
      .map((pattern) => {
        const placement = placements.get(pattern);
        return [
          pattern.name,
          { index: placement?.index.name, ...lockedKey(pattern), generation: placement?.generation },
        ];
      });
    return [
      name,
      {
        key: lockedKey(key),
        patterns: Object.fromEntries(locked),
        ...lockedShape(entity, formerSelf(entity, table, before)),
      },
    ];
  });
  const { KeySchema, AttributeDefinitions, LocalSecondaryIndexes } = definition;
  return {
    key: keyText(KeySchema, AttributeDefinitions),
    local: LocalSecondaryIndexes?.map(
      (index) => `${index.IndexName} on ${keyText(index.KeySchema.slice(1), AttributeDefinitions)}`,
    ),
    indexes: Object.fromEntries(
      slots.map(({ name, local, projection }) => [name, { local, project: projection ?? 'all' }]),
    ),
    entities: Object.fromEntries(entities),
    retired,
  };
}
