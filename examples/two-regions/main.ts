// A global table. Each Region is a database of its own: here two in memory, and in production two servers.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { type PostgresEngine, postgres } from 'keyweave/postgres';
import { createDb } from './db.gen.js';

const peers = { 'eu-west-1': (): PostgresEngine => europe, 'us-east-1': (): PostgresEngine => america };
const europe = postgres({ memory: true, region: 'eu-west-1', peers });
const america = postgres({ memory: true, region: 'us-east-1', peers });
const [inEurope, inAmerica] = [createDb(europe), createDb(america)];
const TableName = 'orders';

async function isCaughtUp(engine: PostgresEngine): Promise<boolean> {
  const { Table } = await engine.send('DescribeTable', { TableName });
  const { Replicas } = await engine.send('DescribeReplication', { TableName });
  return Table.TableStatus === 'ACTIVE' && Replicas.every((replica) => replica.PendingReplicationCount === 0);
}

async function replicated(): Promise<void> {
  while (!((await isCaughtUp(europe)) && (await isCaughtUp(america)))) await sleep(50);
}

const orderAt = (time: string) => ({ customerId: 'c1', placedAt: new Date(`2026-05-04T${time}Z`) });

// The table starts in one Region. Adding a replica copies what is there.
await inEurope.push();
await inEurope.Order.create({ ...orderAt('09:00'), takenIn: 'Dublin', total: 20 });
await europe.send('UpdateTable', { TableName, ReplicaUpdates: [{ Create: { RegionName: 'us-east-1' } }] });
await replicated();

// Both Regions take writes.
await inAmerica.Order.create({ ...orderAt('14:30'), takenIn: 'Boston', total: 35 });
await inEurope.Order.create({ ...orderAt('16:45'), takenIn: 'Paris', total: 12.5 });
await inAmerica.Order.update(orderAt('09:00'), { set: { total: 18 } });
await replicated();

const seenInEurope = await inEurope.Order.query({ customerId: 'c1' }).all();
assert.deepEqual(await inAmerica.Order.query({ customerId: 'c1' }).all(), seenInEurope);
console.log('Both Regions have:');
console.table(seenInEurope);
await Promise.all([inEurope.close(), inAmerica.close()]);
