import { KeyweaveError } from 'keyweave';
import { testClock, testEngine } from 'keyweave/testing';
import { until } from '../engine-postgres/fixtures.ts';
import { streamed } from '../support/streams.ts';
import { openShop, through } from './fixtures.ts';

let clock;
let engine;
let shop;
let seen;
const Order = (change) => seen.push(change.new.n);
beforeEach(async () => {
  clock = testClock(Date.now());
  engine = testEngine({ clock });
  shop = await openShop(engine);
  seen = [];
});
afterEach(() => engine.close());

function start(trigger) {
  const stop = new AbortController();
  const ended = trigger.run({ signal: stop.signal });
  return () => {
    stop.abort();
    return ended;
  };
}

test('a shard is read by one consumer, and passes on when that one stops', async () => {
  await shop.order(1);
  const stopFirst = start(shop.trigger({ Order }));
  await until(() => seen.length === 1);
  expect(await shop.trigger({ Order }).drain()).toMatchObject({ handled: 0, busyShards: 1 });
  const stopSecond = start(shop.trigger({ Order }));
  await shop.order(2);
  await until(() => seen.length === 2);
  expect(await stopFirst()).toEqual({ handled: 2, deadLetters: 0 });
  await shop.order(3);
  await until(() => seen.length === 3);
  expect(await stopSecond()).toEqual({ handled: 1, deadLetters: 0 });
  expect(seen).toEqual([1, 2, 3]);
});

test('a consumer that is cut off loses its shard, and cannot move the checkpoint back', async () => {
  let cut = false;
  let resume: () => void;
  const unreachable = new KeyweaveError('Unavailable', 'cut off');
  const client = shop.createDb(through(engine, (_, __, pass) => (cut ? Promise.reject(unreachable) : pass())));
  const stall = () => {
    cut = true;
    return new Promise((resolve) => {
      resume = resolve;
    });
  };
  await shop.order(1);
  const stop = start(shop.trigger({ Order: stall }, { client, leaseMs: 300 }));
  await until(() => cut);
  await shop.order(2);
  await until(async () => (await shop.trigger({ Order }).drain()).handled > 0);
  cut = false;
  const stopped = stop();
  resume();
  await stopped;
  await shop.trigger({ Order }).drain();
  expect(seen).toEqual([1, 2]);
});

test('a running consumer outlasts an outage, and says so', async () => {
  let down = false;
  const unreachable = new KeyweaveError('Unavailable', 'down');
  const client = shop.createDb(through(engine, (_, __, pass) => (down ? Promise.reject(unreachable) : pass())));
  const stop = start(shop.trigger({ Order }, { client, leaseMs: 300 }));
  await shop.order(1);
  await until(() => seen.length === 1);
  down = true;
  await until(() => shop.errors.length > 0);
  await shop.order(2);
  down = false;
  await until(() => seen.includes(2));
  await stop();
  expect(shop.errors[0].code).toBe('Unavailable');
});

test('a start of its own choosing is settled by the first run', async () => {
  await shop.order(1);
  await clock.advance(10_000);
  await shop.trigger({ Order }, { from: new Date(clock.now()) }).drain();
  await shop.order(2);
  await shop.trigger({ Order }, { from: new Date(clock.now() + 60_000) }).drain();
  expect(seen).toEqual([2]);
});

test('a batch window gathers changes that come apart', async () => {
  await shop.trigger({ Order }).drain();
  const batches = [];
  const batch = (changes) => void batches.push(changes.map((change) => change.new.n));
  let read = 0;
  const counting = through(engine, async (_, __, pass) => {
    const output = await pass();
    read += output.Records?.length ?? 0;
    return output;
  });
  const stop = start(
    shop.trigger({ Order: { batch } }, { client: shop.createDb(counting), batchSize: 3, batchWindowMs: 60_000 }),
  );
  for (const n of [1, 2, 3]) {
    await shop.order(n);
    await until(() => read === n);
  }
  await until(() => batches.length > 0);
  await stop();
  expect(batches).toEqual([[1, 2, 3]]);
});

test('a stream that was replaced is finished before the new one', async () => {
  await shop.order(1);
  await shop.trigger({ Order }).drain();
  await shop.order(2);
  await engine.send('UpdateTable', { TableName: 'shop', StreamSpecification: { StreamEnabled: false } });
  await clock.advance(1000);
  await engine.send('UpdateTable', { TableName: 'shop', ...streamed() });
  await shop.order(3);
  await shop.trigger({ Order }).drain();
  expect(seen).toEqual([1, 2, 3]);
});

test('after more than a day away, it says that it may have missed changes, and goes on', async () => {
  await shop.order(1);
  await shop.trigger({ Order }).drain();
  await shop.order(2);
  await clock.advance(26 * 3600_000);
  await shop.order(3);
  await shop.trigger({ Order }).drain();
  expect(seen).toEqual([1, 3]);
  expect(shop.errors).toMatchObject([{ code: 'TriggerFailed', message: expect.stringContaining('may have missed') }]);
});

test('on shards that split as on AWS, a child is read only after its parent', async () => {
  await shop.order(1, 2, 3, 4, 5, 6);
  const [one, two, three, four, five, six] = await shop.records();
  // Children are listed first, one to a page, and closed shards have empty pages in their midst.
  const shards = [
    { ShardId: 'grandchild', ParentShardId: 'left', pages: [[six]], open: true },
    { ShardId: 'right', ParentShardId: 'root', pages: [[], [five]], open: true },
    { ShardId: 'left', ParentShardId: 'root', pages: [[three], ...Array(7).fill([]), [four]] },
    { ShardId: 'root', ParentShardId: 'expired', pages: [[one], [], [two]] },
  ];
  const answers = {
    DescribeStream({ ExclusiveStartShardId }) {
      const position = shards.findIndex(({ ShardId }) => ShardId === ExclusiveStartShardId) + 1;
      const { ShardId, ParentShardId, open } = shards[position];
      const Shards = [{ ShardId, ParentShardId, SequenceNumberRange: open ? {} : { EndingSequenceNumber: '9' } }];
      const LastEvaluatedShardId = position + 1 < shards.length ? ShardId : undefined;
      return { StreamDescription: { StreamViewType: 'NEW_AND_OLD_IMAGES', Shards, LastEvaluatedShardId } };
    },
    GetShardIterator: ({ ShardId }) => ({ ShardIterator: `${ShardId} 0` }),
    GetRecords({ ShardIterator }) {
      const [id, page] = ShardIterator.split(' ');
      const { pages, open } = shards.find(({ ShardId }) => ShardId === id);
      const next = Number(page) + 1;
      return {
        Records: pages[page] ?? [],
        NextShardIterator: open || next < pages.length ? `${id} ${next}` : undefined,
      };
    },
  };
  const client = shop.createDb(through(engine, (operation, input, pass) => answers[operation]?.(input) ?? pass()));
  await shop.trigger({ Order }, { client }).drain();
  expect(seen.filter((n) => n !== 5)).toEqual([1, 2, 3, 4, 6]);
  expect(seen.indexOf(5)).toBeGreaterThan(seen.indexOf(2));
});
