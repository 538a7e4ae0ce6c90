import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Engine } from 'keyweave';
import { inParallel } from '../in-parallel.ts';

type Item = Record<string, { S: string } | { N: string }>;

export interface Workload {
  name: string;
  operation: string;
  /** How many times dynalite's rate it is meant to reach. */
  target: number;
  /** How many different requests a round has, if not one for each item. */
  requests?: number;
  /** The request about the item with this number. Each round writes other values, so that no write is a no-op. */
  request(id: number, round: number): object;
  /** Checks the store after a round in which the requests about `ids` were answered. */
  check(engine: Engine, ids: number[], round: number): Promise<void>;
}

export const CONNECTIONS = 32;
export const ITEMS = 20_000;
const PARTITION_SIZE = 50;
const SCAN_PAGE = 100;
const BATCH = 25;
const INDEX_PARTITIONS = 100;
export const TableName = 'bench';
const HOT_ID = 0;

const padded = (id: number): string => String(id).padStart(6, '0');
const partitionOf = (id: number): number => Math.floor(id / PARTITION_SIZE);
export const keyOf = (id: number) => ({
  pk: { S: `CUSTOMER#${padded(partitionOf(id))}` },
  sk: { S: `ORDER#${padded(id)}` },
});

/** 400 bytes, as DynamoDB counts them, to within a few. */
export function itemOf(id: number): Item {
  return {
    ...keyOf(id),
    gsi1pk: { S: `STATUS#${padded(id % INDEX_PARTITIONS)}` },
    gsi1sk: { S: `2026-01-01#${padded(id)}` },
    total: { N: String(id) },
    note: { S: `order ${padded(id)} `.repeat(24) },
  };
}

const stamp = (round: number) => ({ S: `round ${round}` });

function byKey(partition: string, sort: string) {
  return [
    { AttributeName: partition, KeyType: 'HASH' as const },
    { AttributeName: sort, KeyType: 'RANGE' as const },
  ];
}

export async function createTable(engine: Engine, indexed = true): Promise<void> {
  await engine.send('CreateTable', {
    TableName,
    BillingMode: 'PAY_PER_REQUEST',
    AttributeDefinitions: ['pk', 'sk', ...(indexed ? ['gsi1pk', 'gsi1sk'] : [])].map((AttributeName) => ({
      AttributeName,
      AttributeType: 'S',
    })),
    KeySchema: byKey('pk', 'sk'),
    GlobalSecondaryIndexes: indexed
      ? [{ IndexName: 'gsi1', KeySchema: byKey('gsi1pk', 'gsi1sk'), Projection: { ProjectionType: 'ALL' } }]
      : undefined,
  });
  while ((await engine.send('DescribeTable', { TableName })).Table.TableStatus !== 'ACTIVE') await sleep(10);
}

function batchOf(items: Item[]) {
  return { RequestItems: { [TableName]: items.map((Item) => ({ PutRequest: { Item } })) } };
}

export async function putItems(engine: Engine, count: number): Promise<void> {
  await inParallel(count / BATCH, CONNECTIONS, async (batch) => {
    const items = Array.from({ length: BATCH }, (_, n) => itemOf(batch * BATCH + n));
    assert.deepEqual((await engine.send('BatchWriteItem', batchOf(items))).UnprocessedItems, {});
  });
}

export async function fillTable(engine: Engine): Promise<void> {
  await createTable(engine);
  await putItems(engine, ITEMS);
}

async function read(engine: Engine, id: number) {
  return (await engine.send('GetItem', { TableName, Key: keyOf(id), ConsistentRead: true })).Item;
}

function queryOf(id: number) {
  return { TableName, KeyConditionExpression: 'pk = :pk', ExpressionAttributeValues: { ':pk': keyOf(id).pk } };
}

function indexQueryOf(id: number) {
  return {
    TableName,
    IndexName: 'gsi1',
    KeyConditionExpression: 'gsi1pk = :pk',
    ExpressionAttributeValues: { ':pk': { S: `STATUS#${padded(id % INDEX_PARTITIONS)}` } },
    Limit: PARTITION_SIZE,
  };
}

const scanOf = (id: number) => ({ TableName, ExclusiveStartKey: keyOf(id), Limit: SCAN_PAGE });

/** The item at a new place in the index, which depends on the request that writes it. */
const moved = (id: number, round: number, request: number): Item => ({
  ...itemOf(id),
  gsi1sk: { S: `${stamp(round).S}#${padded(request)}#${padded(id)}` },
});

/** A round that runs out of items writes them again, so the last request is unknown. */
async function checkMoved(engine: Engine, id: number, round: number): Promise<void> {
  const item = await read(engine, id);
  assert.deepEqual(item, moved(id, round, Number(item?.gsi1sk?.S?.split('#')[1])));
  const query = indexQueryOf(id);
  const { Items } = await engine.send('Query', {
    ...query,
    KeyConditionExpression: 'gsi1pk = :pk AND gsi1sk = :sk',
    ExpressionAttributeValues: { ...query.ExpressionAttributeValues, ':sk': item?.gsi1sk ?? stamp(round) },
  });
  assert.deepEqual(Items, [item]);
}

/** The first requests of a round, which were surely answered before wrk stopped. */
const sample = (ids: number[]): number[] => ids.slice(0, 10);

export function workloadsNamed(...names: string[]): Workload[] {
  return names.map((name) => WORKLOADS.find((each) => each.name === name) ?? assert.fail(`No workload is ${name}.`));
}

/** In the order in which they run: the reads expect the items as first written. */
export const WORKLOADS: Workload[] = [
  {
    name: 'get',
    operation: 'GetItem',
    target: 2,
    request: (id) => ({ TableName, Key: keyOf(id) }),
    async check(engine, ids) {
      for (const id of sample(ids)) assert.deepEqual(await read(engine, id), itemOf(id));
    },
  },
  {
    name: 'query of 50',
    operation: 'Query',
    target: 5,
    request: queryOf,
    async check(engine, ids) {
      for (const id of sample(ids)) {
        const expected = Array.from({ length: PARTITION_SIZE }, (_, n) => itemOf(partitionOf(id) * PARTITION_SIZE + n));
        assert.deepEqual((await engine.send('Query', queryOf(id))).Items, expected);
      }
    },
  },
  {
    name: 'GSI query of 50',
    operation: 'Query',
    target: 5,
    request: indexQueryOf,
    async check(engine, ids) {
      for (const id of sample(ids)) {
        const idAt = (n: number): number => (id % INDEX_PARTITIONS) + n * INDEX_PARTITIONS;
        const expected = Array.from({ length: PARTITION_SIZE }, (_, n) => itemOf(idAt(n)));
        assert.deepEqual((await engine.send('Query', indexQueryOf(id))).Items, expected);
      }
    },
  },
  {
    name: 'scan of 100',
    operation: 'Scan',
    target: 5,
    request: scanOf,
    async check(engine, ids) {
      // Each store has its own order of partitions.
      for (const id of sample(ids)) {
        const { Items = [], LastEvaluatedKey } = await engine.send('Scan', scanOf(id));
        const found = Items.map(({ total }) => Number(total?.N));
        assert.deepEqual(Items, found.map(itemOf));
        assert.equal(new Set(found).size, LastEvaluatedKey ? SCAN_PAGE : found.length);
        if (partitionOf(id + 1) === partitionOf(id)) assert.equal(found[0], id + 1);
      }
    },
  },
  {
    name: 'put with a GSI',
    operation: 'PutItem',
    target: 1.5,
    request: (id, round) => ({ TableName, Item: moved(id, round, id) }),
    async check(engine, ids, round) {
      for (const id of sample(ids)) await checkMoved(engine, id, round);
    },
  },
  {
    name: 'batch write of 25',
    operation: 'BatchWriteItem',
    target: 1.5,
    requests: (2 * ITEMS) / BATCH,
    request: (id, round) =>
      batchOf(Array.from({ length: BATCH }, (_, n) => moved((id + (n * ITEMS) / BATCH) % ITEMS, round, id))),
    async check(engine, ids, round) {
      for (const id of sample(ids)) await checkMoved(engine, (id + ITEMS / BATCH) % ITEMS, round);
    },
  },
  {
    name: 'update',
    operation: 'UpdateItem',
    target: 2,
    request: (id, round) => ({
      TableName,
      Key: keyOf(id),
      UpdateExpression: 'SET stamp = :stamp',
      ExpressionAttributeValues: { ':stamp': stamp(round) },
    }),
    async check(engine, ids, round) {
      for (const id of sample(ids)) assert.deepEqual((await read(engine, id))?.stamp, stamp(round));
    },
  },
  {
    name: 'one hot key',
    operation: 'UpdateItem',
    target: 5,
    request: (_, round) => ({
      TableName,
      Key: keyOf(HOT_ID),
      UpdateExpression: `ADD hits${round} :one`,
      ExpressionAttributeValues: { ':one': { N: '1' } },
    }),
    async check(engine, ids, round) {
      // Each connection may have had one request unanswered when wrk stopped.
      const extra = Number((await read(engine, HOT_ID))?.[`hits${round}`]?.N) - ids.length;
      assert.ok(extra >= 0 && extra <= CONNECTIONS, `The counter is off by ${extra}.`);
    },
  },
];
