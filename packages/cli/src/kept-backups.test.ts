import { DynamoDB } from '@aws-sdk/client-dynamodb';
import { postgres } from 'keyweave/postgres';
import { finished } from '../../../test/engine-postgres/copies.ts';
import { on, S } from '../../../test/engine-postgres/fixtures.ts';
import { createTestDatabase, describeOnServer } from '../../../test/support/postgres-server.ts';
import { Project, tool } from '../../../test/support/project.ts';

const model = (backups) => `
  import { defineTable } from 'keyweave';
  import * as z from 'zod';
  export const notes = defineTable('notes', { backups: ${backups} });
  export const Note = notes.entity('Note', { schema: z.object({ id: z.string() }), key: { pk: 'NOTE#{id}', sk: 'NOTE' } });`;

describeOnServer('backups that the store keeps', () => {
  const project = new Project().link().write({ 'model.ts': model('{ days: 7 }') });
  let database;
  let engine;
  const start = (...args) => project.start(tool('keyweave', ...args), { KEYWEAVE_DATABASE_URL: database.url });
  const succeed = (...args) => project.run(tool('keyweave', ...args), { KEYWEAVE_DATABASE_URL: database.url });
  const put = (pk) => on(engine, 'notes').put({ pk: S(pk), sk: S('x') });
  const keysOf = async (name) =>
    (await on(engine, name).all('Scan')).flatMap(({ pk, sk }) => (sk.S === 'x' ? pk.S : []));

  beforeAll(async () => {
    database = await createTestDatabase();
    engine = postgres({ url: database.url });
    await succeed('generate');
    await succeed('push');
    await put('old');
  });
  afterAll(async () => {
    await Promise.all([engine.close(), project.remove()]);
    await database.drop();
  });

  test('a backup is made, listed, restored and deleted, and a time is restored', async () => {
    const time = new Date().toISOString();
    expect(await succeed('backup', '--name', 'nightly')).toMatch(/Made the backup nightly of "notes"\s+arn:/);
    await put('new');
    const [list, , restored] = await Promise.all([
      succeed('backup', '--list'),
      succeed('restore', '--backup', 'nightly', '--table', 'kept'),
      succeed('restore', '--at', time, '--table', 'then'),
    ]);
    expect(list).toMatch(/nightly of "notes": .*available/);
    expect(restored).toContain(`Restored "then" as of ${time}`);
    expect([await keysOf('kept'), await keysOf('then')]).toEqual([['old'], ['old']]);
    await succeed('backup', '--delete', 'nightly');
    expect((await engine.send('ListBackups', {})).BackupSummaries).toEqual([]);
  });

  test.each([
    [['restore', '--at', '2027-01-05 14:30', '--table', 'new'], /a time and a zone/],
    [['restore', '--at', '2001-01-05 14:30 +01:00', '--table', 'new'], /recovery period of notes, from 20/],
  ])('%j is refused', async (args, message) => {
    const { code, output } = await start(...args).ended;
    expect(output).toMatch(message);
    expect(code).not.toBe(0);
  });

  test('the SDK exports through `serve --transfer-dir`', async () => {
    const server = start('serve', '--port', '0', '--transfer-dir', 'files');
    const [endpoint] = await server.waitFor(/http:\S+/);
    const client = new DynamoDB({ endpoint });
    const { TableArn } = (await client.describeTable({ TableName: 'notes' })).Table;
    const request = { TableArn, S3Bucket: 'out', ExportTime: new Date() };
    const sdk = { send: (name, input) => client[name[0].toLowerCase() + name.slice(1)](input) };
    const job = await finished(sdk, 'ExportTableToPointInTime', request).finally(() => client.destroy());
    expect(job).toMatchObject({ ExportStatus: 'COMPLETED', ExportTime: request.ExportTime });
    expect(JSON.parse(project.read(`files/out/${job.ExportManifest}`)).itemCount).toBe(job.ItemCount);
  });

  test('push sets the period, and shortens it only with consent', async () => {
    const days = async () =>
      (await on(engine, 'notes').send('DescribeContinuousBackups')).ContinuousBackupsDescription
        .PointInTimeRecoveryDescription.RecoveryPeriodInDays;
    project.write({ 'model.ts': model('{ days: 2 }') });
    await succeed('generate');
    expect((await start('push').ended).output).toContain('the history older than 2 days');
    expect(await days()).toBe(7);
    await succeed('push', '--accept-data-loss');
    expect(await days()).toBe(2);
  });
});
