import { indexWriteUnits, writeUnits } from '../capacity/units.ts';
import type { Table } from '../client/table.ts';
import { getOwn, type Item } from '../engine/attribute-value.ts';
import type { SecondaryIndex } from '../engine/table-operations.ts';
import { itemsEqual, valuesEqual } from '../values/compare.ts';
import { itemSize } from '../values/size.ts';

/** The name that a table's own share goes under, beside its indexes'. No index can have it. */
export const TABLE = '';

export function indexesOf({ plan: { definition } }: Table): SecondaryIndex[] {
  return [...(definition.LocalSecondaryIndexes ?? []), ...(definition.GlobalSecondaryIndexes ?? [])];
}

export function entryIn(table: Table, index: SecondaryIndex | undefined, item: Item | undefined): Item | undefined {
  if (!index || !item) return item;
  const keys = index.KeySchema.map((key) => key.AttributeName);
  if (!keys.every((name) => Object.hasOwn(item, name))) return undefined;
  if (index.Projection.ProjectionType === 'ALL') return item;
  const held = [...table.keyAttributes, ...keys, ...(index.Projection.NonKeyAttributes ?? [])];
  return Object.fromEntries(Object.entries(item).filter(([name]) => held.includes(name)));
}

export interface ItemChange {
  readonly before: Item | undefined;
  readonly after: Item | undefined;
  /** Attributes that count as changed, although the two items have the same values there. */
  readonly differing?: (attribute: string) => boolean;
}

/** The write units of one change, for the table and for each index that it touches. */
export function changeUnits(
  table: Table,
  { before, after, differing = (): boolean => false }: ItemChange,
  transactional: boolean,
): Map<string, number> {
  const sizeOf = (item: Item | undefined): number | undefined => item && itemSize(item);
  const units = new Map([
    [TABLE, writeUnits(Math.max(sizeOf(before) ?? 0, sizeOf(after) ?? 0)) * (transactional ? 2 : 1)],
  ]);
  for (const index of indexesOf(table)) {
    const [was, is] = [entryIn(table, index, before), entryIn(table, index, after)];
    const moved = index.KeySchema.some(
      ({ AttributeName: name }) => differing(name) || !valuesEqual(was && getOwn(was, name), is && getOwn(is, name)),
    );
    const changed = moved
      ? 'key'
      : itemsEqual(was, is) && !Object.keys(is ?? {}).some(differing)
        ? 'nothing'
        : 'attributes';
    const cost = indexWriteUnits({ oldBytes: sizeOf(was), newBytes: sizeOf(is), changed });
    if (cost > 0) units.set(index.IndexName, cost);
  }
  return units;
}
