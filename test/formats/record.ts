// Stores this release's sample: KEYWEAVE_TEST_DATABASE_URL=… npx tsx test/formats/record.ts. It needs pg_dump.
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { postgres } from 'keyweave/postgres';
import { backupTable } from 'keyweave/transfer';
import manifest from '../../package.json' with { type: 'json' };
import { generateClient } from '../support/client.ts';
import { createTestDatabase } from '../support/postgres-server.ts';
import { BACKUP_KEY, DB_OPTIONS, ENTRIES, Entry, engineOptions, ledger } from './sample.ts';

const folder = `${import.meta.dirname}/releases/${manifest.version}`;
mkdirSync(folder, { recursive: true });
const database = await createTestDatabase();
const engine = postgres({ url: database.url, ...engineOptions() });
const { createDb, lock } = generateClient({ ledger, Entry });
const db = createDb(engine, DB_OPTIONS);
await db.push();
for (const entry of ENTRIES) await db.Entry.create(entry);
await engine.send('CreateBackup', { TableName: 'ledger', BackupName: 'sample' });
await backupTable(engine, `${folder}/ledger.backup`, { table: 'ledger', key: BACKUP_KEY, snapshot: false });
await db.close();

const dump = execFileSync('pg_dump', ['--inserts', '--no-owner', '--no-privileges', database.url], {
  encoding: 'utf8',
});
// Lines that start with a backslash are psql's, and the comments name the server's version.
writeFileSync(`${folder}/database.sql`, dump.replace(/^(\\|--).*\n/gm, '').replace(/\n{3,}/g, '\n\n'));
writeFileSync(`${folder}/lock.json`, `${JSON.stringify(lock, null, 2)}\n`);
await database.drop();
