import { type Item, setOwn } from '@keyweave/core/engine/attribute-value';
import type { Capacity, ConsumedCapacity } from '@keyweave/core/engine/item-operations';
import { matches } from '../../expressions/index.ts';
import { valueAt } from '../../expressions/paths.ts';
import type { Select } from '../../partiql/statement.ts';
import { Json, type Reply } from '../../reply.ts';

/** A member of another operation's reply, as a value. */
export function parsed<Value>(member: Value | Json<NonNullable<Value>>): Value {
  return member instanceof Json ? JSON.parse(member.text) : member;
}

export function parsedReply<Output>(reply: Reply<Output>): Output {
  return parsed<Output>(Json.object(reply) as Json<NonNullable<Output>>);
}

export function pickColumns(item: Item, { columns }: Select): Item {
  if (columns === undefined) return item;
  const row: Item = {};
  for (const [name, path] of columns) {
    const value = valueAt(item, path);
    if (value !== undefined) setOwn(row, name, value);
  }
  return row;
}

/** What a select makes of an item that was read by its key. */
export function selected(item: Item | undefined, select: Select): Item | undefined {
  return item && (select.where === undefined || matches(select.where, item)) ? pickColumns(item, select) : undefined;
}

/** One entry for each table. */
export function sumCapacity(parts: readonly (ConsumedCapacity | undefined)[]): ConsumedCapacity[] {
  const byTable = new Map<string, ConsumedCapacity>();
  for (const part of parts) {
    if (part === undefined) continue;
    const sum = byTable.get(part.TableName);
    byTable.set(part.TableName, {
      ...add(sum, part),
      TableName: part.TableName,
      Table: part.Table && add(sum?.Table, part.Table),
      GlobalSecondaryIndexes: addIndexes(sum?.GlobalSecondaryIndexes, part.GlobalSecondaryIndexes),
      LocalSecondaryIndexes: addIndexes(sum?.LocalSecondaryIndexes, part.LocalSecondaryIndexes),
    });
  }
  return [...byTable.values()];
}

type ByIndex = Record<string, Capacity> | undefined;

function add(sum: Capacity | undefined, part: Capacity): Capacity {
  return { CapacityUnits: (sum?.CapacityUnits ?? 0) + part.CapacityUnits };
}

function addIndexes(sum: ByIndex, part: ByIndex): ByIndex {
  if (sum === undefined || part === undefined) return sum ?? part;
  const sums = new Map(Object.entries(sum));
  for (const [name, capacity] of Object.entries(part)) sums.set(name, add(sums.get(name), capacity));
  return Object.fromEntries(sums);
}
