// What capacity do ten items of 2.5 KB a second need? Run that load for a minute of the test clock, and read the ledger.
import { testClock, testEngine } from 'keyweave/testing';
import { createDb } from './db.gen.js';

const clock = testClock();
const engine = testEngine({ clock });
const db = createDb(engine);
await db.push();

async function runForAMinute(load: string, call: (key: { pageId: number }) => Promise<unknown>): Promise<object> {
  await clock.advance(60_000 - (clock.now() % 60_000));
  const From = clock.now() / 1000;
  for (let second = 0; second < 60; second++) {
    await Promise.all(Array.from({ length: 10 }, (_, pageId) => call({ pageId })));
    await clock.advance(1000);
  }
  const { Usage } = await engine.send('DescribeUsage', { TableName: 'archive', From });
  const perSecond = (units: 'ReadUnits' | 'WriteUnits'): number =>
    Usage.reduce((sum, line) => sum + line[units], 0) / 60;
  return { load, RCU: perSecond('ReadUnits'), WCU: perSecond('WriteUnits') };
}

console.table([
  await runForAMinute('writes', (key) => db.Page.put({ ...key, text: 'x'.repeat(2500) })),
  await runForAMinute('strong reads', (key) => db.Page.get(key, { consistent: true })),
  await runForAMinute('eventual reads', (key) => db.Page.get(key)),
  await runForAMinute('transactional reads', (key) => db.transactGet({ Page: [key] })),
]);
await db.close();
