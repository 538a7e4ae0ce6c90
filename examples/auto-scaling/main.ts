// A table at 2 RCU and 2 WCU scales between 1 and 4. On the test clock, twenty minutes take a second or two.
import { testClock, testEngine } from 'keyweave/testing';
import { createDb } from './db.gen.js';

const TableName = 'readings';
const clock = testClock();
const engine = testEngine({ clock });
const db = createDb(engine);
await db.push();

// A model can declare this too, as `billing: { read: { min, max, target }, … }`. The table then starts at its minimum.
const policy = { MinCapacity: 1, MaxCapacity: 4, TargetValue: 60 };
await engine.send('UpdateAutoScaling', { TableName, Read: policy, Write: policy });

async function showCapacity(when: string): Promise<void> {
  const { ProvisionedThroughput: now } = (await engine.send('DescribeTable', { TableName })).Table;
  console.log(`${when}: ${now?.ReadCapacityUnits} RCU, ${now?.WriteCapacityUnits} WCU`);
}

await showCapacity('At the start');
await clock.advance(16 * 60_000);
await showCapacity('After 16 idle minutes');

for (let second = 0; second < 4 * 60; second++) {
  await Promise.all([1, 2, 3].map((sensor) => db.Reading.put({ sensor, celsius: 20 })));
  await Promise.all([1, 2, 3].map((sensor) => db.Reading.get({ sensor }, { consistent: true })));
  await clock.advance(1000);
}
await showCapacity('After 4 minutes of 3 reads and 3 writes a second');

const { Activities } = await engine.send('DescribeAutoScaling', { TableName });
console.table(
  Activities.toReversed().map(({ Time, Dimension, From, To, Cause }) => ({
    Time: new Date(Time * 1000).toISOString().slice(11, 16),
    Dimension,
    From,
    To,
    Cause,
  })),
);
await db.close();
