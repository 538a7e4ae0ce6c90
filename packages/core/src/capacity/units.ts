export type Consistency = 'eventual' | 'strong' | 'transactional';

/** What one write does to an item's entry in one index. A size is absent when there is no entry. */
export interface IndexEntryChange {
  oldBytes: number | undefined;
  newBytes: number | undefined;
  /** What differs, when there is an entry both before and after. */
  changed: 'nothing' | 'attributes' | 'key';
}

const READ_UNIT_BYTES = 4096;
const WRITE_UNIT_BYTES = 1024;
const READ_FACTORS: Record<Consistency, number> = { eventual: 0.5, strong: 1, transactional: 2 };

/** The cost of reading one item, or one page of this many bytes. Finding nothing costs the minimum. */
export function readUnits(bytes: number, consistency: Consistency): number {
  return Math.max(1, Math.ceil(bytes / READ_UNIT_BYTES)) * READ_FACTORS[consistency];
}

/** The cost of one write, given the larger of the item before and after. A transaction pays it twice. */
export function writeUnits(bytes: number): number {
  return Math.max(1, Math.ceil(bytes / WRITE_UNIT_BYTES));
}

/** What one index adds to the cost of a write. A transaction pays it only once. */
export function indexWriteUnits({ oldBytes, newBytes, changed }: IndexEntryChange): number {
  if (oldBytes === undefined) return newBytes === undefined ? 0 : writeUnits(newBytes);
  if (newBytes === undefined) return writeUnits(oldBytes);
  if (changed === 'key') return writeUnits(oldBytes) + writeUnits(newBytes);
  return changed === 'attributes' ? writeUnits(Math.max(oldBytes, newBytes)) : 0;
}
