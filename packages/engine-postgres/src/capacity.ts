import type { Capacity, ConsumedCapacity, GetItemInput } from '@keyweave/core/engine/item-operations';
import type { Index, Table } from './tables/table.ts';

type Mode = GetItemInput['ReturnConsumedCapacity'];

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

/** As much of a charge as the request asked to see. */
export function capacityOf(charge: Charge, mode: Mode): ConsumedCapacity | undefined {
  return isShown(mode) ? report(charge, mode, plain) : undefined;
}

/** For a request on several items: one entry for each table. */
export function capacityByTable(charges: readonly Charge[], mode: Mode): ConsumedCapacity[] | undefined {
  return isShown(mode) ? sumByTable(charges).map((charge) => report(charge, mode, plain)) : undefined;
}

/** Only a transaction's reply also says whether its units were for reading or for writing. */
export function transactionCapacity(charges: readonly Charge[], mode: Mode): ConsumedCapacity[] | undefined {
  if (!isShown(mode)) return undefined;
  return sumByTable(charges).map((charge) => {
    const member = charge.kind === 'read' ? 'ReadCapacityUnits' : 'WriteCapacityUnits';
    return report(charge, mode, (units) => ({ CapacityUnits: units, [member]: units }));
  });
}

function isShown(mode: Mode): boolean {
  return mode === 'TOTAL' || mode === 'INDEXES';
}

function plain(units: number): Capacity {
  return { CapacityUnits: units };
}

function sumByTable(charges: readonly Charge[]): Charge[] {
  const sums = new Map<string, Charge>();
  for (const charge of charges) {
    const { units = 0, indexes = [] } = sums.get(charge.table.name) ?? {};
    sums.set(charge.table.name, { ...charge, units: units + charge.units, indexes: [...indexes, ...charge.indexes] });
  }
  return [...sums.values()];
}

function report(charge: Charge, mode: Mode, show: (units: number) => Capacity): ConsumedCapacity {
  const total = {
    TableName: charge.table.name,
    ...show(charge.indexes.reduce((sum, { units }) => sum + units, charge.units)),
  };
  if (mode === 'TOTAL') return total;
  const byName = (local: boolean): Record<string, Capacity> | undefined => {
    const sums = new Map<string, number>();
    for (const { index, units } of charge.indexes) {
      if (index.local === local) sums.set(index.name, (sums.get(index.name) ?? 0) + units);
    }
    return sums.size === 0 ? undefined : Object.fromEntries([...sums].map(([name, units]) => [name, show(units)]));
  };
  return {
    ...total,
    Table: show(charge.units),
    GlobalSecondaryIndexes: byName(false),
    LocalSecondaryIndexes: byName(true),
  };
}
