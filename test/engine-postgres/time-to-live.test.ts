import pg from 'pg';
import { describeEachEngine } from '../support/engines.ts';
import { describeOnServer } from '../support/postgres-server.ts';
import { openStream, streamed } from '../support/streams.ts';
import { HOUR, useClockedEngine } from './clocked-engine.ts';
import { createTable, index, invalid, N, S, sql, times, until } from './fixtures.ts';

const setTtl = (table, Enabled, AttributeName = 'expires') =>
  table.send('UpdateTimeToLive', { TimeToLiveSpecification: { Enabled, AttributeName } });
const keysIn = async (table, input) => (await table.all('Scan', input)).map((item) => item.pk.S).sort();

describeEachEngine('TTL', (target) => {
  const onOurs = target.supports('ttl') && target.name !== 'aws' ? test : test.skip;

  onOurs('deletes expired items, old and new, with their index entries and a record that says who did', async () => {
    const members = { TableName: target.tableName(), ...streamed(), GlobalSecondaryIndexes: [index('gsi', ['g'])] };
    const table = await createTable(target.engine, { pk: 'S', g: 'S' }, members);
    const now = Date.now() / 1000;
    const put = (pk, expires) => table.put({ pk: S(pk), g: S('g'), ...(expires && { expires }) });
    const kept = {
      ancient: N(1000),
      future: N(now + 3600),
      milliseconds: N(now * 1000),
      negative: N(-5),
      none: undefined,
      text: S('1'),
    };
    for (const [pk, expires] of Object.entries(kept)) await put(pk, expires);
    await put('older', N(now - 10));
    const stream = await openStream(target.engine, table.name, { ShardIteratorType: 'LATEST' });
    await setTtl(table, true);
    await put('newer', N(now - 0.5));
    await until(async () => (await keysIn(table)).length === 6);
    expect(await keysIn(table, { IndexName: 'gsi' })).toEqual(Object.keys(kept));
    const [insert, ...removals] = (await stream.rest()).sort((a, b) => a.eventName.localeCompare(b.eventName));
    expect(insert.userIdentity).toBeUndefined();
    const userIdentity = { Type: 'Service', PrincipalId: 'dynamodb.amazonaws.com' };
    const removal = { eventName: 'REMOVE', userIdentity, dynamodb: { OldImage: { g: S('g') } } };
    expect(removals).toMatchObject([removal, removal]);
  });

  onOurs('is switched on and off once, under one name', async () => {
    const table = await createTable(target.engine, { pk: 'S' }, { TableName: target.tableName() });
    const described = async () => (await table.send('DescribeTimeToLive')).TimeToLiveDescription;
    await expect(setTtl(table, false)).rejects.toMatchObject(invalid('already disabled'));
    await setTtl(table, true);
    expect(await described()).toEqual({ TimeToLiveStatus: 'ENABLED', AttributeName: 'expires' });
    await expect(setTtl(table, true)).rejects.toMatchObject(invalid('already enabled'));
    await expect(setTtl(table, true, 'other')).rejects.toMatchObject(invalid('different AttributeName'));
    await setTtl(table, false);
    expect(await described()).toEqual({ TimeToLiveStatus: 'DISABLED' });
  });
});

describeOnServer('TTL on a clock', () => {
  const db = useClockedEngine();
  const inHours = (hours) => N(Math.floor((db.now() + hours * HOUR) / 1000));

  test('follows the attribute as it changes, costs no capacity, and leaves no row behind', async () => {
    const table = await createTable(db.engine, { pk: 'S', sk: 'S' });
    await setTtl(table, true);
    const item = (pk, expires) => ({ pk: S(pk), sk: S('é'.repeat(512)), ...(expires && { expires }) });
    await times(600, (position) => table.put(item(`k${position}`, inHours(1))));
    await table.put(item('k0', inHours(5)));
    await table.put(item('k1'));
    const writeUnits = async () =>
      (await db.engine.send('DescribeCounters', {})).Counters.reduce((sum, { WriteUnits }) => sum + WriteUnits, 0);
    const unitsBefore = await writeUnits();
    db.advance(2 * HOUR);
    await until(async () => (await keysIn(table)).length === 2);
    expect(await keysIn(table)).toEqual(['k0', 'k1']);
    expect(await writeUnits()).toBe(unitsBefore);
    await setTtl(table, false);
    await until(async () => (await sql(db.url, 'select from keyweave.jobs')).length === 0);
    expect(await sql(db.url, 'select from keyweave.items')).toHaveLength(2);
  });

  test('keeps an item that is renewed after the sweep has found it', async () => {
    const table = await createTable(db.engine);
    await setTtl(table, true);
    await times(2, (position) => table.put({ pk: S(`k${position}`), expires: inHours(1) }));
    await until(async () => (await sql(db.url, "select from keyweave.jobs where kind = 'backfill'")).length === 0);
    // While this test holds the table's lock, the renewal waits to be written and the sweep queues up behind it.
    const { id } = await db.context.catalog.require(table.name);
    const holder = await new pg.Client({ connectionString: db.url }).connect();
    await holder.query('select pg_advisory_lock(1263992833, $1)', [id]);
    const waiting = (count) =>
      until(
        async () =>
          (
            await holder.query(
              'select from pg_locks where classid = 1263992833 and not granted and database = (select oid from pg_database where datname = current_database())',
            )
          ).rowCount === count,
      );
    const renewal = table.put({ pk: S('k0'), expires: inHours(9) });
    await waiting(1);
    db.advance(2 * HOUR);
    await waiting(2);
    await holder.end();
    await renewal;
    await table.put({ pk: S('marker'), expires: inHours(-1) });
    await until(async () => !(await keysIn(table)).includes('marker'));
    expect(await keysIn(table)).toEqual(['k0']);
  });
});
