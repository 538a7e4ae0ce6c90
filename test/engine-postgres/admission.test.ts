import { describeOnServer } from '../support/postgres-server.ts';
import { createTable, S, useDatabase } from './fixtures.ts';

describeOnServer('an engine with too many requests under way', () => {
  const database = useDatabase();

  test('throttles the next without applying it, and recovers', async () => {
    const table = await createTable(database.engine);
    const key = { pk: S('a') };
    const reads = Promise.all(Array.from({ length: 50_000 }, () => table.get(key)));
    await expect(table.put(key)).rejects.toMatchObject({ name: 'ThrottlingException' });
    await reads;
    expect(await table.get(key)).toBeUndefined();
  });
});
