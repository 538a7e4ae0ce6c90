import pg from 'pg';
import { describeEachEngine } from '../support/engines.ts';
import { describeOnServer } from '../support/postgres-server.ts';
import { openStream, streamed } from '../support/streams.ts';
import { HOUR, useClockedEngine } from './clocked-engine.ts';
import { createTable, invalid, N, on, refusal, S, sized, sql, times, until, useDatabase } from './fixtures.ts';

const summary = ({ eventName, dynamodb }) => [eventName, dynamodb.OldImage?.n?.N, dynamodb.NewImage?.n?.N];
const keysOf = (records) => records.map((record) => record.dynamodb.Keys.pk.S);
const disabled = { StreamSpecification: { StreamEnabled: false } };

describeEachEngine('streams', (target) => {
  const onOurs = target.supports('streams') && target.name !== 'aws' ? test : test.skip;
  const create = (members) => createTable(target.engine, { pk: 'S' }, { TableName: target.tableName(), ...members });

  onOurs.each([
    ['KEYS_ONLY', undefined, undefined, 3],
    ['NEW_IMAGE', undefined, '2', 9],
    ['OLD_IMAGE', '1', undefined, 9],
    ['NEW_AND_OLD_IMAGES', '1', '2', 15],
  ])('%s shows its images', async (view, before, after, SizeBytes) => {
    const table = await create(streamed(view));
    const Key = { pk: S('a') };
    await table.add(Key);
    await table.put({ ...Key, n: N(2) });
    await table.send('DeleteItem', { Key });
    const records = await (await openStream(target.engine, table.name)).rest();
    expect(records.map(summary)).toEqual([
      ['INSERT', undefined, after && '1'],
      ['MODIFY', before, after],
      ['REMOVE', before && '2', undefined],
    ]);
    expect(records[1]).toMatchObject({
      eventSource: 'aws:dynamodb',
      dynamodb: { Keys: Key, SizeBytes, StreamViewType: view },
    });
    expect(new Set(records.map((record) => record.eventID)).size).toBe(3);
  });

  onOurs('batches and transactions have records, and writes that change nothing have none', async () => {
    const table = await create(streamed());
    const { name: TableName } = table;
    const item = { pk: S('a\t\n\0'), map: { M: { x: N(1), y: N(2) } }, set: { SS: ['p', 'q'] } };
    await table.put(item);
    await table.put({ ...item, map: { M: { y: N(2), x: N(1) } }, set: { SS: ['q', 'p'] } });
    await table.send('DeleteItem', { Key: { pk: S('missing') } });
    await table.put({ pk: S('refused') }, { ConditionExpression: 'attribute_exists(pk)' }).catch(() => {});
    const Update = {
      TableName,
      Key: { pk: S('b') },
      UpdateExpression: 'SET n = :n',
      ExpressionAttributeValues: { ':n': N(5) },
    };
    const check = (ConditionExpression) => ({
      ConditionCheck: { TableName, Key: { pk: item.pk }, ConditionExpression },
    });
    await target.engine
      .send('TransactWriteItems', { TransactItems: [{ Update }, check('attribute_not_exists(pk)')] })
      .catch(() => {});
    await target.engine.send('TransactWriteItems', { TransactItems: [{ Update }, check('attribute_exists(pk)')] });
    await target.engine.send('BatchWriteItem', {
      RequestItems: { [TableName]: [{ DeleteRequest: { Key: Update.Key } }] },
    });
    const records = await (await openStream(target.engine, TableName)).rest();
    expect(records[0].dynamodb.NewImage).toEqual(item);
    expect(records.slice(1).map(summary)).toEqual([
      ['INSERT', undefined, '5'],
      ['REMOVE', '5', undefined],
    ]);
  });

  onOurs('iterators start where they are told, and pages keep to Limit and 1 MB', async () => {
    const table = await create(streamed('NEW_IMAGE'));
    await times(6, (position) => table.put(sized(300_000, { pk: S(`k${position}`) })));
    const open = (start) => openStream(target.engine, table.name, start);
    const stream = await open();
    const pages = [await stream.page(2), await stream.page(), await stream.page(), await stream.page()];
    expect(pages.map((page) => page.length)).toEqual([2, 3, 1, 0]);
    const keys = keysOf(pages.flat());
    const { SequenceNumber } = pages[1][1].dynamodb;
    const from = async (ShardIteratorType) => keysOf(await (await open({ ShardIteratorType, SequenceNumber })).rest());
    expect(await from('AT_SEQUENCE_NUMBER')).toEqual(keys.slice(3));
    expect(await from('AFTER_SEQUENCE_NUMBER')).toEqual(keys.slice(4));
    await table.put({ pk: S('earlier') });
    const latest = await open({ ShardIteratorType: 'LATEST' });
    await table.put({ pk: S('later') });
    expect(keysOf(await latest.rest())).toEqual(['later']);
  });

  onOurs('a stream holds the writes between its start and its end, and outlives its table', async () => {
    const table = await create({});
    await table.put({ pk: S('before') });
    await table.send('UpdateTable', streamed());
    await expect(table.send('UpdateTable', streamed())).rejects.toMatchObject(invalid('already has an enabled stream'));
    await table.put({ pk: S('first') });
    const first = await openStream(target.engine, table.name);
    await table.send('UpdateTable', disabled);
    await table.put({ pk: S('between') });
    await table.send('UpdateTable', streamed('KEYS_ONLY'));
    await table.put({ pk: S('second') });
    const second = await openStream(target.engine, table.name);
    await table.send('DeleteTable');
    expect([keysOf(await first.rest()), keysOf(await second.rest())]).toEqual([['first'], ['second']]);
    expect([first.ended(), second.ended()]).toEqual([true, true]);
    const { LastEvaluatedStreamArn } = await table.send('ListStreams', { Limit: 1 });
    expect(LastEvaluatedStreamArn).toBe(first.StreamArn);
    expect(await table.send('ListStreams', { ExclusiveStartStreamArn: first.StreamArn })).toEqual({
      Streams: [{ TableName: table.name, StreamArn: second.StreamArn, StreamLabel: expect.any(String) }],
    });
    const { StreamDescription } = await target.engine.send('DescribeStream', { StreamArn: first.StreamArn });
    expect(StreamDescription.StreamStatus).toBe('DISABLED');
    expect(StreamDescription.Shards[0].SequenceNumberRange.EndingSequenceNumber).toBeDefined();
  });

  onOurs('refuses what names no stream or no place in it', async () => {
    const table = await create(streamed());
    const { StreamArn, ShardId } = await openStream(target.engine, table.name);
    const iterator = (input) =>
      target.engine.send('GetShardIterator', { StreamArn, ShardId, ShardIteratorType: 'LATEST', ...input });
    const notFound = refusal('ResourceNotFoundException', 'not found');
    await expect(iterator({ StreamArn: `${StreamArn}1` })).rejects.toMatchObject(notFound);
    await expect(iterator({ ShardId: `${ShardId}1` })).rejects.toMatchObject(notFound);
    await expect(iterator({ StreamArn: 'table' })).rejects.toMatchObject(invalid('StreamArn'));
    const ShardIteratorType = 'AT_SEQUENCE_NUMBER';
    await expect(iterator({ ShardIteratorType })).rejects.toMatchObject(invalid('needs a SequenceNumber'));
    const SequenceNumber = '100000000000000000009';
    await expect(iterator({ ShardIteratorType, SequenceNumber })).rejects.toMatchObject(invalid('SequenceNumber'));
    await expect(target.engine.send('GetRecords', { ShardIterator: 'x' })).rejects.toMatchObject(
      invalid('ShardIterator'),
    );
    await expect(create({ StreamSpecification: { StreamEnabled: true } })).rejects.toMatchObject(
      invalid('StreamViewType'),
    );
  });
});

describeOnServer('the change log', () => {
  const db = useDatabase();

  test('a table without a stream writes nothing to it', async () => {
    await (await createTable(db.engine)).put({ pk: S('a') });
    expect(await sql(db.url, 'select from keyweave.log_parts union all select from keyweave.logs')).toEqual([]);
  });

  test('a reader sees a write that was logged first and committed last', async () => {
    const table = await createTable(db.engine, { pk: 'S' }, streamed());
    const stream = await openStream(db.engine, table.name);
    // The commit of the item "slow" waits for a lock that this test holds.
    await sql(
      db.url,
      `create function wait_at_commit() returns trigger language plpgsql as
        $$ begin perform pg_advisory_xact_lock(7); return null; end $$;
      create constraint trigger held after insert on keyweave.log_parts initially deferred
        for each row when (new.changes like '%slow%') execute function wait_at_commit()`,
    );
    const holder = await new pg.Client({ connectionString: db.url }).connect();
    await holder.query('select pg_advisory_lock(7)');
    const slow = on(db.other, table.name).put({ pk: S('slow') });
    await until(async () => (await holder.query('select from pg_locks where objid = 7 and not granted')).rowCount > 0);
    await table.put({ pk: S('quick') });
    expect(keysOf(await stream.rest())).toEqual(['quick']);
    await holder.end();
    await slow;
    expect(keysOf(await stream.rest())).toEqual(['slow']);
  });
});

describeOnServer('retention', () => {
  const db = useClockedEngine();
  const stored = async () => (await sql(db.url, 'select from keyweave.log_parts')).length;

  test('records go after 24 hours, iterators after 15 minutes, and a disabled stream with its last record', async () => {
    const table = await createTable(db.engine, { pk: 'S' }, streamed());
    const open = (start) => openStream(db.engine, table.name, start);
    await table.put({ pk: S('old') });
    const early = await open();
    const [{ dynamodb }] = await early.rest();
    db.advance(20 * HOUR);
    await expect(early.page()).rejects.toMatchObject({ name: 'ExpiredIteratorException' });
    await table.put({ pk: S('new') });
    expect(keysOf(await (await open()).rest())).toEqual(['old', 'new']);
    const recent = await open({ ShardIteratorType: 'AT_TIMESTAMP', Timestamp: (db.now() - HOUR) / 1000 });
    expect(keysOf(await recent.rest())).toEqual(['new']);

    db.advance(5 * HOUR);
    expect(keysOf(await (await open()).rest())).toEqual(['new']);
    const from = (ShardIteratorType) => open({ ShardIteratorType, SequenceNumber: dynamodb.SequenceNumber });
    await expect(from('AT_SEQUENCE_NUMBER')).rejects.toMatchObject({ name: 'TrimmedDataAccessException' });
    await until(async () => (await stored()) === 1);
    expect(keysOf(await (await from('AFTER_SEQUENCE_NUMBER')).rest())).toEqual(['new']);

    await table.send('UpdateTable', disabled);
    db.advance(25 * HOUR);
    await expect(open()).rejects.toMatchObject({ name: 'ResourceNotFoundException' });
    expect((await table.send('ListStreams')).Streams).toEqual([]);
    await until(async () => (await sql(db.url, 'select from keyweave.logs')).length === 0);
    expect(await stored()).toBe(0);
  });
});
