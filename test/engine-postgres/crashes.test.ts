// KEYWEAVE_TEST_KILLS sets how often each writer is killed.
import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { postgres } from 'keyweave/postgres';
import pg from 'pg';
import { createTestDatabase, describeOnServer } from '../support/postgres-server.ts';
import { openStream, streamed } from '../support/streams.ts';
import { cableTo } from './cable.ts';
import { finished, keepHistory, whenActive } from './copies.ts';
import { createTable, definitions, keySchema, on, S, sql, until } from './fixtures.ts';

const KILLS = Number(process.env.KEYWEAVE_TEST_KILLS ?? 2);
const LIMIT = 120_000 + KILLS * 20_000;
const byKey = async (table) => new Map((await table.all('Scan')).map((item) => [item.pk.S, item]));
let seeds = 0;

function startWriter(options, table) {
  const args = [
    '--import',
    'tsx',
    join(__dirname, 'busy-writer.ts'),
    JSON.stringify(options),
    table.name,
    `${++seeds}`,
  ];
  return spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'inherit'] });
}

/** What the table holds at a time in the middle of its writes, read from its rows while its lock keeps writers out. */
async function witness(url, table) {
  const id = `(select id from keyweave.tables where name = '${table.name}')`;
  const client = await new pg.Client({ connectionString: url }).connect();
  try {
    await client.query(`begin; select keyweave.lock_table(${id})`);
    const seconds = Date.now() / 1000;
    const { rows } = await client.query(`select item from keyweave.items where keyspace = ${id} order by partition`);
    await sleep(2);
    return { seconds, text: `[${rows.map((row) => row.item)}]` };
  } finally {
    await client.end();
  }
}

/** Starts writers one after another, and kills each in the middle of its work. Returns the ids acknowledged. */
async function writeAndDie(options, table, beforeEach = (_round) => {}) {
  const acknowledged = [];
  for (let round = 0; round < KILLS; round++) {
    beforeEach(round);
    const child = startWriter(options, table);
    const exited = once(child, 'exit');
    const enough = acknowledged.length + 40 + ((seeds * 37) % 60);
    for await (const id of createInterface(child.stdout)) if (acknowledged.push(id) === enough) child.kill('SIGKILL');
    expect(await exited).toEqual([null, 'SIGKILL']);
  }
  return acknowledged;
}

/** Each record must start from the item that the one before it left, so none is missing, repeated or out of order. */
function replay(records) {
  const items = new Map();
  for (const { dynamodb } of records) {
    const key = dynamodb.Keys.pk.S;
    assert.equal(JSON.stringify(dynamodb.OldImage), JSON.stringify(items.get(key)));
    if (dynamodb.NewImage) items.set(key, dynamodb.NewImage);
    else items.delete(key);
  }
  return items;
}

describeOnServer('under kill -9', () => {
  const cleanUps = [];
  const database = async () => {
    const { url, drop } = await createTestDatabase();
    cleanUps.push(drop);
    return url;
  };
  const closing = (resource) => cleanUps.push(() => resource.close()) && resource;
  /** A killed writer's last commit may still be on its way. */
  const writersGone = (url) =>
    until(async () => {
      const writers = "select from pg_stat_activity where datname = current_database() and application_name = 'writer'";
      return (await sql(url, writers)).length === 0;
    });
  const asWriter = (url) => Object.assign(new URL(url), { search: 'application_name=writer' }).href;

  afterEach(async () => {
    for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
  });

  test(
    'replaying the stream, read as it was written, rebuilds the table',
    async () => {
      const url = await database();
      const engine = closing(postgres({ url }));
      const table = await createTable(engine, { pk: 'S' }, streamed());
      const readers = await Promise.all(
        [engine, closing(postgres({ url }))].map((each) => openStream(each, table.name)),
      );
      let writing = true;
      const writers = Promise.all([1, 2].map(() => writeAndDie({ url: asWriter(url) }, table))).finally(async () => {
        await writersGone(url);
        writing = false;
      });
      const follow = async (stream) => {
        const records = [];
        while (writing)
          await new Promise((resolve) => setTimeout(resolve, 5)).then(async () =>
            records.push(...(await stream.page(97))),
          );
        return [...records, ...(await stream.rest())];
      };
      const [acknowledged, records, seenByOther] = await Promise.all([writers, ...readers.map(follow)]);
      const items = await byKey(table);
      expect(replay(records)).toEqual(items);
      expect(acknowledged.flat().filter((id) => !items.has(id))).toEqual([]);
      expect(JSON.stringify(seenByOther)).toBe(JSON.stringify(records));
    },
    LIMIT,
  );

  test(
    'a restore to a recorded time equals what was there, and an import has each row once',
    async () => {
      const directory = await mkdtemp(join(tmpdir(), 'keyweave-crashes-'));
      cleanUps.push(() => rm(directory, { recursive: true }));
      await mkdir(join(directory, 'files'));
      const rows = Array.from({ length: 9000 }, (_, n) => JSON.stringify({ Item: { pk: S(`row${n}`) } }));
      await writeFile(join(directory, 'files/rows.json'), rows.join('\n'));
      const importInto = (TableName) => ({
        S3BucketSource: { S3Bucket: 'files' },
        InputFormat: 'DYNAMODB_JSON',
        TableCreationParameters: {
          TableName,
          BillingMode: 'PAY_PER_REQUEST',
          KeySchema: keySchema('pk'),
          AttributeDefinitions: definitions({ pk: 'S' }),
        },
      });
      const url = await database();
      const options = { url, transfers: { directory } };
      // No engine of this process stays open, so the writers do the background work, and are killed in the middle of it.
      const briefly = async (work) => {
        const engine = postgres(options);
        return work(engine).finally(() => engine.close());
      };
      const table = { name: 'written' };
      await briefly(async (engine) => {
        await finished(engine, 'ImportTable', importInto(table.name));
        await keepHistory(on(engine, table.name));
      });
      const moments = [];
      for (let round = 0; round < KILLS; round++) {
        const writers = [1, 2].map(() => startWriter({ ...options, url: asWriter(url) }, table));
        cleanUps.push(() => writers.map((child) => child.kill('SIGKILL')));
        await Promise.all(writers.map((child) => once(child.stdout.resume(), 'data')));
        const moment = await witness(url, table);
        moments.push(moment);
        await Promise.all(writers.map((child) => once(child.stdout, 'data')));
        const restore = {
          SourceTableName: table.name,
          TargetTableName: `restored${round}`,
          RestoreDateTime: moment.seconds,
        };
        await briefly((engine) =>
          Promise.all([
            engine.send('RestoreTableToPointInTime', restore),
            engine.send('ImportTable', importInto(`imported${round}`)),
          ]),
        );
        const unstarted = `select from keyweave.copies where table_name = 'imported${round}' and revision <= ${round % 3}`;
        await until(async () => (await sql(url, unstarted)).length === 0);
        for (const exit of await Promise.all(writers.map((child) => child.kill('SIGKILL') && once(child, 'exit'))))
          expect(exit).toEqual([null, 'SIGKILL']);
      }
      const engine = closing(postgres(options));
      for (const [round, { text }] of moments.entries()) {
        const restored = await whenActive(engine, `restored${round}`);
        assert.equal(JSON.stringify(await restored.all('Scan')), text);
        expect(await (await whenActive(engine, `imported${round}`)).all('Scan')).toHaveLength(rows.length);
      }
      assert.notEqual((await witness(url, table)).text, moments.at(-1).text);
      for (const { ImportArn } of (await engine.send('ListImports', {})).ImportSummaryList) {
        const { ImportTableDescription } = await engine.send('DescribeImport', { ImportArn });
        expect(ImportTableDescription).toMatchObject({ ImportStatus: 'COMPLETED', ImportedItemCount: rows.length });
      }
    },
    LIMIT,
  );

  test(
    'two Regions that are cut apart and both written end up equal',
    async () => {
      const urls = { eu: await database(), us: await database() };
      const cables = { eu: closing(await cableTo(urls.eu)), us: closing(await cableTo(urls.us)) };
      const peers = { eu: { url: asWriter(cables.eu.url) }, us: { url: asWriter(cables.us.url) } };
      const open = (region) => closing(postgres({ url: urls[region], region, peers }));
      const setUp = open('eu');
      const created = await createTable(setUp);
      await created.send('UpdateTable', { ReplicaUpdates: [{ Create: { RegionName: 'us' } }] });
      await until(async () => (await created.send('DescribeTable')).Table.Replicas[0].ReplicaStatus === 'ACTIVE');
      // From here on only the writers replicate, so they are also killed in the middle of that.
      await setUp.close();
      const acknowledged = await Promise.all(
        ['eu', 'us'].map((region) => {
          const cable = cables[region === 'eu' ? 'us' : 'eu'];
          const cutInTurn = (round) => ((KILLS - round) % 2 ? cable.cut() : cable.join());
          return writeAndDie({ url: asWriter(urls[region]), region, peers }, created, cutInTurn);
        }),
      );
      await Promise.all(Object.values(urls).map(writersGone));
      const engines = ['eu', 'us'].map(open);
      const [eu, us] = engines.map((engine) => on(engine, created.name));
      expect(await byKey(eu)).not.toEqual(await byKey(us));
      for (const cable of Object.values(cables)) cable.join();
      for (const table of [eu, us]) {
        await until(async () => (await table.send('DescribeReplication')).Replicas[0].PendingReplicationCount === 0);
      }
      const items = await byKey(eu);
      expect(await byKey(us)).toEqual(items);
      expect(acknowledged.flat().filter((id) => !items.has(id))).toEqual([]);
      for (const engine of engines)
        expect(replay(await (await openStream(engine, created.name)).rest())).toEqual(items);
    },
    LIMIT,
  );

  test('a script exits by itself while it has a stream, TTL and a replica that it cannot reach', async () => {
    const url = await database();
    const cable = closing(await cableTo(await database()));
    const options = { url, region: 'eu', peers: { us: { url: cable.url } } };
    const engine = closing(postgres(options));
    const table = await createTable(engine);
    await table.send('UpdateTimeToLive', { TimeToLiveSpecification: { Enabled: true, AttributeName: 'expires' } });
    await table.send('UpdateTable', { ReplicaUpdates: [{ Create: { RegionName: 'us' } }] });
    await engine.close();
    cable.cut();
    const script = `
      import { postgres } from 'keyweave/postgres';
      const engine = postgres(${JSON.stringify(options)});
      const TableName = '${table.name}';
      await engine.send('PutItem', { TableName, Item: ${JSON.stringify({ pk: S('a') })} });
      while (!(await engine.send('DescribeReplication', { TableName })).Replicas[0].LastError);
      console.log('done');`;
    const args = ['--import', 'tsx', '--input-type=module', '--eval', script];
    expect((await promisify(execFile)(process.execPath, args, { timeout: 60_000 })).stdout).toBe('done\n');
  });
});
