import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { sessionOf } from '@keyweave/core/client/connect';
import { pushWith } from '@keyweave/core/push/push';
import { postgres, serve } from 'keyweave/postgres';
import { createTestDatabase, describeOnServer } from '../support/postgres-server.ts';
import { openStream } from '../support/streams.ts';
import { openShop } from '../triggers/fixtures.ts';
import { cableTo } from './cable.ts';
import { clockedEngine, HOUR } from './clocked-engine.ts';
import { createTable, index, invalid, N, on, refusal, S, sized, sql, times, until } from './fixtures.ts';

const REGIONS = ['ap', 'eu', 'us'];
const replica = (action, RegionName) => ({ ReplicaUpdates: [{ [action]: { RegionName } }] });
const contents = async (table) => Object.fromEntries((await table.all('Scan')).map(({ pk, n }) => [pk.S, n?.N]));
const described = async (table) => (await table.send('DescribeTable')).Table;
const metrics = async (table) => (await table.send('DescribeReplication')).Replicas;
const put = (table, pk, n, rest) => table.put({ pk: S(pk), n: N(n), ...rest });
const remove = (table, pk) => table.send('DeleteItem', { Key: { pk: S(pk) } });
const expireBy = (table) =>
  table.send('UpdateTimeToLive', { TimeToLiveSpecification: { Enabled: true, AttributeName: 'expires' } });

const settled = (...tables) =>
  until(async () => {
    const links = (await Promise.all(tables.map(metrics))).flat();
    const replicas = (await Promise.all(tables.map(described))).map((table) => table.Replicas ?? []);
    return (
      links.every((link) => link.PendingReplicationCount === 0) &&
      replicas.every(
        (list) => list.length === tables.length - 1 && list.every((each) => each.ReplicaStatus === 'ACTIVE'),
      )
    );
  });

describeOnServer('global tables', () => {
  const databases = {};
  const cables = {};
  const regions = {};
  const each = (record, act) => Promise.all(Object.values(record).map(act));
  const cutAll = () => each(cables, (cable) => cable.cut());
  const joinAll = () => each(cables, (cable) => cable.join());
  const advanceAll = (milliseconds) => each(regions, (region) => region.advance(milliseconds));

  beforeAll(async () => {
    for (const name of REGIONS) {
      databases[name] = await createTestDatabase();
      cables[name] = await cableTo(databases[name].url);
    }
    const peers = Object.fromEntries(REGIONS.map((name) => [name, { url: cables[name].url }]));
    for (const region of REGIONS) regions[region] = clockedEngine(databases[region].url, { region, peers });
  });
  afterEach(async () => {
    await joinAll();
    await each(regions, (region) => region.advance(Date.now() - region.now()));
  });
  afterAll(async () => {
    await each(regions, (region) => region.engine.close());
    await each(cables, (cable) => cable.close());
    await each(databases, (database) => database.drop());
  });

  /** The table in each Region, after adding these to a table in eu. */
  async function spread(table, ...others) {
    for (const region of others) await table.send('UpdateTable', replica('Create', region));
    const tables = [table, ...others.map((region) => on(regions[region].engine, table.name))];
    await settled(...tables);
    return tables;
  }
  const globalTable = async (...others) => spread(await createTable(regions.eu.engine), ...others);

  test('one model that lists every Region is pushed to each, and an idle server reports the lag', async () => {
    const settings = { replicas: ['eu', 'us'] };
    for (const region of settings.replicas) {
      const { db } = await openShop(regions[region].engine, 'everywhere', settings);
      expect(await db.diff()).toEqual([]);
      await settled(on(regions.eu.engine, 'everywhere'), on(regions.us.engine, 'everywhere'));
    }
    const idle = postgres({ url: databases.us.url });
    const server = await serve(idle, { port: 0 });
    const page = await (await fetch(`${server.url}/metrics`)).text();
    await server.close();
    await idle.close();
    expect(page).toContain('keyweave_replica_lag_seconds{table="everywhere",region="eu"} 0');

    const { db } = await openShop(regions.eu.engine, 'everywhere', { replicas: [], stream: false });
    await pushWith(sessionOf(db), { accepted: await db.diff() });
    expect(await db.diff()).toEqual([]);
  });

  test('a new replica gets the items, indexes and writes made while it fills', async () => {
    const members = { GlobalSecondaryIndexes: [index('gsi', ['n'])] };
    const eu = await createTable(regions.eu.engine, { pk: 'S', n: 'N' }, members);
    await times(1500, (position) => put(eu, `k${position}`, position));
    const { TableDescription } = await eu.send('UpdateTable', replica('Create', 'us'));
    expect(TableDescription.Replicas).toMatchObject([{ RegionName: 'us' }]);
    await times(200, (position) => (position % 2 ? remove(eu, `k${position}`) : put(eu, `k${position}`, -1)));
    const us = on(regions.us.engine, eu.name);
    await settled(eu, us);
    expect(await described(us)).toMatchObject({ TableStatus: 'ACTIVE', GlobalTableVersion: '2019.11.21' });
    expect(await contents(us)).toEqual(await contents(eu));
    expect(await us.all('Scan', { IndexName: 'gsi' })).toHaveLength(1400);
  });

  test('a replica answers no request for items until it has them all', async () => {
    const peers = { us: { url: databases.us.url } };
    const eu = await createTable(regions.eu.engine);
    await put(eu, 'a', 1);
    const us = on(regions.us.engine, eu.name);
    await cutAll();
    // This engine can reach the Region, but stops its background work at once.
    const adder = clockedEngine(databases.eu.url, { region: 'eu', peers });
    await adder.context.background.stop();
    await on(adder.engine, eu.name)
      .send('UpdateTable', replica('Create', 'us'))
      .finally(() => adder.engine.close());
    expect((await described(us)).TableStatus).toBe('CREATING');
    await expect(us.get({ pk: S('a') })).rejects.toMatchObject(
      refusal('ResourceNotFoundException', 'still being created'),
    );
    await joinAll();
    await settled(eu, us);
    expect(await contents(us)).toEqual({ a: '1' });
  });

  test('after an outage of days, the last write to each key has won, whatever its kind', async () => {
    const [eu, us] = await globalTable('us');
    for (const pk of ['deleted', 'revived', 'rewritten']) await put(eu, pk, 0);
    await settled(eu, us);
    await cutAll();
    await Promise.all([
      put(eu, 'put', 1),
      put(us, 'deleted', 1),
      remove(us, 'revived'),
      put(eu, 'rewritten', 1),
      put(us, 'unseen', 1),
    ]);
    await advanceAll(72 * HOUR);
    await Promise.all([
      put(us, 'put', 2),
      remove(eu, 'deleted'),
      put(eu, 'revived', 2),
      put(us, 'rewritten', 0),
      remove(eu, 'unseen'),
    ]);
    await until(async () => (await metrics(eu))[0].LastError !== undefined);
    const [behind] = await metrics(eu);
    expect(behind).toMatchObject({ RegionName: 'us', PendingReplicationCount: 5 });
    expect(behind.ReplicationLatency).toBeGreaterThanOrEqual(72 * HOUR);
    await joinAll();
    await settled(eu, us);
    for (const table of [eu, us]) expect(await contents(table)).toEqual({ put: '2', revived: '2', rewritten: '0' });
    await until(async () => (await metrics(eu))[0].LastError === undefined);
  });

  test('a write beats the one it replaced, though that came from a faster clock, and each stream shows both', async () => {
    const [eu, us] = await globalTable('us');
    regions.eu.advance(HOUR);
    await put(eu, 'a', 1);
    await settled(eu, us);
    await put(us, 'a', 2);
    await put(us, 'a', 2);
    await settled(eu, us);
    for (const region of ['eu', 'us']) {
      const records = await (await openStream(regions[region].engine, eu.name)).rest();
      expect(records.map((record) => `${record.awsRegion} ${record.dynamodb.NewImage.n.N}`)).toEqual([
        `${region} 1`,
        `${region} 2`,
      ]);
    }
  });

  test('a put of 1,500 bytes costs 6 units in three Regions, and its expiry 4', async () => {
    const [eu, us, ap] = await globalTable('us', 'ap');
    await expireBy(eu);
    const item = { ...sized(1480, { pk: S('a') }), expires: N(Math.floor((Date.now() + HOUR) / 1000)) };
    const { ConsumedCapacity } = await eu.put(item, { ReturnConsumedCapacity: 'TOTAL' });
    const replicatedUnits = async () => {
      await settled(eu, us, ap);
      return (await Promise.all([eu, us, ap].map(metrics)))
        .flat()
        .reduce((sum, link) => sum + link.ReplicatedWriteUnits, 0);
    };
    expect(ConsumedCapacity.CapacityUnits + (await replicatedUnits())).toBe(6);
    regions.eu.advance(2 * HOUR);
    await until(async () => (await eu.all('Scan')).length === 0);
    expect(await replicatedUnits()).toBe(4 + 4);
    expect([await contents(us), await contents(ap)]).toEqual([{}, {}]);
  });

  test('an item that expires in one Region while it is renewed in another survives', async () => {
    const [eu, us] = await globalTable('us');
    await expireBy(eu);
    const inHours = (hours) => ({ expires: N(Math.floor((Date.now() + hours * HOUR) / 1000)) });
    await put(eu, 'a', 1, inHours(1));
    await settled(eu, us);
    await cutAll();
    await put(us, 'a', 2, inHours(9));
    await advanceAll(2 * HOUR);
    await until(async () => (await eu.all('Scan')).length === 0);
    await joinAll();
    await settled(eu, us);
    for (const table of [eu, us]) expect(await contents(table)).toEqual({ a: '2' });
  });

  test('indexes, the billing mode and TTL follow from any replica', async () => {
    const [eu, us] = await globalTable('us');
    await put(eu, 'a', 1);
    await us.addIndex(index('gsi', ['n']), { n: 'N' });
    await expireBy(eu);
    await until(async () => (await described(eu)).GlobalSecondaryIndexes?.[0].IndexStatus === 'ACTIVE');
    expect(await eu.all('Scan', { IndexName: 'gsi' })).toHaveLength(1);
    await until(async () => (await us.send('DescribeTimeToLive')).TimeToLiveDescription.AttributeName === 'expires');
    const ProvisionedThroughput = { ReadCapacityUnits: 500, WriteCapacityUnits: 500 };
    const GlobalSecondaryIndexUpdates = [{ Update: { IndexName: 'gsi', ProvisionedThroughput } }];
    await eu.send('UpdateTable', { BillingMode: 'PROVISIONED', ProvisionedThroughput, GlobalSecondaryIndexUpdates });
    await until(async () => (await described(us)).BillingModeSummary.BillingMode === 'PROVISIONED');
    expect(await described(us)).toMatchObject({
      ProvisionedThroughput,
      GlobalSecondaryIndexes: [{ ProvisionedThroughput }],
    });
    await eu.send('UpdateTable', { GlobalSecondaryIndexUpdates: [{ Delete: { IndexName: 'gsi' } }] });
    await until(async () => (await described(us)).GlobalSecondaryIndexes === undefined);
  });

  test('removing a replica deletes its table, and its last writes reach the Regions that stay', async () => {
    const [eu, us, ap] = await globalTable('us', 'ap');
    await expect(ap.send('DeleteTable')).rejects.toMatchObject(invalid('Remove its replicas'));
    await Promise.all([cables.eu.cut(), cables.us.cut()]);
    await put(ap, 'last', 1);
    await eu.send('UpdateTable', replica('Delete', 'ap'));
    await expect(described(ap)).rejects.toMatchObject({ name: 'ResourceNotFoundException' });
    await joinAll();
    await until(async () => (await contents(us)).last === '1');
    await settled(eu, us);
    await us.send('UpdateTable', replica('Delete', 'eu'));
    expect((await described(us)).Replicas).toBeUndefined();
    expect(await sql(databases.us.url, 'select from keyweave.replica_links where table_name = $1', [us.name])).toEqual(
      [],
    );
  });

  test('a replica is removed though its table changes during the removal', async () => {
    const [eu, us] = await globalTable('us');
    const { tableStore } = regions.eu.context.peers.get('us').context();
    const removal = jest.spyOn(tableStore, 'remove').mockImplementationOnce(async (...parameters) => {
      await us.send('UpdateTable', { TableClass: 'STANDARD_INFREQUENT_ACCESS' });
      return tableStore.remove(...parameters);
    });
    await eu.send('UpdateTable', replica('Delete', 'us')).finally(() => removal.mockRestore());
    await expect(described(us)).rejects.toMatchObject({ name: 'ResourceNotFoundException' });
  });

  test('a Region that was let go of keeps its items, and sends no more', async () => {
    const [eu, us, ap] = await globalTable('us', 'ap');
    await cutAll();
    await put(ap, 'late', 1);
    const withoutAp = postgres({ url: databases.eu.url, region: 'eu' });
    await on(withoutAp, eu.name)
      .send('UpdateTable', replica('Delete', 'ap'))
      .finally(() => withoutAp.close());
    await cables.us.join();
    await cables.eu.join();
    await until(async () => (await described(ap)).Replicas === undefined);
    await settled(eu, us);
    expect(await contents(ap)).toEqual({ late: '1' });
    await until(async () => JSON.stringify(await contents(us)) === JSON.stringify(await contents(eu)));
  });

  test('refuses a Region that is unknown, its own, unreachable or already has such a table, and stores no address', async () => {
    const eu = await createTable(regions.eu.engine);
    const add = (region) => eu.send('UpdateTable', replica('Create', region));
    await expect(add('mars')).rejects.toMatchObject(invalid('Its peers are: ap, us'));
    await expect(add('eu')).rejects.toMatchObject(invalid('own Region'));
    await createTable(regions.us.engine, { pk: 'S' }, { TableName: eu.name });
    await expect(add('us')).rejects.toMatchObject(refusal('ResourceInUseException', 'already exists in us'));
    await cutAll();
    await expect(add('ap')).rejects.toMatchObject({
      code: 'Unavailable',
      message: expect.stringContaining('replica in ap'),
    });
    expect((await described(eu)).Replicas).toBeUndefined();
    expect(await sql(databases.eu.url, "select from keyweave.tables where definition like '%127.0.0.1%'")).toEqual([]);
  });
});

test.each([
  [{ peers: { us: { url: 'postgres://127.0.0.1/x' } } }, 'needs the option "region"'],
  [{ region: 'EU West' }, "A Region's name"],
  [{ region: 'eu', peers: { us: 'postgres://user:secret@127.0.0.1/x' } }, 'The peer us must be'],
  [{ region: 'eu', peers: { us: { url: undefined } } }, 'Is its variable set?'],
])('postgres() refuses %j', (options, message) => {
  expect(() => postgres({ memory: true, ...options })).toThrow(message);
});

test('the example shows the same orders in both Regions', async () => {
  const { stdout } = await promisify(execFile)(process.execPath, ['--import', 'tsx', 'examples/two-regions/main.ts']);
  expect(stdout).toMatch(/Dublin.*18\b[\s\S]*Boston.*35\b[\s\S]*Paris.*12\.5/);
});
