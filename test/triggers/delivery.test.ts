import { randomBytes } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import fc from 'fast-check';
import { testEngine } from 'keyweave/testing';
import { parseRecord } from 'keyweave/triggers';
import { until } from '../engine-postgres/fixtures.ts';
import { describeEachEngine } from '../support/engines.ts';
import { listed, openShop, through } from './fixtures.ts';

const numbers = (changes) => changes.map((change) => change.new.n);

describeEachEngine('a trigger', (target) => {
  (target.supports('streams') ? test : test.skip)(
    'gets each change decoded and in order, and goes on from its checkpoint',
    async () => {
      const { db, trigger } = await openShop(target.engine, target.tableName());
      const later = new Date('2100-01-01T00:00:00Z');
      await db.Order.create({ id: 'a', n: 1, until: later });
      await db.Order.update({ id: 'a' }, { add: { n: 1 } });
      await db.Order.delete({ id: 'a' });
      const changes = [];
      const handlers = { Order: (change) => changes.push(change), User: (change) => changes.push(change) };
      expect(await trigger(handlers).drain()).toEqual({ handled: 3, deadLetters: 0, busyShards: 0 });
      await db.User.create({ id: 'u', email: 'u@example.com' });
      await trigger(handlers).drain();
      const [first, second] = [1, 2].map((n) => ({ id: 'a', n, until: later }));
      expect(changes).toMatchObject([
        { entity: 'Order', type: 'insert', old: undefined, new: first, expired: false, at: expect.any(Date) },
        { type: 'modify', old: first, new: second },
        { type: 'remove', old: second, new: undefined },
        { entity: 'User', new: { id: 'u', email: 'u@example.com' } },
      ]);
      expect(new Set(changes.map(({ id }) => id)).size).toBe(4);
    },
  );
});

let engine;
let shop;
beforeEach(async () => {
  engine = testEngine();
  shop = await openShop(engine);
});
afterEach(() => engine.close());

describe('delivery', () => {
  test('passes over what `on` and `filter` leave out, and marks an expiry', async () => {
    await shop.order(1, 2);
    await shop.db.Order.put({ id: 'old', n: 3, until: new Date(Date.now() - 5000) });
    for (const id of ['o1', 'o2']) await shop.db.Order.delete({ id });
    const seen = {};
    const each = ({ old, expired }) => Object.assign(seen, { [old.n]: expired });
    const trigger = shop.trigger({ Order: { on: ['remove'], filter: ({ old }) => old.n > 1, each } });
    await until(async () => (await trigger.drain()) && 3 in seen);
    expect(seen).toEqual({ 2: false, 3: true });
  });

  test('retries a change before any behind it, then keeps it as a dead letter until it is redriven', async () => {
    await shop.order(1, 2, 3);
    const calls = [];
    let broken = true;
    const Order = ({ new: { n } }) => {
      calls.push(n);
      if (n === 2 && broken) throw new RangeError('no stock');
    };
    const trigger = shop.trigger({ Order }, { retries: 2 });
    expect(await trigger.drain()).toMatchObject({ handled: 2, deadLetters: 1 });
    expect(calls).toEqual([1, 2, 2, 2, 3]);
    expect(shop.errors).toMatchObject([{ code: 'TriggerFailed', cause: { message: 'no stock' } }]);
    const letters = await listed(trigger.deadLetters());
    expect(letters).toMatchObject([{ entity: 'Order', attempts: 3, error: 'RangeError: no stock' }]);
    expect(parseRecord(shop.db, letters[0].record).new).toEqual({ id: 'o2', n: 2 });
    expect(await trigger.redrive()).toEqual({ handled: 0, deadLetters: 1 });
    expect(await listed(trigger.deadLetters())).toHaveLength(1);
    broken = false;
    expect(await trigger.redrive()).toEqual({ handled: 1, deadLetters: 0 });
    expect(await listed(trigger.deadLetters())).toEqual([]);
  });

  test('halves a batch that throws, and repeats one from its first named failure', async () => {
    await shop.order(1, 2, 3, 4);
    const calls = [];
    const throwing = (changes) => {
      calls.push(numbers(changes).join(''));
      if (numbers(changes).includes(3)) throw new Error('three');
    };
    await shop.trigger({ Order: { batch: throwing } }, { retries: 1 }).drain();
    expect(calls.splice(0)).toEqual(['1234', '12', '34', '3', '3', '4']);
    await shop.order(5, 6, 7, 8);
    const naming = (changes) => {
      calls.push(numbers(changes).join(''));
      return { failed: calls.length === 1 ? [changes[3], changes[1]] : [] };
    };
    expect(await shop.trigger({ Order: { batch: naming } }).drain()).toMatchObject({ handled: 4, deadLetters: 0 });
    expect(calls).toEqual(['5678', '678']);
  });

  test('under any failures, each change is handled or dead, and an item keeps its order', async () => {
    const plans = fc.record({
      writes: fc.array(fc.record({ id: fc.constantFrom('a', 'b', 'c'), failures: fc.constantFrom(0, 0, 0, 1, 99) }), {
        minLength: 1,
        maxLength: 12,
      }),
      style: fc.constantFrom('each', 'throws', 'names'),
      batchSize: fc.integer({ min: 1, max: 8 }),
      concurrency: fc.integer({ min: 1, max: 3 }),
    });
    const property = fc.asyncProperty(plans, async ({ writes, style, ...options }) => {
      const run = randomBytes(4).toString('hex');
      for (const [n, { id }] of writes.entries()) await shop.db.Order.put({ id: run + id, n });
      const left = writes.map(({ failures }) => failures);
      const done = [];
      const batch = async (changes) => {
        await setTimeout(0);
        const bad = changes.findIndex((change) => left[change.new.n]-- > 0);
        if (bad >= 0 && style !== 'names') throw new Error('failed');
        done.push(...numbers(bad < 0 ? changes : changes.slice(0, bad)));
        return { failed: bad < 0 ? [] : [changes[bad]] };
      };
      const trigger = shop.trigger(
        { Order: style === 'each' ? (change) => batch([change]) : { batch } },
        { retries: 2, ...options },
      );
      await trigger.drain();
      const letters = await listed(trigger.deadLetters());
      const wanted = (test) => [...writes.keys()].filter((n) => test(writes[n]));
      expect(letters.map(({ record }) => parseRecord(shop.db, record).new.n)).toEqual(
        wanted(({ failures }) => failures === 99),
      );
      for (const item of ['a', 'b', 'c'])
        expect(done.filter((n) => writes[n].id === item)).toEqual(
          wanted(({ id, failures }) => id === item && failures < 99),
        );
      for (const letter of letters) await trigger.discard(letter);
    });
    await fc.assert(property, { seed: 6, numRuns: 15 });
  });

  test('a dead letter holds two items of the largest size, and one that cannot be decoded', async () => {
    const texts = [1, 2].map(() => randomBytes(295_000).toString('base64'));
    for (const text of texts) await shop.db.Order.put({ id: 'big', n: 1, text });
    const [Item] = (
      await engine.send('Query', {
        TableName: 'shop',
        KeyConditionExpression: 'pk = :pk',
        ExpressionAttributeValues: { ':pk': { S: 'ORDER#big' } },
      })
    ).Items;
    await engine.send('PutItem', { TableName: 'shop', Item: { ...Item, n: { S: 'no number' } } });
    const trigger = shop.trigger(
      { Order: { on: ['modify'], each: () => Promise.reject(new Error('no')) } },
      { retries: 0 },
    );
    await trigger.drain();
    const [big, undecodable] = await listed(trigger.deadLetters());
    expect(parseRecord(shop.db, big.record)).toMatchObject({ old: { text: texts[0] }, new: { text: texts[1] } });
    expect(undecodable.record.dynamodb.NewImage.n).toEqual({ S: 'no number' });
    for (const letter of [big, undecodable]) await trigger.discard(letter);
    const { Items } = await engine.send('Scan', { TableName: 'shop.triggers' });
    expect(Items.filter((item) => 'event' in item)).toEqual([]);
  });

  test('the checkpoint does not pass a change whose dead letter could not be stored', async () => {
    await shop.order(1, 2, 3);
    const failing = through(engine, (operation, _, pass) =>
      operation === 'PutItem' ? Promise.reject(new Error('down')) : pass(),
    );
    const refuseTwo = ({ new: { n } }) => (n === 2 ? Promise.reject(new Error('two')) : undefined);
    await expect(
      shop.trigger({ Order: refuseTwo }, { client: shop.createDb(failing), retries: 0 }).drain(),
    ).rejects.toThrow();
    const changes = [];
    await shop.trigger({ Order: (change) => changes.push(change) }).drain();
    expect(numbers(changes)).toEqual([2, 3]);
  });

  test('dead letters are encrypted once their table is', async () => {
    const trigger = shop.trigger({ Order: () => Promise.reject(new Error('no')) }, { retries: 0 });
    const encryption = async () =>
      (await engine.send('DescribeTable', { TableName: 'shop.triggers' })).Table.SSEDescription;
    await trigger.drain();
    expect(await encryption()).toBeUndefined();
    await engine.send('UpdateTable', { TableName: 'shop', SSESpecification: { Enabled: true } });
    await shop.order(1);
    await trigger.drain();
    await until(async () => (await encryption())?.Status === 'ENABLED');
    expect(await listed(trigger.deadLetters())).toHaveLength(1);
  });

  test('a mistake in its definition is named', async () => {
    const Order = () => {};
    expect(() => shop.trigger({ Ordr: Order })).toThrow('"Ordr" is not one of Order, User');
    expect(() => shop.trigger({ Order }, { batchSize: 0 })).toThrow('batchSize');
    expect(() => shop.trigger({ Order: { each: Order, on: ['update'] } })).toThrow('insert, modify, remove');
    const quiet = await openShop(engine, 'quiet', {});
    await expect(quiet.trigger({ Order }).run()).rejects.toThrow('stream: true');
  });
});

describe('the Lambda handler', () => {
  async function eventOf(...orders) {
    await shop.order(...orders);
    return { Records: await shop.records() };
  }
  const shortOfTime = { getRemainingTimeInMillis: () => 500 };
  const refuseTwo = ({ new: { n } }) => (n === 2 ? Promise.reject(new Error('two')) : undefined);

  test('retries and keeps dead letters as a consumer does', async () => {
    const trigger = shop.trigger({ Order: refuseTwo }, { retries: 1 });
    expect(await trigger.lambda()(await eventOf(1, 2, 3))).toEqual({ batchItemFailures: [] });
    expect(await listed(trigger.deadLetters())).toMatchObject([{ attempts: 2 }]);
  });

  test('out of time, it throws, or names the first unhandled record if it may', async () => {
    const event = await eventOf(1, 2, 3);
    const trigger = shop.trigger({ Order: refuseTwo }, { retryDelayMs: 60_000 });
    await expect(trigger.lambda()(event, shortOfTime)).rejects.toMatchObject({ code: 'TriggerFailed' });
    const reporting = trigger.lambda({ reportBatchItemFailures: true });
    const failureAt = (position) => ({
      batchItemFailures: [{ itemIdentifier: event.Records[position].dynamodb.SequenceNumber }],
    });
    expect(await reporting(event, shortOfTime)).toEqual(failureAt(1));
    expect(await listed(trigger.deadLetters())).toEqual([]);
    event.Records[1].dynamodb.ApproximateCreationDateTime -= 2 * 3600;
    expect(await reporting(event, shortOfTime)).toEqual(failureAt(2));
    expect(await listed(trigger.deadLetters())).toHaveLength(1);
  });

  test("refuses another table's records, and reads Lambda's spelling of an expiry", async () => {
    const [record] = (await eventOf(1)).Records;
    const stray = { ...record, eventSourceARN: record.eventSourceARN.replace('table/shop', 'table/prod-shop') };
    await expect(shop.trigger({ Order: () => {} }).lambda()({ Records: [stray] })).rejects.toThrow('tablePrefix');
    const userIdentity = { type: 'Service', principalId: 'dynamodb.amazonaws.com' };
    expect(parseRecord(shop.db, { ...record, userIdentity }).expired).toBe(true);
  });
});
