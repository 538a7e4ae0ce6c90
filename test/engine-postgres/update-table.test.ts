import { describeOnServer } from '../support/postgres-server.ts';
import { createTable, index, invalid, on, refusal, S, sized, sql, times, until, useDatabase } from './fixtures.ts';

const units = (read, write = read) => ({
  ProvisionedThroughput: { ReadCapacityUnits: read, WriteCapacityUnits: write },
});
const ofIndex = (members) => ({ GlobalSecondaryIndexUpdates: [{ Update: { IndexName: 'gsi', ...members } }] });
const described = async (table) => (await table.send('DescribeTable')).Table;

describeOnServer("a table's settings", () => {
  const db = useDatabase();
  const indexed = (members = {}, indexMembers = {}) =>
    createTable(
      db.engine,
      { pk: 'S', g: 'S' },
      { ...members, GlobalSecondaryIndexes: [{ ...index('gsi', ['g'], 'KEYS_ONLY'), ...indexMembers }] },
    );
  const provisioned = () => indexed({ BillingMode: 'PROVISIONED', ...units(5) }, units(2));

  test('throughput changes for the table and its index, and decreases are counted', async () => {
    const table = await provisioned();
    await table.send('UpdateTable', { ...units(4, 9), ...ofIndex(units(3)) });
    expect(await described(on(db.other, table.name))).toMatchObject({
      ProvisionedThroughput: { ...units(4, 9).ProvisionedThroughput, NumberOfDecreasesToday: 1 },
      GlobalSecondaryIndexes: [{ ProvisionedThroughput: { ReadCapacityUnits: 3, NumberOfDecreasesToday: 0 } }],
    });
  });

  test('a switch of billing mode takes the indexes along', async () => {
    const table = await provisioned();
    await table.send('UpdateTable', { BillingMode: 'PAY_PER_REQUEST' });
    expect(await described(table)).toMatchObject({ ...units(0), GlobalSecondaryIndexes: [units(0)] });
    const back = { BillingMode: 'PROVISIONED', ...units(7) };
    await expect(table.send('UpdateTable', back)).rejects.toMatchObject(invalid('must be specified for index: gsi'));
    await table.send('UpdateTable', { ...back, ...ofIndex(units(8)) });
    expect(await described(table)).toMatchObject({ ...units(7), GlobalSecondaryIndexes: [units(8)] });
  });

  test('an on-demand maximum stays until -1 removes it', async () => {
    const table = await indexed({ OnDemandThroughput: { MaxReadRequestUnits: 5, MaxWriteRequestUnits: 6 } });
    await table.send('UpdateTable', { OnDemandThroughput: { MaxReadRequestUnits: -1 } });
    expect((await described(table)).OnDemandThroughput).toEqual({ MaxWriteRequestUnits: 6 });
  });

  test('class and deletion protection change', async () => {
    const table = await createTable(db.engine);
    await table.send('UpdateTable', { TableClass: 'STANDARD_INFREQUENT_ACCESS', DeletionProtectionEnabled: true });
    await expect(table.send('DeleteTable')).rejects.toMatchObject(invalid('protected'));
    await table.send('UpdateTable', { DeletionProtectionEnabled: false });
    const { TableDescription } = await table.send('DeleteTable');
    expect(TableDescription.TableClassSummary).toEqual({ TableClass: 'STANDARD_INFREQUENT_ACCESS' });
  });

  test.each([
    [{}, invalid('At least one')],
    [units(5), invalid('will not change')],
    [ofIndex(units(2)), invalid('will not change')],
    [ofIndex({}), invalid('needs ProvisionedThroughput')],
    [ofIndex({ IndexName: 'other', ...units(1) }), refusal('ResourceNotFoundException', 'other')],
    [{ BillingMode: 'PAY_PER_REQUEST', ...units(1) }, invalid('Neither')],
    [{ OnDemandThroughput: { MaxReadRequestUnits: 5 } }, invalid('OnDemandThroughput')],
    [ofIndex({ OnDemandThroughput: { MaxReadRequestUnits: 5 } }), invalid('OnDemandThroughput')],
    [{ OnDemandThroughput: { MaxReadRequestUnits: 0 } }, invalid('or be -1')],
    [{ WarmThroughput: {} }, invalid('does not support')],
  ])('%j is refused', async (input, error) => {
    await expect((await provisioned()).send('UpdateTable', input)).rejects.toMatchObject(error);
  });

  test('tags are added, replaced and removed, and none is lost to a race', async () => {
    const table = await createTable(db.engine, undefined, { Tags: [{ Key: 'a', Value: 'old' }] });
    const ResourceArn = (await described(table)).TableArn;
    const tag = (engine, Key) => engine.send('TagResource', { ResourceArn, Tags: [{ Key, Value: 'new' }] });
    await Promise.all([tag(db.engine, 'a'), tag(db.other, 'b'), tag(db.other, 'c')]);
    await db.engine.send('UntagResource', { ResourceArn, TagKeys: ['c', 'absent'] });
    const { Tags } = await db.other.send('ListTagsOfResource', { ResourceArn });
    expect(Tags.map(({ Key, Value }) => `${Key}=${Value}`).sort()).toEqual(['a=new', 'b=new']);
    await expect(tag(db.engine, 'aws:x')).rejects.toMatchObject(invalid('reserved'));
    const many = await times(49, (n) => ({ Key: `${n}`, Value: '' }));
    await expect(db.engine.send('TagResource', { ResourceArn, Tags: many })).rejects.toMatchObject(
      invalid('at most 50'),
    );
  });

  test('a small table is counted on the spot, and a large one in the background', async () => {
    const table = await indexed();
    await table.put(sized(100, { pk: S('a'), g: S('g') }));
    expect(await described(table)).toMatchObject({
      ItemCount: 1,
      TableSizeBytes: 100,
      GlobalSecondaryIndexes: [{ ItemCount: 1, IndexSizeBytes: 5 }],
    });
    await times(10_500, (n) => table.put(sized(20, { pk: S(`${n}`) })));
    await until(async () => (await described(table)).ItemCount === 10_501);
    expect((await described(table)).TableSizeBytes).toBe(210_100);
    await table.send('DeleteTable');
    expect(await sql(db.url, 'select from keyweave.usage')).toEqual([]);
  });

  test.each(['SearchVectors', 'StartBulkPutItems', 'EnableKinesisStreamingDestination', 'PutResourcePolicy'])(
    '%s says that it is not supported',
    async (operation) => {
      await expect(db.engine.send(operation, {})).rejects.toMatchObject(
        refusal('UnknownOperationException', `does not support the operation ${operation}`),
      );
    },
  );
});
