import type { IndexIr, KeyTemplate, PatternIr, TableIr } from '../model/ir.ts';
import { splitTemplate } from '../model/read-template.ts';
import { refuse } from '../problem.ts';
import { type LockedTable, lockedKey, type RetiredPattern } from './lock.ts';
import { rangesOverlap } from './overlap.ts';
import { addTo } from './range-index.ts';
import { MAX_INDEXES } from './table-definition.ts';

export interface Placement {
  readonly index: IndexIr;
  readonly generation: number | undefined;
}

export interface Layout {
  readonly placements: ReadonlyMap<PatternIr, Placement>;
  /** The compiler's indexes, with those that hold only retired patterns. */
  readonly slots: readonly IndexIr[];
  readonly retired: readonly RetiredPattern[];
}

interface Slot {
  readonly index: IndexIr;
  readonly occupants: PatternIr[];
}

function slotIndex(table: TableIr, name: string, local: boolean, projection: readonly string[] | undefined): IndexIr {
  return { name, local, partition: local ? table.key.partition : [`${name}pk`], sort: [`${name}sk`], projection };
}

/** The lock file keeps only a retired pattern's templates, so its fields are taken to be any text. */
function retiredOccupant({ entity, pk, sk = '', shards }: RetiredPattern): PatternIr {
  const anyText = (source: string): KeyTemplate[] => {
    const { literals, names } = splitTemplate(source);
    const field = {
      name: '',
      attribute: '',
      type: { kind: 'text', input: '' },
      optional: false,
      inputOptional: false,
    } as const;
    return [{ literals, fields: names.map(() => ({ field, encoding: {}, ordered: false })), type: 'S' }];
  };
  return { entity, partition: anyText(pk), sort: anyText(sk), shards } as unknown as PatternIr;
}

/** An item has one key in each index; and a query must not have to read past another entity's items. */
function clash(a: PatternIr, b: PatternIr): boolean {
  return a.entity === b.entity || rangesOverlap(a, b);
}

/** Patterns that must share an index, as those of one collection do. */
function groupsOf(table: TableIr, patterns: readonly PatternIr[]): PatternIr[][] {
  let groups = patterns.map((pattern) => [pattern]);
  for (const collection of table.collections) {
    const joins = (group: PatternIr[]): boolean => group.some((pattern) => collection.patterns.includes(pattern));
    if (groups.some(joins)) groups = [groups.filter(joins).flat(), ...groups.filter((group) => !joins(group))];
  }
  return groups;
}

/** Packs access patterns into few indexes. Whatever the lock file has placed stays where it is. */
export function placePatterns(table: TableIr, locked: LockedTable | undefined): Layout {
  const patterns = table.entities.flatMap((entity) => entity.patterns);
  const current = Object.entries(locked?.entities ?? {}).flatMap(([entity, { patterns }]) =>
    Object.entries(patterns).map(([name, pattern]) => ({ entity, name, ...pattern })),
  );
  const unclaimed = new Set<RetiredPattern>([...current, ...(locked?.retired ?? [])]);
  const byEntity = new Map<string, RetiredPattern[]>();
  for (const entry of unclaimed) addTo(byEntity, entry.entity, entry);
  const slots = new Map<string, Slot>();
  for (const [name, { local, project }] of Object.entries(locked?.indexes ?? {})) {
    if (table.declaredIndexes.some((index) => index.name === name))
      refuse(table.site, `the compiler already made an index named ${name}`, 'Declare yours under another name.');
    slots.set(name, { index: slotIndex(table, name, local, project === 'all' ? undefined : project), occupants: [] });
  }
  const groups = groupsOf(table, patterns);
  const placements = new Map<PatternIr, Placement>();
  const place = (pattern: PatternIr, index: IndexIr, generation?: number): void => {
    placements.set(pattern, { index, generation });
    slots.get(index.name as string)?.occupants.push(pattern);
  };
  const claim = (pattern: PatternIr, byName: boolean): void => {
    const { signature } = lockedKey(pattern);
    const entry = byEntity
      .get(pattern.entity)
      ?.find((each) => unclaimed.has(each) && each.signature === signature && (!byName || each.name === pattern.name));
    const index =
      table.declaredIndexes.find(({ name }) => name === pattern.declaredIndex) ??
      (entry && slots.get(entry.index)?.index);
    if (!entry || !index) return;
    unclaimed.delete(entry);
    place(pattern, index, current.includes(entry) ? entry.generation : (entry.generation ?? 0) + 1);
  };
  for (const pattern of patterns) claim(pattern, true);
  // A pattern that was only renamed keeps its place.
  for (const [pattern, ...others] of groups)
    if (pattern && others.length === 0 && !placements.has(pattern)) claim(pattern, false);
  for (const entry of unclaimed) slots.get(entry.index)?.occupants.push(retiredOccupant(entry));

  for (const index of table.declaredIndexes) {
    const users = patterns.filter((pattern) => pattern.declaredIndex === index.name);
    const twice = users.find((pattern) => users.some((other) => other !== pattern && other.entity === pattern.entity));
    if (twice)
      refuse(
        twice.site,
        `${twice.entity} has two patterns in ${index.name}, where an item can have only one key`,
        'Move one to another index.',
      );
    for (const pattern of users) if (!placements.has(pattern)) place(pattern, index);
  }

  const open = groups.filter((group) => group.every((pattern) => pattern.declaredIndex === undefined));
  const fresh = open.flat().filter((pattern) => !placements.has(pattern));
  const rivals = new Map(
    open.map((group) => [
      group,
      fresh.filter(
        (other) => !group.includes(other) && group.some((pattern) => fresh.includes(pattern) && clash(pattern, other)),
      ).length,
    ]),
  );
  // The hardest to fit go first, which leaves the others to fill the gaps.
  for (const group of open.toSorted((a, b) => (rivals.get(b) as number) - (rivals.get(a) as number))) {
    const [first] = group as [PatternIr];
    const waiting = group.filter((pattern) => !placements.has(pattern));
    const pinned = new Set(group.flatMap((pattern) => placements.get(pattern)?.index ?? []));
    const fits = ({ index, occupants }: Slot): boolean =>
      index.local === first.local &&
      JSON.stringify(index.projection) === JSON.stringify(first.projection?.attributes) &&
      [...pinned].every((each) => each === index) &&
      waiting.every((pattern) => occupants.every((other) => group.includes(other) || !clash(pattern, other)));
    const slot = [...slots.values()].find(fits);
    if (!slot && pinned.size > 0) {
      refuse(
        first.site,
        'the patterns of this collection cannot all join the index that the lock file has some of them in',
        'Give the pattern a new name in every member, which moves them to one index together.',
      );
    }
    const { index } = slot ?? addSlot(table, slots, first);
    for (const pattern of waiting) place(pattern, index);
  }
  return { placements, slots: [...slots.values()].map(({ index }) => index), retired: [...unclaimed] };
}

function addSlot(table: TableIr, slots: Map<string, Slot>, { local, projection, site }: PatternIr): Slot {
  const all = [...table.declaredIndexes, ...[...slots.values()].map(({ index }) => index)];
  const kind = local ? 'local' : 'global';
  if (all.filter((index) => index.local === local).length >= MAX_INDEXES[kind]) {
    refuse(
      site,
      `this pattern needs another ${kind} index, and a table can have only ${MAX_INDEXES[kind]}`,
      "Drop a pattern, or start different entities' keys with different text, so that they can share an index.",
    );
  }
  const taken = all
    .flatMap((index) => [index.name, ...index.partition, ...index.sort])
    .map((name) => name?.replace(/[ps]k$/, ''));
  let number = 1;
  while (taken.includes(`${kind[0]}si${number}`)) number++;
  const name = `${kind[0]}si${number}`;
  const slot = { index: slotIndex(table, name, local, projection?.attributes), occupants: [] };
  slots.set(name, slot);
  return slot;
}
