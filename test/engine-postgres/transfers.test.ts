import { execFile } from 'node:child_process';
import { hash } from 'node:crypto';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { gunzipSync, gzipSync } from 'node:zlib';
import { postgres } from 'keyweave/postgres';
import { describeOnServer } from '../support/postgres-server.ts';
import { startSeaweed, WEED } from '../support/seaweed.ts';
import {
  fill,
  finished,
  keepHistory,
  MINUTE,
  newName,
  restore,
  untilEmpty,
  useEngine,
  whenAvailable,
  whilePaused,
} from './copies.ts';
import {
  B,
  createTable,
  definitions,
  index,
  invalid,
  keySchema,
  N,
  on,
  S,
  sized,
  sql,
  times,
  where,
} from './fixtures.ts';

const S3Bucket = 'files';
const EXPORT = 'ExportTableToPointInTime';
const EVERY_TYPE = {
  pk: S('every'),
  text: S('a "quoted"\n\u0000 é 😀'),
  number: N('-12345678901234567890.123456789012345678'),
  binary: B([0, 255]),
  nested: { M: { list: { L: [{ NULL: true }, { BOOL: false }] }, sets: { L: [{ SS: ['a'] }, { NS: ['1'] }] } } },
};
const lines = (items) => items.map((Item) => `${JSON.stringify({ Item })}\n`).join('');
const arnOf = async (table) => (await table.send('DescribeTable')).Table.TableArn;

function importRequest(S3KeyPrefix, more = {}, creation = {}) {
  const TableCreationParameters = {
    TableName: newName(),
    BillingMode: 'PAY_PER_REQUEST',
    KeySchema: keySchema('pk'),
    AttributeDefinitions: definitions({ pk: 'S' }),
    ...creation,
  };
  return { S3BucketSource: { S3Bucket, S3KeyPrefix }, InputFormat: 'DYNAMODB_JSON', TableCreationParameters, ...more };
}

async function importFrom(engine, ...request) {
  const job = await finished(engine, 'ImportTable', importRequest(...request));
  return { job, table: on(engine, job.TableCreationParameters.TableName) };
}

/** Reads an export as its manifests say, and checks every checksum and count on the way. */
async function exportedLines(files, job) {
  const manifest = async (key) => {
    const text = `${await files.get(key)}`;
    expect(`${await files.get(key.replace(/json$/, 'checksum'))}`).toBe(hash('md5', text));
    return text;
  };
  const summary = JSON.parse(await manifest(job.ExportManifest));
  const found = [];
  for (const line of (await manifest(summary.manifestFilesS3Key)).trim().split('\n')) {
    const { dataFileS3Key, md5Checksum, itemCount } = JSON.parse(line);
    const body = await files.get(dataFileS3Key);
    expect(hash('md5', body, 'base64')).toBe(md5Checksum);
    const own = `${gunzipSync(body)}`.split('\n').slice(0, -1);
    expect(own).toHaveLength(itemCount);
    found.push(...own);
  }
  expect([summary.itemCount, job.ItemCount]).toEqual([found.length, found.length]);
  return { summary, found };
}

/** What holds wherever the files are. */
function behaves(db, files) {
  test.each(['DYNAMODB_JSON', 'ION'])(
    'an export as %s of a past time imports as the table was then',
    async (format) => {
      const table = await createTable(db.engine);
      await keepHistory(table);
      await table.put(EVERY_TYPE);
      await fill(table, 30, (n) => ({ pk: S(`k${n}`), n: N(n) }));
      const [then, ExportTime] = [await table.all('Scan'), db.seconds()];
      await db.advance(1000);
      await fill(table, 40, (n) => ({ pk: S(`k${n}`) }));
      const request = { TableArn: await arnOf(table), S3Bucket, S3Prefix: 'out/', ExportTime, ExportFormat: format };
      const job = await finished(db.engine, EXPORT, request);
      expect(job.ExportManifest).toMatch(/^out\/AWSDynamoDB\/\d{14}-[0-9a-f]{8}\/manifest-summary.json$/);
      const { summary } = await exportedLines(files, job);
      expect(summary).toMatchObject({ exportArn: job.ExportArn, outputFormat: format, itemCount: 31 });
      expect(Date.parse(summary.exportTime)).toBe(ExportTime * 1000);
      const data = `${dirname(job.ExportManifest)}/data/`;
      const copy = await importFrom(db.engine, data, { InputFormat: format, InputCompressionType: 'GZIP' });
      expect(copy.job).toMatchObject({ ImportStatus: 'COMPLETED', ImportedItemCount: 31, ErrorCount: 0 });
      expect(await copy.table.all('Scan')).toEqual(then);
    },
  );

  test('a table larger than one file, and a file larger than one read, come through whole', async () => {
    const items = Array.from({ length: 30 }, (_, n) => sized(350_000, { pk: S(`k${n}`) }));
    await files.put('large/a b+c.json', lines(items));
    const { table } = await importFrom(db.engine, 'large/');
    await keepHistory(table);
    const job = await finished(db.engine, EXPORT, { TableArn: await arnOf(table), S3Bucket });
    const { found } = await exportedLines(files, job);
    expect(hash('md5', found.sort().join('\n'))).toBe(hash('md5', lines(items).trim().split('\n').sort().join('\n')));
  });

  test.each([
    ['S3NoSuchBucket', { S3Bucket: 'missing' }],
    ['S3NoSuchKey', { S3Bucket, S3KeyPrefix: 'nothing' }],
  ])('an import that fails with %s leaves no table', async (FailureCode, S3BucketSource) => {
    await files.put('something', '\n');
    const { job, table } = await importFrom(db.engine, '', { S3BucketSource });
    expect(job).toMatchObject({ ImportStatus: 'FAILED', FailureCode });
    await expect(table.send('DescribeTable')).rejects.toMatchObject({ name: 'ResourceNotFoundException' });
  });
}

describeOnServer('imports and exports in a directory', () => {
  const base = mkdtempSync(join(tmpdir(), 'keyweave-transfers-'));
  const directory = join(base, 'allowed');
  const db = useEngine(() => ({ transfers: { directory }, masterKeys: 'ab'.repeat(32) }));
  const files = {
    get: (key) => readFileSync(join(directory, S3Bucket, key)),
    put(key, body) {
      const path = join(directory, S3Bucket, key);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, body);
    },
  };
  afterAll(() => rmSync(base, { recursive: true }));

  test('an export leaves no rows behind, and outlasts its table', async () => {
    const table = await createTable(db.engine);
    await keepHistory(table);
    await table.put({ pk: S('a') });
    const { ExportArn } = await whilePaused(db.url, async () => {
      const { ExportDescription } = await db.engine.send(EXPORT, { TableArn: await arnOf(table), S3Bucket });
      await table.send('UpdateContinuousBackups', {
        PointInTimeRecoverySpecification: { PointInTimeRecoveryEnabled: false },
      });
      await table.send('DeleteTable');
      return ExportDescription;
    });
    await untilEmpty(db.url, 'copies where due_at is not null', 'items', 'log_holds');
    const { ExportDescription } = await db.engine.send('DescribeExport', { ExportArn });
    expect((await exportedLines(files, ExportDescription)).found).toEqual(['{"Item":{"pk":{"S":"a"}}}']);
  });

  behaves(db, files);

  test('a filtered export holds what the same Query or Scan gives, and an encrypted table hides its values', async () => {
    const table = await createTable(db.engine, { pk: 'S', sk: 'N' }, { SSESpecification: { Enabled: true } });
    await keepHistory(table);
    await times(30, (n) => table.put({ pk: S(`p${n % 2}`), sk: N(n), tag: S(n % 3 ? 'MARKER' : 'other') }));
    const request = { TableArn: await arnOf(table), S3Bucket };
    const values = { ':p': S('p1'), ':s': N(9), ':t': S('MARKER') };
    const keyed = { KeyConditionExpression: 'pk = :p AND sk > :s', ExpressionAttributeValues: values };
    for (const [operation, FilterSpecification, count] of [
      ['Query', { ...keyed, FilterExpression: 'tag = :t', ProjectionExpression: 'sk' }, 7],
      ['Scan', { FilterExpression: 'pk = :p AND sk <= :s AND tag <> :t', ExpressionAttributeValues: values }, 2],
    ]) {
      const job = await finished(db.engine, EXPORT, { ...request, FilterSpecification });
      expect(job).toMatchObject({ FilterSpecification, ItemCount: count });
      const { found } = await exportedLines(files, job);
      expect(found.map((line) => JSON.parse(line).Item)).toEqual(await table.all(operation, FilterSpecification));
    }
    expect(await sql(db.url, "select 1 from keyweave.copies where state like '%MARKER%'")).toEqual([]);
    const FilterSpecification = { ...keyed, FilterExpression: 'pk <> :t' };
    await expect(db.engine.send(EXPORT, { ...request, FilterSpecification })).rejects.toThrow('non-primary key');
  });

  test('an incremental export has each item once, as it was before the window and after it', async () => {
    const table = await createTable(db.engine);
    const put = (pk, n) => table.put({ pk: S(pk), n: N(n) });
    const remove = (pk) => table.send('DeleteItem', { Key: { pk: S(pk) } });
    await keepHistory(table);
    await Promise.all(['updated', 'deleted', 'untouched'].map((pk) => put(pk, 0)));
    await db.advance(1);
    const ExportFromTime = db.seconds();
    await Promise.all([put('updated', 1), put('inserted', 1), put('fleeting', 1)]);
    // So that an item's changes are in several pages of the log.
    await Promise.all(Array.from({ length: 2100 }, () => table.add({ pk: S('fleeting') })));
    await db.advance(MINUTE);
    await Promise.all([put('updated', 2), put('inserted', 2), remove('deleted'), remove('fleeting')]);
    await db.advance(14 * MINUTE);
    await put('updated', 3);
    const request = async (window, more = {}) => ({
      ...{ TableArn: await arnOf(table), S3Bucket, ExportType: 'INCREMENTAL_EXPORT', ...more },
      IncrementalExportSpecification: { ExportFromTime, ...window },
    });
    const exported = async (...options) =>
      exportedLines(files, await finished(db.engine, EXPORT, await request(...options)));
    const micros = `${Math.round(ExportFromTime * 1000 + MINUTE)}000`;
    const record = (pk, old, next) => ({
      Metadata: { WriteTimestampMicros: N(micros) },
      Keys: { pk: S(pk) },
      OldImage: old === undefined ? undefined : { pk: S(pk), n: N(old) },
      NewImage: next && { pk: S(pk), n: N(next) },
    });
    const { summary, found } = await exported({});
    expect(summary).toMatchObject({ version: '2023-08-01', outputView: 'NEW_AND_OLD_IMAGES' });
    expect(found.sort().map((line) => JSON.parse(line))).toEqual([
      record('deleted', 0, undefined),
      record('inserted', undefined, 2),
      record('updated', 0, 2),
    ]);
    expect((await exported({ ExportViewType: 'NEW_IMAGE' }, { ExportFormat: 'ION' })).found.sort()[2]).toBe(
      `$ion_1_0 {Record:{Metadata:{WriteTimestampMicros:${micros}.},Keys:{pk:"updated"},NewImage:{pk:"updated",n:2.}}}`,
    );
    const filtered = async (FilterExpression) => {
      const FilterSpecification = {
        FilterExpression,
        ProjectionExpression: 'n',
        ExpressionAttributeValues: { ':n': N(0) },
      };
      return (await exported({}, { FilterSpecification })).found.map((line) => JSON.parse(line));
    };
    expect(await filtered('n = :n')).toEqual([{ ...record('deleted'), OldImage: { n: N(0) } }]);
    expect(await filtered('n > :n')).toHaveLength(2);
    await expect(db.engine.send(EXPORT, await request({ ExportToTime: ExportFromTime + 899 }))).rejects.toMatchObject({
      name: 'InvalidExportTimeException',
    });
  });

  test('CSV has typed keys and text, and of two rows with one key the later is kept and indexed', async () => {
    files.put('csv/1.csv', '\ufeffpk;g;note\r\n1;10;"a;""b"""\r\n\r\n2;10;\r\n');
    files.put('csv/2.csv', gzipSync('note;pk;g\n007;2.0;20\n'));
    const { job, table } = await importFrom(
      db.engine,
      'csv/',
      { InputFormat: 'CSV', InputFormatOptions: { Csv: { Delimiter: ';' } } },
      { AttributeDefinitions: definitions({ pk: 'N', g: 'N' }), GlobalSecondaryIndexes: [index('byG', ['g'])] },
    );
    expect(job).toMatchObject({ ImportStatus: 'COMPLETED', ProcessedItemCount: 3 });
    const withG = (g) => table.all('Query', { IndexName: 'byG', ...where('g = :g', { g: N(g) }) });
    expect(await withG(10)).toEqual([{ pk: N(1), g: N(10), note: S('a;"b"') }]);
    expect(await withG(20)).toEqual([{ pk: N(2), g: N(20), note: S('007') }]);
  });

  test('Zstandard is read, with the columns that the request names', async () => {
    files.put('zstd/rows', Buffer.from('KLUv/QRYXQAAIGEseAoBACgqGALa7hOp', 'base64'));
    const InputFormatOptions = { Csv: { HeaderList: ['pk', 'note'] } };
    const { table } = await importFrom(db.engine, 'zstd', {
      InputFormat: 'CSV',
      InputFormatOptions,
      InputCompressionType: 'ZSTD',
    });
    expect(await table.all('Scan')).toEqual([{ pk: S('a'), note: S('x'.repeat(300)) }]);
  });

  test('bad rows and files are counted and named, and the good rows are kept', async () => {
    files.put('bad/1.json', `${lines([{ pk: S('a') }, { pk: N(1) }])}{"Item":\n${lines([{ pk: S('b') }])}`);
    files.put('bad/2.json', gzipSync(lines([{ pk: S('c') }])).subarray(0, 12));
    files.put('bad/3.json', lines([sized(409_601, { pk: S('d') }), { pk: S('e') }]));
    const { job, table } = await importFrom(db.engine, 'bad/');
    expect(job).toMatchObject({ ImportStatus: 'FAILED', FailureCode: 'ItemValidationError', ErrorCount: 4 });
    expect(job.FailureMessage).toMatch(
      /1.json, line 2: .*Type mismatch.*\n.*line 3: .*JSON.*\n.*2.json: .*gzip.*\n.*3.json, line 1: .*size/,
    );
    expect((await table.all('Scan')).map((item) => item.pk.S).sort()).toEqual(['a', 'b', 'e']);
  });

  test('a token starts one job, also when requests race, and lists page', async () => {
    files.put('token.json', lines([{ pk: S('a') }]));
    const request = importRequest('token', { ClientToken: 'once' });
    const jobs = await Promise.all([1, 2, 3].map(() => finished(db.engine, 'ImportTable', request)));
    expect(new Set(jobs.map((job) => job.ImportArn)).size).toBe(1);
    await expect(db.engine.send('ImportTable', { ...request, InputFormat: 'ION' })).rejects.toMatchObject({
      name: 'ImportConflictException',
    });
    const { TableArn, ImportArn } = jobs[0];
    expect((await db.engine.send('ListImports', { TableArn })).ImportSummaryList).toMatchObject([{ ImportArn }]);
    await keepHistory(on(db.engine, TableArn));
    const arns = [];
    for (const ClientToken of ['a', 'b', 'a'])
      arns.push((await finished(db.engine, EXPORT, { TableArn, S3Bucket, ClientToken })).ExportArn);
    const first = await db.engine.send('ListExports', { TableArn, MaxResults: 1 });
    const rest = await db.engine.send('ListExports', { TableArn, NextToken: first.NextToken });
    expect([...first.ExportSummaries, ...rest.ExportSummaries].map((job) => job.ExportArn)).toEqual(
      [...new Set(arns)].sort(),
    );
    expect(arns[2]).toBe(arns[0]);
  });

  test('an encrypted table stays sealed through an import, a backup, restores and an export', async () => {
    const marker = 'MARKER-6e1f';
    const item = { pk: S('a'), g: S('x'), note: S(marker) };
    files.put('sealed.json', lines([item, { pk: S('b'), note: N(marker) }]));
    const creation = {
      SSESpecification: { Enabled: true },
      AttributeDefinitions: definitions({ pk: 'S', g: 'S' }),
      GlobalSecondaryIndexes: [index('byG', ['g'])],
    };
    const { table } = await importFrom(db.engine, 'sealed', {}, creation);
    await keepHistory(table);
    const time = db.seconds();
    await db.advance(1);
    const { BackupArn } = (await table.send('CreateBackup', { BackupName: 'sealed' })).BackupDetails;
    await table.put({ pk: S('a') });
    await whenAvailable(db.engine, BackupArn);
    for (const restored of [
      await restore(db.engine, 'RestoreTableFromBackup', { BackupArn }),
      await restore(db.engine, 'RestoreTableToPointInTime', { SourceTableName: table.name, RestoreDateTime: time }),
    ]) {
      expect(await restored.all('Scan', { IndexName: 'byG' })).toEqual([item]);
      expect((await restored.send('DescribeTable')).Table.SSEDescription.Status).toBe('ENABLED');
    }
    const job = await finished(db.engine, EXPORT, { TableArn: await arnOf(table), S3Bucket, ExportTime: time });
    expect((await exportedLines(files, job)).found).toEqual([lines([item]).trim()]);
    const readable = () =>
      sql(
        db.url,
        `select 1 from keyweave.items where item like $1 union all select 1 from keyweave.copies where state like $1`,
        [`%${marker}%`],
      );
    expect(await readable()).toHaveLength(0);
    await restore(db.engine, 'RestoreTableFromBackup', { BackupArn, SSESpecificationOverride: { Enabled: false } });
    expect(await readable()).toHaveLength(2);
  });

  test('no request leaves the directory', async () => {
    const outside = join(base, 'outside');
    mkdirSync(outside);
    writeFileSync(join(outside, 'rows.json'), lines([{ pk: S('secret') }]));
    files.put('links/.keep', '');
    symlinkSync(outside, join(directory, 'linked'));
    symlinkSync(outside, join(directory, S3Bucket, 'links/folder'));
    symlinkSync(join(outside, 'rows.json'), join(directory, S3Bucket, 'links/file'));
    const table = await createTable(db.engine);
    await keepHistory(table);
    const places = [
      ['linked', ''],
      ...['../../outside/', `${outside}/`, 'links/folder/', 'links/file'].map((key) => [S3Bucket, key]),
    ];
    for (const [bucket, prefix] of places) {
      const { job } = await importFrom(db.engine, '', { S3BucketSource: { S3Bucket: bucket, S3KeyPrefix: prefix } });
      expect(job).toMatchObject({ ImportStatus: 'FAILED', ProcessedItemCount: 0 });
      const request = { TableArn: await arnOf(table), S3Bucket: bucket, S3Prefix: prefix };
      expect(await finished(db.engine, EXPORT, request)).toMatchObject({
        ExportStatus: 'FAILED',
        FailureCode: 'S3AccessDenied',
      });
    }
    for (const bucket of ['..', '../outside']) {
      const request = importRequest('', { S3BucketSource: { S3Bucket: bucket } });
      await expect(db.engine.send('ImportTable', request)).rejects.toMatchObject(invalid('s3Bucket'));
    }
    expect(readdirSync(outside)).toEqual(['rows.json']);
  });

  test('an export whose engine is gone holds no log, and is finished by the next engine with its place', async () => {
    const table = await createTable(db.engine);
    await keepHistory(table);
    await table.put({ pk: S('a') });
    const request = { TableArn: await arnOf(table), S3Bucket, ClientToken: 'elsewhere' };
    const openElsewhere = () => db.open({ transfers: { directory: join(base, 'elsewhere') } });
    const first = openElsewhere();
    await whilePaused(db.url, () => first.send(EXPORT, request).finally(() => first.close()));
    await untilEmpty(db.url, "log_holds where name like 'copy/%'");
    const next = openElsewhere();
    const job = await finished(next, EXPORT, request).finally(() => next.close());
    const get = (key) => readFileSync(join(base, 'elsewhere', S3Bucket, key));
    expect((await exportedLines({ get }, job)).found).toHaveLength(1);
  });

  test('a script exits in the middle of an import, and the next engine finishes it', async () => {
    const rows = Array.from({ length: 24_000 }, (_, n) => ({ pk: S(`k${n % 10}`), n: N(n) }));
    files.put('long/rows.json.gz', gzipSync(lines(rows)));
    // Another place for the same files, so that the suite's engine leaves the import alone.
    const transfers = { directory: join(base, 'alias') };
    symlinkSync(directory, transfers.directory);
    const request = importRequest('long/', { ClientToken: 'long' });
    const script = `
      import { postgres } from 'keyweave/postgres';
      const engine = postgres(${JSON.stringify({ url: db.url, transfers })});
      let job = (await engine.send('ImportTable', ${JSON.stringify(request)})).ImportTableDescription;
      while (job.ImportedItemCount === 0) job = (await engine.send('DescribeImport', job)).ImportTableDescription;`;
    await promisify(execFile)(process.execPath, ['--import', 'tsx', '--input-type=module', '--eval', script]);
    const { ImportTableDescription: left } = await db.engine.send('ImportTable', request);
    expect(left.ImportedItemCount).toBeLessThan(rows.length);
    const next = db.open({ transfers });
    const job = await finished(next, 'ImportTable', request).finally(() => next.close());
    expect(job).toMatchObject({ ImportStatus: 'COMPLETED', ImportedItemCount: rows.length });
    expect(await on(db.engine, job.TableArn).get({ pk: S('k9') })).toEqual(rows.at(-1));
  });

  test('an engine that was given no place refuses', async () => {
    const engine = db.open({ transfers: undefined });
    await expect(engine.send('ImportTable', importRequest(''))).rejects.toMatchObject(invalid('--transfer-dir'));
    await engine.close();
    for (const transfers of [{ directory: undefined }, { directory: 'a', s3: {} }, 'a']) {
      expect(() => postgres({ url: db.url, transfers })).toThrow('"transfers"');
    }
  });
});

if (WEED === undefined) {
  console.warn("Skipping the tests on an S3 server. Set KEYWEAVE_TEST_WEED to the path of SeaweedFS's weed.");
}

(WEED ? describeOnServer : describe.skip)('imports and exports on an S3 server', () => {
  const s3 = {};
  beforeAll(async () => Object.assign(s3, await startSeaweed(S3Bucket)), 120_000);
  afterAll(() => s3.stop?.());
  const db = useEngine(() => ({ transfers: { s3: s3.options } }));
  const get = async (Key) =>
    Buffer.from(await (await s3.client.getObject({ Bucket: S3Bucket, Key })).Body.transformToByteArray());

  behaves(db, { get, put: (Key, Body) => s3.client.putObject({ Bucket: S3Bucket, Key, Body }) });

  test('wrong credentials fail the job, and name the cause', async () => {
    const { endpoint, credentials } = s3.options;
    const wrong = { ...s3.options, credentials: { ...credentials, secretAccessKey: 'wrong' } };
    // Another name for the server makes it another place, whose jobs the suite's engine leaves alone.
    const engine = db.open({ transfers: { s3: { ...wrong, endpoint: { url: new URL(endpoint) } } } });
    const { job } = await importFrom(engine, '').finally(() => engine.close());
    expect(job).toMatchObject({ ImportStatus: 'FAILED', FailureCode: 'S3SignatureDoesNotMatch' });
  });
});
