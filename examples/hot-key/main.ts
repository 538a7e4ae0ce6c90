// One partition key takes at most 1,000 write units a second, however much the table could. Sharding the key cures that.
import { KeyweaveError } from 'keyweave';
import { testClock, testEngine } from 'keyweave/testing';
import { createDb } from './db.gen.js';

const clock = testClock();
const engine = testEngine({ fidelity: 'aws', clock });
const db = createDb(engine);
await db.push();

/** Writes 1,500 units a second to one stream for three seconds, and counts the throttled writes. */
async function burst(frames: typeof db.Frame | typeof db.ShardedFrame): Promise<number> {
  let throttled = 0;
  for (let frameId = 0; frameId < 450; frameId++) {
    await frames.put({ stream: 'final', frameId, data: 'x'.repeat(10_000) }).catch((error: unknown) => {
      if (!(error instanceof KeyweaveError && error.code === 'Throttled')) throw error;
      throttled++;
    });
    await clock.advance(1000 / 150);
  }
  return throttled;
}

await engine.send('UpdateContributorInsights', { TableName: 'plain', ContributorInsightsAction: 'ENABLE' });
await db.Frame.put({ stream: 'warm-up', frameId: 0, data: '' });
console.log(`One partition key: ${await burst(db.Frame)} of 450 writes throttled`);
const { HotKeys } = await engine.send('DescribeHotKeys', { TableName: 'plain', Limit: 2 });
console.table(HotKeys.map(({ Key, WriteUnits, ThrottledWrites }) => ({ key: Key.pk?.S, WriteUnits, ThrottledWrites })));

console.log(`32 shards: ${await burst(db.ShardedFrame)} of 450 writes throttled`);
await clock.advance(1000);
const { items } = await db.ShardedFrame.query({ stream: 'final' }).desc().page({ limit: 3 });
console.log(`The shards still read as one stream: ${items.map(({ frameId }) => frameId).join(', ')}`);
await db.close();
