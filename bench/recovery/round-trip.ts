// node round-trip.ts <directory> <count>, with the database in KEYWEAVE_DATABASE_URL
// Imports, backs up and restores, and prints for each the seconds taken and the process's peak memory so far, in MB.
import assert from 'node:assert/strict';
import { postgres } from 'keyweave/postgres';
import { countItems, importItems, until } from './items.ts';

const [directory = '', count] = process.argv.slice(-2);
const engine = postgres({ url: process.env.KEYWEAVE_DATABASE_URL, transfers: { directory } });
const results: [seconds: number, megabytes: number][] = [];

async function measured<Result>(work: () => Promise<Result>): Promise<Result> {
  const started = performance.now();
  const result = await work();
  results.push([(performance.now() - started) / 1000, process.resourceUsage().maxRSS / 1024]);
  return result;
}

await measured(() => importItems(engine, 'source', Number(count)));
const BackupArn = await measured(async () => {
  const { BackupArn } = (await engine.send('CreateBackup', { TableName: 'source', BackupName: 'bench' })).BackupDetails;
  await until(
    () => engine.send('DescribeBackup', { BackupArn }),
    ({ BackupDescription }) => BackupDescription.BackupDetails.BackupStatus === 'AVAILABLE',
  );
  return BackupArn;
});
await measured(async () => {
  await engine.send('RestoreTableFromBackup', { BackupArn, TargetTableName: 'restored' });
  await until(
    () => engine.send('DescribeTable', { TableName: 'restored' }),
    ({ Table }) => Table.TableStatus === 'ACTIVE',
  );
});
assert.equal(await countItems(engine, 'restored'), Number(count));
await engine.close();
console.log(JSON.stringify(results));
