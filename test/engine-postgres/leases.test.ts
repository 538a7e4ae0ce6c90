import { postgres } from 'keyweave/postgres';
import { describeOnServer } from '../support/postgres-server.ts';
import { createTable, N, on, S, sql, until, useDatabase } from './fixtures.ts';

describeOnServer('leases', () => {
  const db = useDatabase();
  const owners = async () => (await sql(db.url, 'select owner from keyweave.leases')).map((row) => row.owner);

  test('one engine has a duty at a time, and another takes it over', async () => {
    const first = postgres({ url: db.url });
    const { name, send } = await createTable(first);
    await send('UpdateTimeToLive', { TimeToLiveSpecification: { Enabled: true, AttributeName: 'expires' } });
    await until(async () => (await sql(db.url, "select from keyweave.jobs where kind = 'backfill'")).length === 0);
    await until(async () => (await owners()).length === 1);
    const [owner] = await owners();
    const table = on(db.other, name);
    const expireOne = async () => {
      await table.put({ pk: S('a'), expires: N(Math.floor(Date.now() / 1000) - 1) });
      await until(async () => (await table.get({ pk: S('a') })) === undefined);
    };
    await expireOne();
    expect(await owners()).toEqual([owner]);
    await first.close();
    await expireOne();
    expect(await owners()).toEqual([expect.not.stringMatching(owner)]);
  });
});
