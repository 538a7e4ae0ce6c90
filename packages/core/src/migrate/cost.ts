import { setTimeout } from 'node:timers/promises';
import { indexWriteUnits, writeUnits } from '../capacity/units.ts';
import type { Session } from '../client/session.ts';
import type { Table } from '../client/table.ts';
import type { Item } from '../engine/attribute-value.ts';
import type { SecondaryIndex } from '../engine/table-operations.ts';
import { itemSize } from '../values/size.ts';
import type { Rewrite } from './rewriter.ts';

/** A transaction of a check on the item and a write of its marker. */
export function markerUnits(item: Item | undefined): number {
  return 2 * writeUnits(item ? itemSize(item) : 0) + 2;
}

function indexUnits(
  table: Table,
  { KeySchema, Projection }: SecondaryIndex,
  { stored, wanted, changed, moves }: Rewrite,
  [before, after]: readonly [number, number],
): number {
  const keys = KeySchema.map(({ AttributeName }) => AttributeName);
  const holds = (name: string): boolean =>
    Projection.ProjectionType === 'ALL' ||
    [...keys, ...table.keyAttributes, ...(Projection.NonKeyAttributes ?? [])].includes(name);
  const bytes = (item: Item, whole: number): number | undefined => {
    if (!keys.every((name) => name in item)) return undefined;
    if (Projection.ProjectionType === 'ALL') return whole;
    return itemSize(Object.fromEntries(Object.entries(item).filter(([name]) => holds(name))));
  };
  const change =
    moves || keys.some((name) => changed.includes(name)) ? 'key' : changed.some(holds) ? 'attributes' : 'nothing';
  return indexWriteUnits({ oldBytes: bytes(stored, before), newBytes: bytes(wanted, after), changed: change });
}

/** The write units that DynamoDB charges for a rewrite, indexes included. */
export function rewriteUnits(table: Table, rewrite: Rewrite): number {
  const [before, after] = [itemSize(rewrite.stored), itemSize(rewrite.wanted)];
  const { GlobalSecondaryIndexes = [], LocalSecondaryIndexes = [] } = table.plan.definition;
  let units = rewrite.moves ? 2 * (writeUnits(before) + writeUnits(after)) : writeUnits(Math.max(before, after));
  for (const index of [...GlobalSecondaryIndexes, ...LocalSecondaryIndexes])
    units += indexUnits(table, index, rewrite, [before, after]);
  return units;
}

/** Holds spending to a number of units a second. */
export class Pacer {
  spent = 0;
  #freeAt = 0;

  constructor(
    readonly session: Session,
    readonly perSecond: number | undefined,
  ) {}

  /** How many writes may go together: a tenth of a second's units, as each takes one or more. */
  get burst(): number {
    return Math.ceil((this.perSecond ?? Number.POSITIVE_INFINITY) / 10);
  }

  /** Waits until what was spent before has been paid for. */
  async spend(units: number): Promise<void> {
    this.spent += units;
    if (this.perSecond === undefined) return;
    const now = performance.now();
    const turn = Math.max(now, this.#freeAt);
    this.#freeAt = turn + (units * 1000) / this.perSecond;
    const { signal } = this.session.options;
    if (turn > now)
      await setTimeout(turn - now, undefined, signal && { signal }).catch((error) =>
        Promise.reject(this.session.failure(error)),
      );
  }
}
