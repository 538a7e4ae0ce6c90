import { postgres } from 'keyweave/postgres';
import { describeOnServer } from '../support/postgres-server.ts';
import {
  createTable,
  definitions,
  index,
  invalid,
  keySchema,
  N,
  on,
  refusal,
  S,
  sql,
  times,
  until,
  useDatabase,
} from './fixtures.ts';

describeOnServer('tables', () => {
  const db = useDatabase();
  const byKey = (items) => items.toSorted((a, b) => a.pk.N - b.pk.N);

  test('are created once, listed in pages, described and deleted', async () => {
    const create = (engine, TableName) => createTable(engine, { pk: 'S' }, { TableName });
    const race = await Promise.allSettled([create(db.engine, 'Aaa'), create(db.other, 'Aaa')]);
    expect(race.map(({ reason }) => reason?.name).sort()).toEqual(['ResourceInUseException', undefined]);
    const table = await create(db.engine, 'Bbb');
    expect(await db.engine.send('ListTables', { Limit: 1 })).toEqual({
      TableNames: ['Aaa'],
      LastEvaluatedTableName: 'Aaa',
    });
    expect(await db.engine.send('ListTables', { ExclusiveStartTableName: 'Aaa' })).toEqual({ TableNames: ['Bbb'] });
    const { Table } = await table.send('DescribeTable');
    expect(Table).toMatchObject({ TableStatus: 'ACTIVE', KeySchema: keySchema('pk') });
    await db.other.send('DeleteTable', { TableName: Table.TableArn });
    await expect(table.send('DescribeTable')).rejects.toMatchObject(refusal('ResourceNotFoundException', 'Bbb'));
  });

  test.each([
    [{ TableName: 'ab' }, 'greater than or equal to 3'],
    [{ KeySchema: keySchema('other') }, 'not defined in AttributeDefinitions'],
    [{ AttributeDefinitions: definitions({ pk: 'S', unused: 'S' }) }, 'does not exactly match'],
    [{ BillingMode: 'PROVISIONED' }, 'must both be specified'],
    [{ LocalSecondaryIndexes: [index('lsi', ['pk'])] }, 'does not have a range key'],
    [{ GlobalSecondaryIndexes: [index('gsi', ['pk']), index('gsi', ['pk'])] }, 'Duplicate index name'],
    [{ GlobalSecondaryIndexes: [index('gsi', ['pk'], 'INCLUDE')] }, 'NonKeyAttributes is not specified'],
    [{ GlobalSecondaryIndexes: [null] }, 'must not be null'],
    [{ WarmThroughput: { ReadUnitsPerSecond: 12_000 } }, 'does not support'],
  ])('CreateTable refuses %j', async (members, message) => {
    await expect(createTable(db.engine, { pk: 'S' }, members)).rejects.toMatchObject(invalid(message));
  });

  test('a protected table is not deleted', async () => {
    const table = await createTable(db.engine, { pk: 'S' }, { DeletionProtectionEnabled: true });
    await expect(table.send('DeleteTable')).rejects.toMatchObject(invalid('protected'));
  });

  test("deleting a table removes its rows and no other table's", async () => {
    const kept = await createTable(db.engine, { pk: 'N' });
    await kept.put({ pk: N(1) });
    const count = async () => (await sql(db.url, 'select count(*)::int from keyweave.items'))[0].count;
    const before = await count();
    const table = await createTable(
      db.engine,
      { pk: 'N', sk: 'N' },
      { GlobalSecondaryIndexes: [index('gsi', ['sk'])] },
    );
    await times(4500, (n) => table.put({ pk: N(0), sk: N(n) }));
    await table.send('DeleteTable');
    await until(async () => (await sql(db.url, 'select from keyweave.jobs')).length === 0);
    expect(await count()).toBe(before);
  });

  test('another engine sees a table that was replaced, on every kind of request', async () => {
    const TableName = 'replaced';
    const seen = on(db.other, TableName);
    await createTable(db.engine, { pk: 'S' }, { TableName });
    await seen.put({ pk: S('old') });
    const replace = async (pk) => {
      await db.engine.send('DeleteTable', { TableName });
      const table = await createTable(db.engine, { pk: Object.keys(pk)[0] }, { TableName });
      await table.put({ pk });
      return table;
    };
    await replace(S('got'));
    expect(await seen.get({ pk: S('got') })).toEqual({ pk: S('got') });
    await replace(S('scanned'));
    expect(await seen.all('Scan')).toEqual([{ pk: S('scanned') }]);
    const table = await replace(S('added'));
    await seen.add({ pk: S('added') });
    expect(await table.get({ pk: S('added') })).toMatchObject({ n: N(1) });
    await replace(N(1));
    expect(await seen.get({ pk: N(1) })).toEqual({ pk: N(1) });
  });

  test('a new index misses no write that another engine makes while it fills', async () => {
    const table = await createTable(db.engine, { pk: 'N' });
    const seen = on(db.other, table.name);
    await times(3000, (n) => table.put({ pk: N(n), n: N(n % 7) }));
    let filling = true;
    const writers = times(8, async (writer) => {
      for (let step = 0; filling; step++) {
        const Key = { pk: N((writer * 397 + step * 31) % 3200) };
        await (step % 4 === 3 ? seen.send('DeleteItem', { Key }) : seen.add(Key));
      }
    });
    const { TableDescription } = await table.addIndex(index('gsi', ['n']), { n: 'N' });
    expect(TableDescription.GlobalSecondaryIndexes).toMatchObject([{ IndexStatus: 'CREATING', Backfilling: true }]);
    await table.indexesActive();
    filling = false;
    await writers;
    expect(byKey(await seen.all('Scan', { IndexName: 'gsi' }))).toEqual(byKey(await table.all('Scan')));
  });

  test('a backfill is unreadable until it ends, and another engine finishes it', async () => {
    const first = postgres({ url: db.url });
    const table = await createTable(first, { pk: 'N' });
    await times(4000, (n) => table.put({ pk: N(n), n: N(1) }));
    await table.addIndex(index('gsi', ['n'], 'KEYS_ONLY'), { n: 'N' });
    await first.close();
    expect(await sql(db.url, "select from keyweave.jobs where kind = 'backfill'")).toHaveLength(1);
    const seen = on(db.other, table.name);
    await expect(seen.send('Scan', { IndexName: 'gsi' })).rejects.toMatchObject(invalid('backfilling'));
    await seen.indexesActive();
    expect(await seen.all('Scan', { IndexName: 'gsi' })).toHaveLength(4000);
  });

  test('deleting a table ends its backfills', async () => {
    const table = await createTable(db.engine, { pk: 'N' });
    await times(3000, (n) => table.put({ pk: N(n), n: N(1) }));
    for (let n = 0; n < 20; n++) await table.addIndex(index(`gsi${n}`, ['n']), { n: 'N' });
    await table.send('DeleteTable');
    expect(await sql(db.url, "select from keyweave.jobs where kind = 'backfill'")).toEqual([]);
    await until(async () => (await sql(db.url, 'select from keyweave.jobs')).length === 0);
  });

  test('older items that do not fit a new index are left out, and stay writable', async () => {
    const table = await createTable(db.engine, { pk: 'N' });
    await Promise.all([table.put({ pk: N(1), g: S('fits') }), table.put({ pk: N(2), g: N(5) })]);
    await table.addIndex(index('gsi', ['g']), { g: 'S' });
    await table.indexesActive();
    await table.add({ pk: N(2) });
    expect(await table.all('Scan', { IndexName: 'gsi' })).toEqual([{ pk: N(1), g: S('fits') }]);
    await expect(table.addIndex(index('again', ['g']), { g: 'N' })).rejects.toMatchObject(
      invalid('already a key attribute'),
    );
    const dropped = await table.send('UpdateTable', {
      GlobalSecondaryIndexUpdates: [{ Delete: { IndexName: 'gsi' } }],
    });
    expect(dropped.TableDescription.AttributeDefinitions).toEqual(definitions({ pk: 'N' }));
    await expect(table.send('Scan', { IndexName: 'gsi' })).rejects.toMatchObject(invalid('specified index'));
  });
});
