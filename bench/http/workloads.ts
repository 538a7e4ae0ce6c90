import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Engine } from 'keyweave';
import { CONNECTIONS } from './wrk.ts';

type Item = Record<string, { S: string } | { N: string }>;

export interface Workload {
  name: string;
  operation: string;
  /** The request about the item with this number. Each round writes other values, so that no write is a no-op. */
  request(id: number, round: number): object;
  /** Checks the store after a round in which the requests about `ids` were answered. */
  check(engine: Engine, ids: number[], round: number): Promise<void>;
}

export const ITEMS = 20_000;
const PARTITION_SIZE = 50;
const TableName = 'bench';
const HOT_ID = 0;

const padded = (id: number): string => String(id).padStart(6, '0');
const partitionOf = (id: number): number => Math.floor(id / PARTITION_SIZE);
const keyOf = (id: number) => ({ pk: { S: `CUSTOMER#${padded(partitionOf(id))}` }, sk: { S: `ORDER#${padded(id)}` } });

/** 400 bytes, as DynamoDB counts them, to within a few. */
function itemOf(id: number): Item {
  return {
    ...keyOf(id),
    gsi1pk: { S: `STATUS#${padded(id % 100)}` },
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

export async function fillTable(engine: Engine): Promise<void> {
  await engine.send('CreateTable', {
    TableName,
    BillingMode: 'PAY_PER_REQUEST',
    AttributeDefinitions: ['pk', 'sk', 'gsi1pk', 'gsi1sk'].map((AttributeName) => ({
      AttributeName,
      AttributeType: 'S',
    })),
    KeySchema: byKey('pk', 'sk'),
    GlobalSecondaryIndexes: [
      { IndexName: 'gsi1', KeySchema: byKey('gsi1pk', 'gsi1sk'), Projection: { ProjectionType: 'ALL' } },
    ],
  });
  while ((await engine.send('DescribeTable', { TableName })).Table.TableStatus !== 'ACTIVE') await sleep(10);
  let next = 0;
  const putRemaining = async (): Promise<void> => {
    while (next < ITEMS) await engine.send('PutItem', { TableName, Item: itemOf(next++) });
  };
  await Promise.all(Array.from({ length: CONNECTIONS }, putRemaining));
}

async function read(engine: Engine, id: number) {
  return (await engine.send('GetItem', { TableName, Key: keyOf(id), ConsistentRead: true })).Item;
}

function queryOf(id: number) {
  return { TableName, KeyConditionExpression: 'pk = :pk', ExpressionAttributeValues: { ':pk': keyOf(id).pk } };
}

/** The first requests of a round, which were surely answered before wrk stopped. */
const sample = (ids: number[]): number[] => ids.slice(0, 10);

/** In the order in which they run: the reads expect the items as first written. */
export const WORKLOADS: Workload[] = [
  {
    name: 'get',
    operation: 'GetItem',
    request: (id) => ({ TableName, Key: keyOf(id) }),
    async check(engine, ids) {
      for (const id of sample(ids)) assert.deepEqual(await read(engine, id), itemOf(id));
    },
  },
  {
    name: 'query of 50',
    operation: 'Query',
    request: queryOf,
    async check(engine, ids) {
      for (const id of sample(ids)) {
        const expected = Array.from({ length: PARTITION_SIZE }, (_, n) => itemOf(partitionOf(id) * PARTITION_SIZE + n));
        assert.deepEqual((await engine.send('Query', queryOf(id))).Items, expected);
      }
    },
  },
  {
    name: 'put with a GSI',
    operation: 'PutItem',
    request: (id, round) => ({ TableName, Item: { ...itemOf(id), gsi1sk: { S: `${stamp(round).S}#${padded(id)}` } } }),
    async check(engine, ids, round) {
      for (const id of sample(ids)) {
        const gsi1sk = { S: `${stamp(round).S}#${padded(id)}` };
        const { Items } = await engine.send('Query', {
          TableName,
          IndexName: 'gsi1',
          KeyConditionExpression: 'gsi1pk = :pk AND gsi1sk = :sk',
          ExpressionAttributeValues: { ':pk': { S: `STATUS#${padded(id % 100)}` }, ':sk': gsi1sk },
        });
        assert.deepEqual(Items, [{ ...itemOf(id), gsi1sk }]);
      }
    },
  },
  {
    name: 'update',
    operation: 'UpdateItem',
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
