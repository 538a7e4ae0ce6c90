import type { LayoutEntry } from '@keyweave/core/client/plan';
import type { CreateTableInput } from '@keyweave/core/engine/table-operations';
import { uniqueConstraints } from '@keyweave/core/model/define-table';
import { type EntityIr, fieldsOf, type IndexIr, type PatternIr, type TableIr, templatesOf } from '../model/ir.ts';
import { refuse, within } from '../problem.ts';
import { digest, type LockedTable, lockedKey } from './lock.ts';
import { collision, rangesOverlap } from './overlap.ts';
import { type Layout, placePatterns } from './place-patterns.ts';
import { tableDefinition } from './table-definition.ts';

/** A table with every access pattern given its place. */
export interface PlannedTable extends TableIr {
  readonly definition: CreateTableInput;
  readonly locked: LockedTable;
  readonly layout: Readonly<Record<string, LayoutEntry>>;
  indexOf(pattern: PatternIr): IndexIr;
  /** Its id in `layout`, if old items need a backfill for it. */
  idOf(pattern: PatternIr): string | undefined;
  /** Whether other entities' items can lie in its ranges. */
  isShared(pattern: PatternIr): boolean;
}

export function expiryId({ name, options }: EntityIr): string {
  return `${name}.ttl.${options.ttl}`;
}

function checkEntitiesApart({ entities, key }: TableIr): void {
  for (const [position, entity] of entities.entries()) {
    for (const other of entities.slice(0, position)) {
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
      const markers = [entity, other].map(({ marker }) => Object.entries(marker));
      const differ = Object.entries(entity.marker).some(
        ([attribute, value]) => (other.marker[attribute] ?? value) !== value,
      );
      const overlap = markers[0]?.some(([attribute]) => attribute in other.marker);
      if (overlap && !differ)
        refuse(
          within(entity.site, 'marker'),
          `${entity.name} and ${other.name} have the same marker`,
          'Give each its own value.',
        );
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
  const all = table.entities.flatMap((entity) => [entity.key, ...entity.patterns]);
  const isShared = (pattern: PatternIr): boolean =>
    pattern.declaredIndex !== undefined ||
    all.some((other) => other !== pattern && indexOf(other) === indexOf(pattern) && rangesOverlap(pattern, other));
  const layout = Object.fromEntries(table.entities.flatMap((entity) => layoutEntries(entity, indexOf, idOf)));
  return { ...table, definition, locked: lockedTable(table, placed), layout, indexOf, idOf, isShared };
}

function layoutEntries(
  entity: EntityIr,
  indexOf: PlannedTable['indexOf'],
  idOf: PlannedTable['idOf'],
): [string, LayoutEntry][] {
  const entries: [string, LayoutEntry][] = [];
  for (const pattern of [entity.key, ...entity.patterns]) {
    const id = idOf(pattern);
    const { signature } = lockedKey(pattern);
    const index = indexOf(pattern).name;
    if (id)
      entries.push([
        id,
        {
          entity: entity.name,
          kind: index ? 'pattern' : 'key',
          name: pattern.name ?? 'key',
          ...(index && { index }),
          signature,
        },
      ]);
  }
  for (const fields of uniqueConstraints(entity.options)) {
    const signature = digest(entity.options.uniqueMarker ? ['shared', fields] : fields);
    entries.push([
      `${entity.name}.unique.${signature}`,
      { entity: entity.name, kind: 'unique', name: fields.join('+'), signature },
    ]);
  }
  const { ttl } = entity.options;
  if (ttl !== undefined)
    entries.push([expiryId(entity), { entity: entity.name, kind: 'ttl', name: ttl, signature: digest(ttl) }]);
  return entries;
}

function lockedTable(table: TableIr, { slots, placements, retired }: Layout): LockedTable {
  const entities = table.entities.map(({ name, key, patterns }) => {
    const locked = patterns
      .toSorted((a, b) => ((a.name as string) < (b.name as string) ? -1 : 1))
      .map((pattern) => {
        const placement = placements.get(pattern);
        return [
          pattern.name,
          { index: placement?.index.name, ...lockedKey(pattern), generation: placement?.generation },
        ];
      });
    return [name, { key: lockedKey(key), patterns: Object.fromEntries(locked) }];
  });
  return {
    indexes: Object.fromEntries(
      slots.map(({ name, local, projection }) => [name, { local, project: projection ?? 'all' }]),
    ),
    entities: Object.fromEntries(entities),
    retired,
  };
}
