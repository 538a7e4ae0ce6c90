import assert from 'node:assert/strict';
import type { Engine } from 'keyweave';
import { follow } from '../changes/follow.ts';
import { inParallel } from '../in-parallel.ts';

export interface Case {
  name: string;
  /** The usual size. It is also run at ten times that. */
  size: number;
  indexes?(size: number): number;
  /** Gives the call to time. Each run of it has a new number, and gives the check of its answer. */
  prepare(engine: Engine, TableName: string, size: number): Promise<(run: number) => Promise<() => void>>;
}

export const RUNS = 61;

const times = <Value>(length: number, make: (n: number) => Value): Value[] => Array.from({ length }, (_, n) => make(n));
const numeric = (value: number) => ({ N: `${value}` });
const keyOf = (n: number) => ({ pk: { S: 'one' }, sk: numeric(n) });
const itemOf = (n: number, run = 0) => ({
  ...keyOf(n),
  run: numeric(run),
  digit: numeric(n % 10),
  note: { S: `${n} `.padEnd(360, 'note ') },
});
/** Ten list elements come to just under 1 KB. */
const largeItem = (kilobytes: number) => ({
  ...keyOf(0),
  lines: {
    L: times(kilobytes * 10, (n) => ({ M: { position: numeric(n), text: { S: `${n} `.padEnd(76, 'line ') } } })),
  },
});
const PARTITION = { KeyConditionExpression: 'pk = :pk', ExpressionAttributeValues: { ':pk': keyOf(0).pk } };
const same = (actual: unknown, expected: unknown) => (): void => assert.deepEqual(actual, expected);

/** A case on a partition of `size` items. */
function onItems(
  name: string,
  size: number,
  call: (engine: Engine, TableName: string, items: ReturnType<typeof itemOf>[], run: number) => Promise<() => void>,
): Case {
  return {
    name,
    size,
    async prepare(engine, TableName, count) {
      const items = times(count, itemOf);
      await inParallel(count, 100, (n) => engine.send('PutItem', { TableName, Item: itemOf(n) }));
      return (run) => call(engine, TableName, items, run);
    },
  };
}

/** A case on one item of `size` KB. */
function onLargeItem(
  name: string,
  call: (engine: Engine, TableName: string, Item: ReturnType<typeof largeItem>, run: number) => Promise<() => void>,
): Case {
  return {
    name,
    size: 40,
    async prepare(engine, TableName, kilobytes) {
      const Item = largeItem(kilobytes);
      await engine.send('PutItem', { TableName, Item });
      return (run) => call(engine, TableName, Item, run);
    },
  };
}

export const CASES: Case[] = [
  onItems('TransactWriteItems, items', 10, async (engine, TableName, items, run) => {
    // Each run's condition checks the run before.
    const TransactItems = items.map((_, n) => ({
      Update: {
        TableName,
        Key: keyOf(n),
        UpdateExpression: 'SET run = :run',
        ConditionExpression: 'run = :last',
        ExpressionAttributeValues: { ':run': numeric(run), ':last': numeric(run - 1) },
      },
    }));
    return same(await engine.send('TransactWriteItems', { TransactItems, ClientRequestToken: TableName + run }), {});
  }),
  onItems('TransactGetItems, items', 10, async (engine, TableName, items) => {
    const TransactItems = items.map((_, n) => ({ Get: { TableName, Key: keyOf(n) } }));
    const { Responses = [] } = await engine.send('TransactGetItems', { TransactItems });
    return same(
      Responses.map(({ Item }) => Item),
      items,
    );
  }),
  onItems('BatchGetItem, items', 10, async (engine, TableName, items) => {
    const RequestItems = { [TableName]: { Keys: times(items.length, keyOf) } };
    return same((await engine.send('BatchGetItem', { RequestItems })).Responses?.[TableName], items);
  }),
  onItems('Query, items', 200, async (engine, TableName, items) =>
    same((await engine.send('Query', { TableName, ...PARTITION })).Items, items),
  ),
  onItems('Query with a filter that keeps a tenth, items', 200, async (engine, TableName, items) => {
    const { Items } = await engine.send('Query', {
      TableName,
      ...PARTITION,
      FilterExpression: 'digit = :digit',
      ExpressionAttributeValues: { ...PARTITION.ExpressionAttributeValues, ':digit': numeric(3) },
    });
    return same(
      Items,
      items.filter((_, n) => n % 10 === 3),
    );
  }),
  onItems('Query with a projection, items', 200, async (engine, TableName, items) => {
    const { Items } = await engine.send('Query', { TableName, ...PARTITION, ProjectionExpression: 'pk, sk' });
    return () => assert.deepEqual(Items, times(items.length, keyOf));
  }),
  onItems('PartiQL `SELECT`, items', 200, async (engine, TableName, items) => {
    const Statement = `SELECT * FROM "${TableName}" WHERE pk = 'one'`;
    return same((await engine.send('ExecuteStatement', { Statement })).Items, items);
  }),
  onItems('PartiQL transaction, updates', 10, async (engine, TableName, items, run) => {
    const TransactStatements = items.map((_, n) => ({
      Statement: `UPDATE "${TableName}" SET run = ? WHERE pk = 'one' AND sk = ? AND run = ?`,
      Parameters: [run, n, run - 1].map(numeric),
    }));
    return same((await engine.send('ExecuteTransaction', { TransactStatements })).Responses ?? [], []);
  }),
  onLargeItem('PutItem, KB', async (engine, TableName, Item, run) => {
    const { Attributes } = await engine.send('PutItem', {
      TableName,
      Item: { ...Item, run: numeric(run) },
      ReturnValues: 'ALL_OLD',
    });
    return same(Attributes, run === 1 ? Item : { ...Item, run: numeric(run - 1) });
  }),
  onLargeItem('GetItem, KB', async (engine, TableName, Item) =>
    same((await engine.send('GetItem', { TableName, Key: keyOf(0) })).Item, Item),
  ),
  onLargeItem('UpdateItem, KB', async (engine, TableName, _, run) => {
    const { Attributes } = await engine.send('UpdateItem', {
      TableName,
      Key: keyOf(0),
      UpdateExpression: 'ADD run :one',
      ExpressionAttributeValues: { ':one': numeric(1) },
      ReturnValues: 'UPDATED_NEW',
    });
    return same(Attributes, { run: numeric(run) });
  }),
  {
    name: 'PutItem that moves in every GSI, GSIs',
    size: 2,
    indexes: (size) => size,
    prepare: async (engine, TableName, size) => async (run) => {
      const keys = Object.fromEntries(times(size, (n) => [`gsi${n}`, { S: `${run}` }]));
      const Item = { ...itemOf(0, run), ...keys };
      const { ConsumedCapacity } = await engine.send('PutItem', { TableName, Item, ReturnConsumedCapacity: 'TOTAL' });
      return same(ConsumedCapacity?.CapacityUnits, 1 + size * (run === 1 ? 1 : 2));
    },
  },
  {
    name: 'GetRecords, records',
    size: 100,
    async prepare(engine, TableName, size) {
      const StreamSpecification = { StreamEnabled: true, StreamViewType: 'NEW_AND_OLD_IMAGES' } as const;
      await engine.send('UpdateTable', { TableName, StreamSpecification });
      const readers = await Promise.all(times(RUNS, () => follow(engine, TableName)));
      await inParallel(size, 100, (n) => engine.send('PutItem', { TableName, Item: itemOf(n) }));
      const items = times(size, itemOf);
      return async (run) => same(await readers[run - 1]?.(), items);
    },
  },
];
