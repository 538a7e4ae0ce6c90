import type { Item } from '@keyweave/core/engine/attribute-value';

/** One way to edit an item. It starts from `item`, and keeps its own text from then on. */
export interface ViewProps {
  item: Item;
  /** The view puts here what reads its text as an item, or throws with the cause. */
  reader: { current: () => Item };
  /** The item exists, so its key is settled. */
  isStored: boolean;
}
