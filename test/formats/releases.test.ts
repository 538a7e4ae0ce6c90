import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { postgres } from 'keyweave/postgres';
import { restoreTable } from 'keyweave/transfer';
import { generateClient } from '../support/client.ts';
import { createTestDatabase, describeOnServer } from '../support/postgres-server.ts';
import { sql } from '../support/sql.ts';
import { openStream } from '../support/streams.ts';
import { account, BACKUP_KEY, DB_OPTIONS, ENTRIES, Entry, engineOptions, ledger } from './sample.ts';

for (const release of readdirSync(join(__dirname, 'releases'))) {
  const path = (name) => join(__dirname, 'releases', release, name);

  describeOnServer(`what ${release} stored`, () => {
    const lock = JSON.parse(readFileSync(path('lock.json'), 'utf8'));
    let database;
    let engine;
    beforeEach(async () => {
      database = await createTestDatabase();
      engine = postgres({ url: database.url, ...engineOptions() });
    });
    afterEach(() => engine.close().then(database.drop));

    async function expectWhole() {
      const db = generateClient({ ledger, Entry }, lock).createDb(engine, DB_OPTIONS);
      await db.push();
      expect(await db.Entry.getMany(ENTRIES)).toEqual(ENTRIES);
      expect(await db.Entry.query({ account }).all()).toEqual(ENTRIES);
      expect(await db.Entry.byAmount({ account }).gte({ amount: -0.5 }).all()).toEqual(ENTRIES.slice(1));
      for (const entry of ENTRIES)
        expect(await db.Entry.byReference({ reference: entry.reference }).all()).toEqual([entry]);
      await expect(db.Entry.create({ ...ENTRIES[0], account: 'other' })).rejects.toMatchObject({
        code: 'UniqueViolation',
      });
    }

    test('opens as a database, with its stream', async () => {
      await sql(database.url, readFileSync(path('database.sql'), 'utf8'));
      const records = await (await openStream(engine, 'ledger')).rest();
      const amounts = records.flatMap(({ dynamodb }) => dynamodb.NewImage.amount?.N ?? []);
      expect(amounts.map(Number)).toEqual(ENTRIES.map(({ amount }) => amount));
      await expectWhole();
    });

    test('restores from the backup in that database', async () => {
      await sql(database.url, readFileSync(path('database.sql'), 'utf8'));
      const [{ BackupArn }] = (await engine.send('ListBackups', {})).BackupSummaries;
      await engine.send('DeleteTable', { TableName: 'ledger' });
      await engine.send('RestoreTableFromBackup', { BackupArn, TargetTableName: 'ledger' });
      await expectWhole();
    });

    test('restores from its backup file', async () => {
      await restoreTable(engine, path('ledger.backup'), { key: BACKUP_KEY });
      await expectWhole();
    });
  });
}
