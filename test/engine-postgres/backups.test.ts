import fc from 'fast-check';
import { testEngine } from 'keyweave/testing';
import { describeOnServer } from '../support/postgres-server.ts';
import { streamed } from '../support/streams.ts';
import {
  DAY,
  fill,
  keepHistory,
  newName,
  restore,
  untilEmpty,
  useEngine,
  whenActive,
  whenAvailable,
  whilePaused,
} from './copies.ts';
import { createTable, index, invalid, N, on, refusal, S, sized, sql, until, where } from './fixtures.ts';

const FROM_BACKUP = 'RestoreTableFromBackup';
const TO_TIME = 'RestoreTableToPointInTime';
const INDEXED = { pk: 'S', sk: 'N', g: 'S', l: 'N' };
const INDEXES = {
  GlobalSecondaryIndexes: [index('byG', ['g'], 'KEYS_ONLY')],
  LocalSecondaryIndexes: [index('byL', ['pk', 'l'])],
};
const backUp = async (table, BackupName = 'nightly') =>
  (await table.send('CreateBackup', { BackupName })).BackupDetails.BackupArn;
const contents = (table) => Promise.all([undefined, 'byG', 'byL'].map((IndexName) => table.all('Scan', { IndexName })));

test('the embedded engine backs up and restores', async () => {
  const engine = testEngine();
  const table = await createTable(engine);
  await table.put({ pk: S('a') });
  const BackupArn = await backUp(table);
  await table.put({ pk: S('b') });
  await whenAvailable(engine, BackupArn);
  expect(await (await restore(engine, FROM_BACKUP, { BackupArn })).all('Scan')).toEqual([{ pk: S('a') }]);
  await engine.close();
});

describeOnServer('on-demand backups', () => {
  const db = useEngine();

  test('a backup is the table at the request, whatever is written and deleted next, and leaves nothing behind', async () => {
    const table = await createTable(db.engine, INDEXED, INDEXES);
    const key = (n) => ({ pk: S(`p${n % 700}`), sk: N(n) });
    // More pages than CreateBackup copies before it replies.
    await fill(table, 16_500, (n) => ({ ...key(n), ...(n % 50 === 0 && { g: S(`g${n % 3}`), l: N(-n) }) }));
    const before = await contents(table);
    await until(async () => (await table.send('DescribeTable')).Table.ItemCount === 16_500);
    const { TableSizeBytes } = (await table.send('DescribeTable')).Table;
    const BackupArn = await whilePaused(db.url, async () => {
      const BackupArn = await backUp(table);
      await expect(db.engine.send('DeleteBackup', { BackupArn })).rejects.toMatchObject({
        name: 'BackupInUseException',
      });
      await Promise.all([
        fill(table, 500, (n) => ({ ...key(n * 50), g: S('changed') })),
        ...[1, 2, 3, 16_499].map((n) => table.send('DeleteItem', { Key: key(n) })),
      ]);
      await table.send('DeleteTable');
      return BackupArn;
    });
    const { SourceTableDetails } = await whenAvailable(db.engine, BackupArn);
    expect(SourceTableDetails).toMatchObject({ TableName: table.name, ItemCount: 16_500, TableSizeBytes });
    const restored = await restore(db.engine, FROM_BACKUP, { BackupArn });
    expect(JSON.stringify(await contents(restored))).toBe(JSON.stringify(before));
    await restored.send('DeleteTable');
    const { BackupDescription } = await db.engine.send('DeleteBackup', { BackupArn });
    expect(BackupDescription.BackupDetails.BackupStatus).toBe('DELETED');
    await untilEmpty(db.url, 'items', 'copies', 'log_holds');
  });

  test('a table is logged only while its backup is being made', async () => {
    const table = await createTable(db.engine);
    await whenAvailable(db.engine, await backUp(table));
    await table.put({ pk: S('a') });
    await db.advance(0);
    await untilEmpty(db.url, 'logs', 'log_queue', 'log_parts', 'log_holds');
  });

  test('a restore keeps keys, indexes and capacity, takes overrides, and leaves the other settings behind', async () => {
    const ProvisionedThroughput = { ReadCapacityUnits: 7, WriteCapacityUnits: 9 };
    const table = await createTable(db.engine, INDEXED, {
      ...INDEXES,
      ...streamed(),
      GlobalSecondaryIndexes: [{ ...INDEXES.GlobalSecondaryIndexes[0], ProvisionedThroughput }],
      BillingMode: 'PROVISIONED',
      ProvisionedThroughput,
      DeletionProtectionEnabled: true,
    });
    await table.put({ pk: S('a'), sk: N(1), g: S('x') });
    const BackupArn = await backUp(table);
    await whenAvailable(db.engine, BackupArn);
    const describe = async (overrides) =>
      (await (await restore(db.engine, FROM_BACKUP, { BackupArn, ...overrides })).send('DescribeTable')).Table;
    const same = await describe({});
    expect(same).toMatchObject({
      ProvisionedThroughput,
      GlobalSecondaryIndexes: [{ IndexName: 'byG', ProvisionedThroughput, ItemCount: 1 }],
      DeletionProtectionEnabled: false,
      RestoreSummary: { SourceBackupArn: BackupArn, RestoreInProgress: false },
    });
    expect(same.StreamSpecification).toBeUndefined();
    const other = await describe({ BillingModeOverride: 'PAY_PER_REQUEST', LocalSecondaryIndexOverride: [] });
    expect(other.BillingModeSummary.BillingMode).toBe('PAY_PER_REQUEST');
    expect(other.AttributeDefinitions.map((each) => each.AttributeName)).toEqual(['pk', 'sk', 'g']);
    expect(other.LocalSecondaryIndexes).toBeUndefined();
    await expect(describe({ GlobalSecondaryIndexOverride: [index('byG', ['l'])] })).rejects.toMatchObject(
      invalid('Index byG does not match'),
    );
    await expect(describe({ TargetTableName: table.name })).rejects.toMatchObject({
      name: 'TableAlreadyExistsException',
    });
  });

  test('a table that is being restored refuses requests, and deleting it cancels the restore', async () => {
    const table = await createTable(db.engine);
    await table.put({ pk: S('a') });
    const BackupArn = await backUp(table);
    await whenAvailable(db.engine, BackupArn);
    await whilePaused(db.url, async () => {
      const target = on(db.engine, newName());
      const { TableDescription } = await db.engine.send(FROM_BACKUP, { BackupArn, TargetTableName: target.name });
      expect(TableDescription).toMatchObject({ TableStatus: 'CREATING', RestoreSummary: { RestoreInProgress: true } });
      await expect(target.put({ pk: S('b') })).rejects.toMatchObject(
        refusal('ResourceNotFoundException', 'being created'),
      );
      await expect(backUp(target)).rejects.toMatchObject({ name: 'TableInUseException' });
      await expect(db.engine.send('DeleteBackup', { BackupArn })).rejects.toMatchObject({
        name: 'BackupInUseException',
      });
      await target.send('DeleteTable');
    });
    await untilEmpty(db.url, "copies where kind = 'restore'");
    await db.engine.send('DeleteBackup', { BackupArn });
  });

  test('ListBackups filters by table and time, and pages', async () => {
    const table = await createTable(db.engine);
    const start = db.seconds();
    for (const name of ['first', 'second', 'third']) await backUp(table, name).then(() => db.advance(1000));
    const list = async (input) => {
      const { BackupSummaries, LastEvaluatedBackupArn } = await table.send('ListBackups', input);
      return [BackupSummaries.map((backup) => backup.BackupName).join(), LastEvaluatedBackupArn];
    };
    const [names, ExclusiveStartBackupArn] = await list({ Limit: 2 });
    expect(names).toBe('first,second');
    expect(await list({ ExclusiveStartBackupArn })).toEqual(['third', undefined]);
    expect(await list({ TimeRangeLowerBound: start + 1, TimeRangeUpperBound: start + 2 })).toEqual([
      'second',
      undefined,
    ]);
    expect(await list({ BackupType: 'SYSTEM', Limit: 1 })).toEqual(['', undefined]);
  });

  const missing = 'arn:aws:dynamodb:local:000000000000:table/gone/backup/01893456000000-00000000';
  test.each([
    ['CreateBackup', { TableName: 'gone', BackupName: 'abc' }, refusal('TableNotFoundException', 'gone')],
    ['CreateBackup', { TableName: 'gone', BackupName: 'a b c' }, invalid("'backupName'")],
    ['DescribeBackup', { BackupArn: missing }, refusal('BackupNotFoundException', missing)],
    ['DeleteBackup', { BackupArn: `${missing}\0` }, invalid('Invalid backup ARN')],
    ['ListBackups', { Limit: 101 }, invalid("'limit'")],
    ['ListBackups', { TimeRangeLowerBound: 'today' }, refusal('SerializationException', 'epoch seconds')],
    [TO_TIME, { TargetTableName: 'new', SourceTableName: 'gone' }, invalid('RestoreDateTime')],
    [TO_TIME, { TargetTableName: 'new', UseLatestRestorableTime: true }, invalid('SourceTableName')],
    ['UpdateContinuousBackups', { TableName: 'gone' }, invalid("'pointInTimeRecoverySpecification'")],
  ])('%s refuses %j', (operation, input, error) =>
    expect(db.engine.send(operation, input)).rejects.toMatchObject(error),
  );
});

describeOnServer('point-in-time recovery', () => {
  const db = useEngine();
  const restoreAt = (table, RestoreDateTime) =>
    restore(db.engine, TO_TIME, { SourceTableName: table.name, RestoreDateTime });
  const period = async (table) =>
    (await table.send('DescribeContinuousBackups')).ContinuousBackupsDescription.PointInTimeRecoveryDescription;

  test('a restore to any second of a random history has the items and index entries of that second', async () => {
    const key = fc.record({ pk: fc.constantFrom('a', 'b').map(S), sk: fc.nat(2).map(N) });
    const attributes = fc.record({ g: fc.constantFrom('x', 'y').map(S), l: fc.nat(2).map(N) }, { requiredKeys: [] });
    const second = fc.array(fc.tuple(key, fc.option(attributes, { freq: 3 })), { maxLength: 6 });
    const property = fc.asyncProperty(fc.array(second, { minLength: 4, maxLength: 4 }), async (history) => {
      const table = await createTable(db.engine, INDEXED, INDEXES);
      const seen = new Map();
      for (const writes of history) {
        for (const [Key, rest] of writes)
          await (rest ? table.put({ ...Key, ...rest }) : table.send('DeleteItem', { Key }));
        if (seen.size === 0) await keepHistory(table);
        seen.set(db.seconds(), await contents(table));
        await db.advance(1000);
      }
      const restored = await Promise.all([...seen.keys()].map(async (time) => contents(await restoreAt(table, time))));
      expect(restored).toEqual([...seen.values()]);
    });
    await fc.assert(property, { seed: 6, numRuns: 4, endOnFailure: true });
  });

  test('changes too large for one page of the log are undone in order', async () => {
    const table = await createTable(db.engine);
    await table.put({ pk: S('a'), n: N(0) });
    await keepHistory(table);
    const time = db.seconds();
    await db.advance(1);
    for (let n = 0; n < 15; n++) await table.put(sized(390_000 + n, { pk: S(n % 3 ? 'a' : 'b') }));
    expect(await (await restoreAt(table, time)).all('Scan')).toEqual([{ pk: S('a'), n: N(0) }]);
  });

  test('the latest time is the present, and later writes, disabling and deleting do not touch the restore', async () => {
    const table = await createTable(db.engine, INDEXED, INDEXES);
    await keepHistory(table);
    await table.put({ pk: S('a'), sk: N(1), g: S('x') });
    const TargetTableName = newName();
    const SourceTableArn = (await table.send('DescribeTable')).Table.TableArn;
    await whilePaused(db.url, async () => {
      await db.engine.send(TO_TIME, { SourceTableArn, TargetTableName, UseLatestRestorableTime: true });
      await table.send('UpdateContinuousBackups', {
        PointInTimeRecoverySpecification: { PointInTimeRecoveryEnabled: false },
      });
      await table.put({ pk: S('a'), sk: N(1), g: S('y') });
      await table.send('DeleteTable');
    });
    const restored = await whenActive(db.engine, TargetTableName);
    expect(await restored.all('Query', { IndexName: 'byG', ...where('g = :g', { g: S('x') }) })).toHaveLength(1);
    expect(await period(restored)).toEqual({ PointInTimeRecoveryStatus: 'DISABLED' });
  });

  test('the period slides, its log is trimmed, and lengthening it brings nothing back', async () => {
    const table = await createTable(db.engine);
    await expect(restoreAt(table, db.seconds())).rejects.toMatchObject({
      name: 'PointInTimeRecoveryUnavailableException',
    });
    await keepHistory(table, 2);
    const start = db.seconds();
    for (let day = 0; day < 4; day++) await table.put({ pk: S('a'), day: N(day) }).then(() => db.advance(DAY));
    const earliest = start + (2 * DAY) / 1000;
    const batches = `select from keyweave.log_batches join keyweave.tables on id = table_id where name = '${table.name}'`;
    await until(async () => (await sql(db.url, batches)).length === 2);
    await keepHistory(table, 35);
    expect(await period(table)).toEqual({
      PointInTimeRecoveryStatus: 'ENABLED',
      RecoveryPeriodInDays: 35,
      EarliestRestorableDateTime: earliest,
      LatestRestorableDateTime: db.seconds(),
    });
    for (const time of [earliest - 1, db.seconds() + 1, 1e300]) {
      await expect(restoreAt(table, time)).rejects.toMatchObject({ name: 'InvalidRestoreTimeException' });
    }
    await db.advance(30 * DAY);
    expect(await (await restoreAt(table, earliest)).all('Scan')).toEqual([{ pk: S('a'), day: N(2) }]);
    await expect(keepHistory(table, 36)).rejects.toMatchObject(invalid('less than or equal to 35'));
  });

  test('a deleted table leaves a system backup for 35 days', async () => {
    const table = await createTable(db.engine);
    await keepHistory(table);
    await table.put({ pk: S('last') });
    await table.send('DeleteTable');
    const list = async (BackupType) => (await table.send('ListBackups', { BackupType })).BackupSummaries;
    expect(await list()).toEqual([]);
    const [{ BackupArn, BackupName }] = await list('SYSTEM');
    expect(BackupName).toBe(`${table.name}$DeletedTableBackup`);
    await db.advance(35 * DAY - 1);
    const restored = await restore(db.engine, FROM_BACKUP, { BackupArn });
    expect(await restored.all('Scan')).toEqual([{ pk: S('last') }]);
    await restored.send('DeleteTable');
    await db.advance(1);
    await until(async () => (await list('ALL')).length === 0);
    await untilEmpty(db.url, `items where item like '%"last"%'`);
  });
});
