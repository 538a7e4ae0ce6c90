import type { Engine, InputOf, OperationName, OutputOf, SendOptions } from '../engine/engine.ts';
import type { ConsumedCapacity } from '../engine/item-operations.ts';

export interface Units {
  read: number;
  write: number;
}

export interface TableCapacity extends Units {
  /** The part that the table's own items took. */
  table: Units;
  /** The part that each physical index took. An untouched one is left out. */
  indexes: Record<string, Units>;
}

/** Capacity units, as DynamoDB reports them. It reports none for a write whose condition failed. */
export interface CapacityUsed extends TableCapacity {
  requests: number;
  /** The same figures for each table, in a model with several. */
  tables: Record<string, TableCapacity>;
}

const READS = new Set(['GetItem', 'Query', 'Scan', 'BatchGetItem', 'TransactGetItems']);
const WRITES = new Set(['PutItem', 'UpdateItem', 'DeleteItem', 'BatchWriteItem', 'TransactWriteItems']);

function nothingUsed(): TableCapacity {
  return { read: 0, write: 0, table: { read: 0, write: 0 }, indexes: {} };
}

function addTo(total: TableCapacity, kind: keyof Units, consumed: ConsumedCapacity): void {
  total[kind] += consumed.CapacityUnits;
  total.table[kind] += consumed.Table?.CapacityUnits ?? consumed.CapacityUnits;
  for (const [name, { CapacityUnits }] of Object.entries({
    ...consumed.GlobalSecondaryIndexes,
    ...consumed.LocalSecondaryIndexes,
  })) {
    if (!Object.hasOwn(total.indexes, name)) total.indexes[name] = { read: 0, write: 0 };
    (total.indexes[name] as Units)[kind] += CapacityUnits;
  }
}

/** An engine that asks what each request cost, and adds it up. */
export function metered(engine: Engine): { engine: Engine; capacity: CapacityUsed } {
  const capacity: CapacityUsed = { ...nothingUsed(), requests: 0, tables: {} };
  async function send<Name extends OperationName>(
    operation: Name,
    input: InputOf<Name>,
    options?: SendOptions,
  ): Promise<OutputOf<Name>> {
    capacity.requests++;
    const kind = READS.has(operation) ? 'read' : WRITES.has(operation) ? 'write' : undefined;
    if (!kind) return engine.send(operation, input, options);
    const output = await engine.send(operation, { ...input, ReturnConsumedCapacity: 'INDEXES' }, options);
    for (const consumed of [
      (output as { ConsumedCapacity?: ConsumedCapacity | ConsumedCapacity[] }).ConsumedCapacity ?? [],
    ].flat()) {
      if (!Object.hasOwn(capacity.tables, consumed.TableName)) capacity.tables[consumed.TableName] = nothingUsed();
      addTo(capacity, kind, consumed);
      addTo(capacity.tables[consumed.TableName] as TableCapacity, kind, consumed);
    }
    return output;
  }
  return { engine: { send, close: () => engine.close() }, capacity };
}
