import pg from 'pg';
import { createTestDatabase, describeOnServer } from './postgres-server.ts';

describeOnServer('a test database', () => {
  test('is on a server that flushes commits, and is gone once dropped', async () => {
    const database = await createTestDatabase();
    const client = new pg.Client(database.url);
    await client.connect();
    expect((await client.query('SHOW fsync')).rows).toEqual([{ fsync: 'on' }]);
    await client.end();

    await database.drop();
    await expect(new pg.Client(database.url).connect()).rejects.toThrow('does not exist');
  });
});
