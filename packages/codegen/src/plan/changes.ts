import { getOwn } from '@keyweave/core/engine/attribute-value';
import type { EntityIr } from '../model/ir.ts';
import { type Site, within } from '../problem.ts';
import { EntityComparison } from './entity-changes.ts';
import type { Lock, LockedEntity, LockedTable } from './lock.ts';
import type { PlannedTable } from './plan-table.ts';

/** What stored items need after a change. */
export type ChangeClass = 'harmless' | 'backfill' | 'rewrite' | 'new-table';

export interface ModelChange {
  readonly site: Site;
  readonly class: ChangeClass;
  readonly summary: string;
  /** Present if the change would strand or hide stored items as it stands. */
  readonly remedy?: string | undefined;
}

function patternChanges(
  table: PlannedTable,
  entity: EntityIr,
  before: LockedEntity,
  after: LockedEntity,
): ModelChange[] {
  const [old, current] = [before, after].map(({ patterns }) => Object.entries(patterns)) as [Patterns, Patterns];
  const isAmong = (all: Patterns, { index, signature }: Patterns[number][1]): boolean =>
    all.some(([, each]) => each.index === index && each.signature === signature);
  const added = entity.patterns.flatMap((pattern): ModelChange[] => {
    const locked = after.patterns[pattern.name as string] as Patterns[number][1];
    if (isAmong(old, locked)) return [];
    const summary = Object.hasOwn(before.patterns, pattern.name as string)
      ? 'its keys changed'
      : 'a new access pattern';
    return [
      {
        site: pattern.site,
        class: table.idOf(pattern) ? 'backfill' : 'harmless',
        summary: `${summary}, in ${locked.index}`,
      },
    ];
  });
  const removed = old
    .filter(([name, pattern]) => !isAmong(current, pattern) && !Object.hasOwn(after.patterns, name))
    .map(
      ([name]): ModelChange => ({
        site: within(entity.site, 'indexes'),
        class: 'harmless',
        summary: `${name} was retired`,
      }),
    );
  return [...added, ...removed];
}

type Patterns = [string, LockedEntity['patterns'][string]][];

function tableChanges(table: PlannedTable, before: LockedTable): ModelChange[] {
  const { site, locked } = table;
  const changes: ModelChange[] = [];
  if (before.key !== locked.key)
    changes.push({
      site,
      class: 'new-table',
      summary: `the table's key was ${before.key}, and DynamoDB cannot change it`,
      remedy: 'Keep the key, or declare a new table and copy the items.',
    });
  for (const index of locked.local ?? []) {
    if (!before.local?.includes(index))
      changes.push({
        site,
        class: 'new-table',
        summary: `the local index ${index} is new, and local indexes are fixed when a table is created`,
        remedy: 'Make the pattern global.',
      });
  }
  for (const [name, { marker }] of Object.entries(before.entities)) {
    if (Object.hasOwn(locked.entities, name)) continue;
    const heir = table.entities.find((entity) => formerSelf(entity, table, before) === before.entities[name]);
    if (heir) changes.push({ site: heir.site, class: 'harmless', summary: `it was named ${name}` });
    else
      changes.push({
        site,
        class: 'rewrite',
        summary: `${name} left the model, so its stored items could no longer be read`,
        remedy: `If it was renamed, give the new entity marker: ${JSON.stringify(marker)}.`,
      });
  }
  for (const entity of table.entities) {
    const [old, now] = [formerSelf(entity, table, before), locked.entities[entity.name] as LockedEntity];
    if (old)
      changes.push(...new EntityComparison(entity, old, now).changes, ...patternChanges(table, entity, old, now));
    else changes.push({ site: entity.site, class: 'harmless', summary: 'a new entity' });
  }
  return changes;
}

/** What the lock file has for an entity's items: under its name, or under a name that has gone and had its marker. */
export function formerSelf(
  { name, marker }: EntityIr,
  { entities }: { entities: readonly EntityIr[] },
  before: LockedTable | undefined,
): LockedEntity | undefined {
  if (!before) return undefined;
  const isSame = ([other, locked]: [string, LockedEntity]): boolean =>
    JSON.stringify(locked.marker) === JSON.stringify(marker) && !entities.some((entity) => entity.name === other);
  return getOwn(before.entities, name) ?? Object.entries(before.entities).find(isSame)?.[1];
}

/** How the model differs from the one that the lock file was written for. */
export function modelChanges(tables: readonly PlannedTable[], previous: Lock | undefined): ModelChange[] {
  const changes = tables.flatMap((table) => {
    const before = previous && getOwn(previous.tables, table.name);
    return before ? tableChanges(table, before) : [];
  });
  for (const [name, { absent }] of Object.entries(previous?.tables ?? {})) {
    if (absent || tables.some((table) => table.name === name)) continue;
    const summary = 'the table left the model, so its stored items could no longer be read';
    changes.push({
      site: { kind: 'table', name, path: [] },
      class: 'new-table',
      summary,
      remedy: 'A table cannot be renamed: keep its name.',
    });
  }
  return changes;
}
