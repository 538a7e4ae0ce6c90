import { engineContexts } from '@keyweave/engine-postgres/regions';
import { postgres } from 'keyweave/postgres';
import { testClock } from 'keyweave/testing';
import { createTable, definitions, index, S } from '../engine-postgres/fixtures.ts';
import { createTestDatabase, describeOnServer } from '../support/postgres-server.ts';

const MINUTE = 60_000;
const item = (pk, units = 1, more = {}) => ({ pk: S(`${pk}`), fill: S('x'.repeat(units * 1024 - 100)), ...more });
const throughput = (ReadCapacityUnits, WriteCapacityUnits) => ({
  ProvisionedThroughput: { ReadCapacityUnits, WriteCapacityUnits },
});
const provisioned = (read, write) => ({ BillingMode: 'PROVISIONED', ...throughput(read, write) });
const withIndex = (more) => ({
  AttributeDefinitions: definitions({ pk: 'S', g: 'S' }),
  GlobalSecondaryIndexes: [{ ...index('gsi', ['g']), ...more }],
});
const refusal = (promise) =>
  promise.then(
    () => undefined,
    (error) => error,
  );
const reasonOf = ({ details }) => (details.ThrottlingReasons ?? details.throttlingReasons)[0].reason;
const times = (count, work) => Promise.all(Array.from({ length: count }, (_, position) => work(position)));
const total = (records, member) => records.reduce((sum, record) => sum + record[member], 0);

describeOnServer('capacity', () => {
  let database;
  let clock;
  let engines;
  let engine;
  const open = (options) => engines[engines.push(postgres({ url: database.url, clock, ...options })) - 1];
  const create = async (members, on = engine, types = { pk: 'S' }) => {
    const { name: TableName } = await createTable(on, types, members);
    return { TableName, send: (operation, input, through = on) => through.send(operation, { TableName, ...input }) };
  };
  const put = (table, Item, through) => table.send('PutItem', { Item }, through);

  beforeAll(async () => {
    database = await createTestDatabase();
  });
  afterAll(() => database.drop());
  beforeEach(() => {
    clock = testClock();
    engines = [];
    engine = open();
  });
  afterEach(() => Promise.all(engines.map((each) => each.close())));

  describe('throttling', () => {
    test('spends 300 s of burst, writes nothing when throttled, and then keeps to the rate', async () => {
      const table = await create(provisioned(1000, 1));
      await put(table, item('burst', 300));
      const error = await refusal(put(table, item('refused')));
      expect([error.name, reasonOf(error)]).toEqual([
        'ProvisionedThroughputExceededException',
        'TableWriteProvisionedThroughputExceeded',
      ]);
      expect(await table.send('GetItem', { Key: { pk: S('refused') } })).toEqual({});
      await clock.advance(10_000);
      const outcomes = await times(32, (position) => refusal(put(table, item(position))));
      expect(outcomes.filter((outcome) => outcome === undefined)).toHaveLength(10);
    });

    test('caps an on-demand table at its maximum', async () => {
      const table = await create({ OnDemandThroughput: { MaxReadRequestUnits: 2 } });
      const errors = (await times(6, () => refusal(table.send('Scan')))).filter(Boolean);
      expect(errors.map((error) => [error.name, error.details.throttlingReasons[0].reason])).toEqual(
        Array(2).fill(['ThrottlingException', 'TableReadMaxOnDemandThroughputExceeded']),
      );
    });

    test('a global index that is out of capacity holds back writes, and its reads leave the table alone', async () => {
      const table = await create({ ...provisioned(1000, 1000), ...withIndex(throughput(1, 1)) });
      await put(table, item('a', 300, { g: S('g') }));
      const error = await refusal(put(table, item('b')));
      expect(error.details.ThrottlingReasons).toEqual([
        { reason: 'IndexWriteProvisionedThroughputExceeded', resource: expect.stringMatching(/index\/gsi$/) },
      ]);
      for (let scan = 0; scan < 8; scan++) await table.send('Scan', { IndexName: 'gsi' });
      expect(reasonOf(await refusal(table.send('Scan', { IndexName: 'gsi' })))).toBe(
        'IndexReadProvisionedThroughputExceeded',
      );
      expect((await table.send('Scan')).Count).toBe(1);
    });

    test('a batch hands back what does not fit, and fails if nothing does', async () => {
      const table = await create(provisioned(1000, 1));
      await put(table, item('burst', 297));
      const requests = ['a', 'b', 'c', 'd', 'e'].map((pk) => ({ PutRequest: { Item: item(pk) } }));
      const { UnprocessedItems } = await engine.send('BatchWriteItem', {
        RequestItems: { [table.TableName]: requests },
      });
      expect(UnprocessedItems).toEqual({ [table.TableName]: requests.slice(3) });
      expect((await table.send('Scan', { Select: 'COUNT' })).Count).toBe(4);
      expect((await refusal(engine.send('BatchWriteItem', { RequestItems: UnprocessedItems }))).name).toBe(
        'ProvisionedThroughputExceededException',
      );
    });

    test('a transaction is cancelled, naming the throttled action', async () => {
      const [free, spent] = [await create(), await create(provisioned(1, 1))];
      await put(spent, item('burst', 300));
      const error = await refusal(
        engine.send('TransactWriteItems', {
          TransactItems: [free, spent].map(({ TableName }) => ({ Put: { TableName, Item: item('a') } })),
        }),
      );
      expect(error.details.CancellationReasons.map(({ Code }) => Code)).toEqual([
        'None',
        'ProvisionedThroughputExceeded',
      ]);
      expect((await free.send('Scan')).Count).toBe(0);
    });

    test('two processes share one rate', async () => {
      const table = await create(provisioned(1000, 10));
      const other = open();
      for (let part = 0; part < 10; part++) await put(table, item('burst', 300));
      let written = 0;
      for (let second = 0; second < 30; second++) {
        await clock.advance(1000);
        for (const through of [engine, other]) {
          written += (await times(20, (position) => refusal(put(table, item(position), through)))).filter(
            (error) => !error,
          ).length;
          await engineContexts.get(through).accounts.bookkeeper.stop();
        }
      }
      expect(written).toBeGreaterThanOrEqual(270);
      expect(written).toBeLessThanOrEqual(330);
    });

    test("a throttled process learns of another's raise", async () => {
      const table = await create(provisioned(1, 1));
      await put(table, item('burst', 300));
      await table.send('UpdateTable', { BillingMode: 'PAY_PER_REQUEST' }, open());
      while (await refusal(put(table, item('a')))) await new Promise((resolve) => setTimeout(resolve, 20));
      expect((await table.send('Scan', { Select: 'COUNT' })).Count).toBe(2);
    });
  });

  describe('the ledger', () => {
    test('counts by minute, index and operation, failed conditions too, across a restart', async () => {
      const table = await create(withIndex());
      const Minute = clock.now() / 1000;
      await put(table, item('a', 3, { g: S('g') }));
      await refusal(table.send('PutItem', { Item: item('a', 3), ConditionExpression: 'attribute_not_exists(pk)' }));
      await clock.advance(MINUTE);
      await table.send('GetItem', { Key: { pk: S('a') } });
      await engine.close();
      const { Usage } = await table.send('DescribeUsage', {}, open());
      expect(Usage).toMatchObject([
        { Minute, Operation: 'PutItem', Requests: 2, WriteUnits: 6 },
        { Minute, Operation: 'PutItem', IndexName: 'gsi', Requests: 1, WriteUnits: 3 },
        { Minute: Minute + 60, Operation: 'GetItem', ReadUnits: 0.5 },
      ]);
    });

    test('keeps 35 days', async () => {
      const table = await create();
      const From = clock.now() / 1000;
      const minutesKept = async (days) => {
        await clock.advance(days * 24 * 60 * MINUTE);
        await put(table, item('a'));
        return (await table.send('DescribeUsage', { From })).Usage.length;
      };
      expect([await minutesKept(0), await minutesKept(34), await minutesKept(2)]).toEqual([1, 2, 2]);
    });

    test('finds the hot key among thousands, once Contributor Insights is on', async () => {
      const table = await create();
      expect((await refusal(table.send('DescribeHotKeys'))).message).toMatch(/Contributor Insights/);
      await table.send('UpdateContributorInsights', { ContributorInsightsAction: 'ENABLE' });
      expect((await table.send('ListContributorInsights')).ContributorInsightsSummaries).toHaveLength(1);
      await times(3000, (position) =>
        table.send('GetItem', { Key: { pk: S(position % 50 === 0 ? 'hot\0' : `${position}`) } }),
      );
      expect((await table.send('DescribeHotKeys', { Limit: 1 })).HotKeys).toMatchObject([
        { Key: { pk: S('hot\0') }, ReadUnits: 30 },
      ]);
    });

    test('partitions follow throughput, never merge, and account for every item', async () => {
      const table = await create(provisioned(3000, 2000));
      await times(100, (position) => put(table, item(position)));
      await table.send('UpdateTable', throughput(1, 1));
      await engine.close();
      const { Partitions } = await table.send('DescribePartitions', {}, open());
      expect(Partitions.map(({ From, To }) => [From, To])).toEqual([
        [0, 0.25],
        [0.25, 0.5],
        [0.5, 1],
      ]);
      expect(Partitions.map(({ WriteUnits }) => WriteUnits)).toEqual(Partitions.map(({ ItemCount }) => ItemCount));
      expect(total(Partitions, 'ItemCount')).toBe(100);
    });

    test('lasting heat parts two keys, and then stops', async () => {
      const table = await create(provisioned(1, 999));
      const counts = [];
      for (let minute = 0; minute < 3; minute++) {
        await times(130, (position) => put(table, item(position % 2, 390)));
        await clock.advance(MINUTE);
        counts.push((await table.send('DescribePartitions')).Partitions.map(({ ItemCount }) => ItemCount));
      }
      expect(counts).toEqual([[2], [1, 1], [1, 1]]);
    });
  });

  describe('auto scaling', () => {
    const policy = { MinCapacity: 1, MaxCapacity: 4, TargetValue: 60 };
    const writeCapacity = async (table) =>
      (await table.send('DescribeTable')).Table.ProvisionedThroughput.WriteCapacityUnits;

    test('goes down after 15 idle minutes and up after 2 busy ones, within its bounds', async () => {
      const table = await create(provisioned(2, 2));
      await table.send('UpdateAutoScaling', { Write: policy });
      await clock.advance(14 * MINUTE);
      const seen = [await writeCapacity(table)];
      for (const units of [0, 180, 180, 180, 180]) {
        if (units > 0) await refusal(put(table, item('a', units)));
        await clock.advance(MINUTE);
        seen.push(await writeCapacity(table));
      }
      expect(seen).toEqual([2, 1, 1, 4, 4, 4]);
      expect(await table.send('DescribeAutoScaling')).toMatchObject({
        Policies: [{ Write: policy }],
        Activities: [
          { From: 1, To: 4 },
          { From: 2, To: 1 },
        ],
      });
    });

    test('waits an hour after four decreases in a day', async () => {
      const table = await create(provisioned(1, 9));
      for (const units of [8, 7, 6, 5]) await table.send('UpdateTable', throughput(1, units));
      await table.send('UpdateAutoScaling', { Write: { ...policy, MaxCapacity: 9 } });
      await clock.advance(59 * MINUTE);
      expect(await writeCapacity(table)).toBe(5);
      await clock.advance(MINUTE);
      expect(await writeCapacity(table)).toBe(1);
    });

    test('scales an index on its own, and at once into its bounds', async () => {
      const table = await create({ ...provisioned(9, 9), ...withIndex(throughput(9, 9)) });
      await table.send('UpdateAutoScaling', { IndexName: 'gsi', Write: policy });
      const { Table } = await table.send('DescribeTable');
      expect(
        [Table, ...Table.GlobalSecondaryIndexes].map((each) => each.ProvisionedThroughput.WriteCapacityUnits),
      ).toEqual([9, 4]);
    });

    test.each([
      [{ TargetValue: 95 }, 'Write.TargetValue'],
      [{ MaxCapacity: 0 }, 'Write.MaxCapacity'],
      [{}, 'provisioned'],
    ])('refuses %j', async (wrong, cause) => {
      expect(
        (await refusal((await create()).send('UpdateAutoScaling', { Write: { ...policy, ...wrong } }))).message,
      ).toContain(cause);
    });
  });

  describe("fidelity: 'aws'", () => {
    const hard = (options) => open({ fidelity: 'aws', ...options });

    test('eventual reads and global indexes lag for up to a second, and consistent reads never', async () => {
      const table = await create(withIndex(), hard());
      const look = async () => [
        (await table.send('GetItem', { Key: { pk: S('a') } })).Item?.g.S,
        (await table.send('GetItem', { Key: { pk: S('a') }, ConsistentRead: true })).Item?.g.S,
        (await table.send('Scan', { IndexName: 'gsi' })).Items.map(({ g }) => g.S),
      ];
      await put(table, item('a', 1, { g: S('first') }));
      expect(await look()).toEqual([undefined, 'first', []]);
      await clock.advance(1000);
      await put(table, item('a', 1, { g: S('second') }));
      expect(await look()).toEqual(['first', 'second', ['first']]);
      await clock.advance(1000);
      expect(await look()).toEqual(['second', 'second', ['second']]);
    });

    test('stale pages are whole, in order, and show each item once', async () => {
      const table = await create({}, hard(), { pk: 'S', sk: 'S' });
      const key = (position) => ({ pk: S('p'), sk: S(`${position}`.padStart(2, '0')) });
      await times(10, (position) => put(table, key(2 * position)));
      await clock.advance(1000);
      await times(10, (position) => put(table, key(2 * position + 1)));
      await times(5, (position) => table.send('DeleteItem', { Key: key(4 * position) }));
      const pages = [];
      const query = {
        KeyConditionExpression: 'pk = :p',
        ExpressionAttributeValues: { ':p': S('p') },
        Limit: 4,
        ScanIndexForward: false,
      };
      for (let page; !page || page.LastEvaluatedKey; pages.push(page.Items.map(({ sk }) => Number(sk.S)))) {
        page = await table.send('Query', { ...query, ExclusiveStartKey: page?.LastEvaluatedKey });
      }
      expect(pages).toEqual([
        [18, 16, 14, 12],
        [10, 8, 6, 4],
        [2, 0],
      ]);
    });

    test('batches are partial, the same way for the same seed', async () => {
      const leftBy = async (seed) => {
        const on = hard({ seed });
        const { TableName } = await create({}, on);
        const requests = Array.from({ length: 25 }, (_, position) => ({ PutRequest: { Item: item(position) } }));
        return (await on.send('BatchWriteItem', { RequestItems: { [TableName]: requests } })).UnprocessedItems[
          TableName
        ].map(({ PutRequest }) => PutRequest.Item.pk.S);
      };
      expect(await leftBy(1)).toEqual(await leftBy(1));
      expect(await leftBy(1)).not.toEqual(await leftBy(2));
    });

    test("one key gets no more than a partition's 1,000 write units, in an index too", async () => {
      const table = await create(withIndex(), hard());
      for (const pk of ['a', 'a', 'a']) await put(table, item(pk, 390));
      expect(reasonOf(await refusal(put(table, item('a'))))).toBe('TableWriteKeyRangeThroughputExceeded');
      await clock.advance(2000);
      const reasons = [];
      for (let pk = 0; pk < 12; pk++)
        reasons.push(await put(table, item(pk, 100, { g: S('hot') })).then(() => 'stored', reasonOf));
      expect(reasons).toEqual([...Array(10).fill('stored'), ...Array(2).fill('IndexWriteKeyRangeThroughputExceeded')]);
    });

    test('a full item collection refuses growth, and nothing else', async () => {
      const members = {
        AttributeDefinitions: definitions({ pk: 'S', sk: 'S', l: 'S' }),
        LocalSecondaryIndexes: [index('lsi', ['pk', 'l'])],
      };
      const table = await create(members, hard({ partitionBytes: 10_000 }), { pk: 'S', sk: 'S' });
      await put(table, item('a', 9, { sk: S('1') }));
      expect((await refusal(put(table, item('a', 2, { sk: S('2') })))).name).toBe(
        'ItemCollectionSizeLimitExceededException',
      );
      await put(table, item('a', 8, { sk: S('1') }));
      await put(table, item('b', 9, { sk: S('1') }));
      expect((await table.send('Scan', { ConsistentRead: true })).Count).toBe(2);
    });

    test('quotas limit capacity and its decreases', async () => {
      const table = await create(provisioned(1, 9), hard());
      expect((await refusal(table.send('UpdateTable', throughput(1, 40_001)))).name).toBe('LimitExceededException');
      for (const units of [8, 7, 6, 5]) await table.send('UpdateTable', throughput(1, units));
      expect((await refusal(table.send('UpdateTable', throughput(1, 4)))).name).toBe('LimitExceededException');
      expect((await table.send('DescribeTable')).Table.ProvisionedThroughput.NumberOfDecreasesToday).toBe(4);
    });

    test('a table switches to on demand four times in 24 hours', async () => {
      const table = await create(provisioned(1, 1), hard());
      const toOnDemand = () => table.send('UpdateTable', { BillingMode: 'PAY_PER_REQUEST' });
      for (let round = 0; round < 4; round++) {
        await toOnDemand();
        await table.send('UpdateTable', provisioned(1, 1));
      }
      expect((await refusal(toOnDemand())).name).toBe('LimitExceededException');
      await clock.advance(24 * 60 * MINUTE);
      expect((await toOnDemand()).TableDescription.BillingModeSummary.BillingMode).toBe('PAY_PER_REQUEST');
    });

    test('expired items stay for a day or two', async () => {
      const table = await create({}, hard());
      await table.send('UpdateTimeToLive', { TimeToLiveSpecification: { Enabled: true, AttributeName: 'until' } });
      for (const hours of [23, 49])
        await put(table, item(hours, 1, { until: { N: `${clock.now() / 1000 - hours * 3600}` } }));
      const left = async () => (await table.send('Scan', { ConsistentRead: true })).Items.map(({ pk }) => pk.S);
      while ((await left()).length > 1) await clock.advance(1);
      expect(await left()).toEqual(['23']);
    });
  });
});
