import { postgres } from 'keyweave/postgres';
import { testClock } from 'keyweave/testing';
import { createTestDatabase } from '../support/postgres-server.ts';
import { simpleTable } from './fixture.ts';
import { describeInBrowser, Visitor } from './visitor.ts';

describeInBrowser('changes of a table', () => {
  const clock = testClock(Date.parse('2027-01-01T12:00:00Z'));
  let peer;
  let peerDatabase;
  const user = new Visitor({ clock, region: 'eu-west-1', peers: { 'us-east-1': () => peer } });
  const send = (operation, input) => user.shop.engine.send(operation, input);
  const put = (TableName, N) => send('PutItem', { TableName, Item: { id: { S: 'a' }, n: { N } } });
  const get = async (TableName, engine = user.shop.engine) =>
    (await engine.send('GetItem', { TableName, Key: { id: { S: 'a' } } })).Item.n.N;
  afterAll(async () => {
    await peer?.close();
    await peerDatabase?.drop();
  });

  test('an index is deleted by its name, after a word on the patterns that use it', async () => {
    await user.shop.db.push();
    await user.visit('/tables/shop/indexes');
    await user.press('Delete');
    await user.sees('The model uses it for Order.byStatus');
    await user.fill({ 'Type gsi1 to confirm': 'gsi1' });
    await user.press('Delete index');
    await user.sees('No indexes');
    expect((await send('DescribeTable', { TableName: 'shop' })).Table.GlobalSecondaryIndexes).toBeUndefined();
  });

  test('a chosen second is restored, and one out of reach is refused with the form kept', async () => {
    await send('CreateTable', simpleTable('past'));
    await user.visit('/tables/past/backups');
    await user.press('Turn on recovery');
    await user.isTold('Recovery turned on');
    for (const value of ['1', '2', '3']) {
      await clock.advance(10_000);
      await put('past', value);
    }
    await clock.advance(600_000);
    await user.press('Restore to a point in time');
    await user.fill({ 'As it was at': '2026-12-31T12:00:25', 'New table’s name': 'then' });
    await user.press('Restore table');
    await user.sees('InvalidRestoreTimeException');
    await user.fill({ 'As it was at': '2027-01-01T12:00:25' });
    await user.press('Restore table');
    await user.page.getByRole('heading', { name: 'then', exact: true }).waitFor();
    await user.sees(/^Active$/);
    expect(await get('then')).toBe('2');
  });

  test('a replica is added and deleted', async () => {
    peerDatabase = process.env.KEYWEAVE_TEST_DATABASE_URL ? await createTestDatabase() : undefined;
    const store = peerDatabase ? { url: peerDatabase.url } : { memory: true };
    peer = postgres({ ...store, clock, region: 'us-east-1', peers: { 'eu-west-1': () => user.shop.engine } });
    await send('CreateTable', simpleTable('spread'));
    await put('spread', '1');
    await user.visit('/tables/spread/settings');
    await user.press('Add replica');
    await user.fill({ Region: 'us-east-1' });
    await user.press('Create replica');
    await user.page.getByRole('row', { name: /^us-east-1 Active None 0/ }).waitFor();
    expect(await get('spread', peer)).toBe('1');
    await user.audit();
    await user.press('Delete');
    await user.fill({ 'Type us-east-1 to confirm': 'us-east-1' });
    await user.press('Delete replica');
    await user.page.getByRole('row', { name: /^us-east-1/ }).waitFor({ state: 'detached' });
    expect([(await peer.send('ListTables', {})).TableNames, await get('spread')]).toEqual([[], '1']);
  });
});
