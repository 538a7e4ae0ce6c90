import { DynamoDB } from '@aws-sdk/client-dynamodb';
import { serve } from 'keyweave/postgres';
import { testClock, testEngine } from 'keyweave/testing';
import { createTable, S } from '../engine-postgres/fixtures.ts';

const clock = testClock();
const engine = testEngine({ clock });
const servers = [];
const listen = async (options) => servers[servers.push(await serve(engine, { port: 0, ...options })) - 1].url;
afterAll(async () => {
  await Promise.all(servers.map((server) => server.close()));
  await engine.close();
});

const provisioned = (WriteCapacityUnits) => ({
  BillingMode: 'PROVISIONED',
  ProvisionedThroughput: { ReadCapacityUnits: 10_000, WriteCapacityUnits },
});
const large = { pk: S('burst'), fill: S('x'.repeat(300 * 1024 - 100)) };

test('the AWS SDK is held to 10 units a second once the burst is spent, and what it was told is stored', async () => {
  const { name: TableName } = await createTable(engine, { pk: 'S' }, provisioned(10));
  // The SDK's retries wait in real time, in which the test's clock does not move.
  const client = new DynamoDB({ endpoint: await listen(), maxAttempts: 1 });
  for (let part = 0; part < 10; part++) await client.putItem({ TableName, Item: large });
  const acknowledged = ['burst'];
  const refusals = new Set();
  for (let tick = 0; tick < 20; tick++) {
    await clock.advance(250);
    const put = (_, writer) =>
      client.putItem({ TableName, Item: { pk: S(`${tick}/${writer}`) } }).then(
        () => acknowledged.push(`${tick}/${writer}`),
        (error) => refusals.add(`${error.name} ${error.ThrottlingReasons[0].reason}`),
      );
    await Promise.all(Array.from({ length: 8 }, put));
  }
  expect(acknowledged).toHaveLength(1 + 5 * 10);
  expect([...refusals]).toEqual(['ProvisionedThroughputExceededException TableWriteProvisionedThroughputExceeded']);
  const { Items } = await client.scan({ TableName, ProjectionExpression: 'pk' });
  expect(Items.map(({ pk }) => pk.S).sort()).toEqual(acknowledged.sort());
  client.destroy();
});

test('raised capacity pays off a debt from the moment that it is set', async () => {
  const table = await createTable(engine, { pk: 'S' }, provisioned(1));
  await table.put({ pk: S('burst'), fill: S('x'.repeat(390 * 1024)) });
  await expect(table.put(large)).rejects.toThrow('provisioned');
  await table.send('UpdateTable', provisioned(1000));
  await clock.advance(100);
  await expect(table.put(large)).resolves.toEqual({});
});

describe('/metrics', () => {
  test('counts units and throttles, and gives sizes and capacity', async () => {
    const { name: TableName } = await createTable(engine, { pk: 'S' }, provisioned(1));
    await engine.send('PutItem', { TableName, Item: large });
    await expect(engine.send('PutItem', { TableName, Item: large })).rejects.toThrow('provisioned');
    const response = await fetch(`${await listen()}/metrics`);
    expect(response.headers.get('content-type')).toMatch(/^text\/plain; version=0\.0\.4/);
    const labels = `table="${TableName}",index=""`;
    expect((await response.text()).split('\n')).toEqual(
      expect.arrayContaining([
        `keyweave_write_units_total{${labels},operation="PutItem"} 300`,
        `keyweave_throttled_writes_total{${labels},operation="PutItem"} 1`,
        `keyweave_table_items{${labels}} 1`,
        `keyweave_provisioned_write_units{${labels}} 1`,
      ]),
    );
  });

  test('is closed on a server with access keys, unless it is asked for', async () => {
    const keys = [{ accessKeyId: 'operator', secretAccessKey: 'a'.repeat(40), access: 'read-only' }];
    const statusOf = async (options) => (await fetch(`${await listen(options)}/metrics`)).status;
    expect([await statusOf({ keys }), await statusOf({ keys, metrics: true })]).toEqual([400, 200]);
  });
});
