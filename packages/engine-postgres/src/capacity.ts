import type { ConsumedCapacity, GetItemInput } from '@keyweave/core/engine/item-operations';
import type { Index, Table } from './tables/table.ts';

export interface IndexCharge {
  readonly index: Index;
  readonly units: number;
}

/** What one request cost one table. */
export interface Charge {
  readonly table: Table;
  readonly kind: 'read' | 'write';
  /** The table's own share, without its indexes. */
  readonly units: number;
  /** Only the indexes that were touched. */
  readonly indexes: readonly IndexCharge[];
}

/** Every request's capacity passes through here, whether or not its reply reports it. */
export class Meter {
  readonly #listeners: ((charge: Charge) => void)[] = [];

  subscribe(listener: (charge: Charge) => void): void {
    this.#listeners.push(listener);
  }

  /** Records the charge, and returns as much of it as the request asked to see. */
  record(charge: Charge, mode: GetItemInput['ReturnConsumedCapacity']): ConsumedCapacity | undefined {
    for (const listener of this.#listeners) listener(charge);
    if (mode !== 'TOTAL' && mode !== 'INDEXES') return undefined;
    const total = {
      TableName: charge.table.name,
      CapacityUnits: charge.indexes.reduce((sum, { units }) => sum + units, charge.units),
    };
    if (mode === 'TOTAL') return total;
    return {
      ...total,
      Table: { CapacityUnits: charge.units },
      GlobalSecondaryIndexes: byName(charge.indexes.filter(({ index }) => !index.local)),
      LocalSecondaryIndexes: byName(charge.indexes.filter(({ index }) => index.local)),
    };
  }
}

function byName(charges: readonly IndexCharge[]): ConsumedCapacity['GlobalSecondaryIndexes'] {
  if (charges.length === 0) return undefined;
  return Object.fromEntries(charges.map(({ index, units }) => [index.name, { CapacityUnits: units }]));
}
