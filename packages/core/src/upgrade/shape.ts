import type { Item } from '../engine/attribute-value.ts';
import { KeyweaveError } from '../errors.ts';

/** Counts the upgrades that an item has been through. An item that has been through none lacks it. */
export const SHAPE_ATTRIBUTE = '_shape';

export function shapeOf(item: Item): number {
  const shape = item[SHAPE_ATTRIBUTE];
  return shape === undefined ? 0 : Number(shape.N);
}

/** An older release would misread an upgraded item, and what it wrote to one would be lost. */
export function refuseNewerShape(entity: string, known: number, item: Item): void {
  if (shapeOf(item) > known)
    throw new KeyweaveError(
      'StaleClient',
      `${entity}: a newer release has upgraded this item to a shape that this one does not know`,
      { entity },
    );
}
