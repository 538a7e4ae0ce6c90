// For the tests of backups, restores, imports and exports.
import { postgres } from 'keyweave/postgres';
import { testClock } from 'keyweave/testing';
import { createTestDatabase, type TestDatabase } from '../support/postgres-server.ts';
import { on, sql, times, until } from './fixtures.ts';

export const MINUTE = 60_000;
export const DAY = 24 * 60 * MINUTE;

/** An engine for the enclosing suite, whose clock stands still. Its options are asked for when the suite starts. */
export function useEngine(options = () => ({})) {
  const state = {};
  let database: TestDatabase;
  beforeAll(async () => {
    database = await createTestDatabase();
    const { url } = database;
    const clock = testClock();
    // Unlike the test clock's own `advance`, it does not review every minute on the way.
    let skipped = 0;
    const now = () => clock.now() + skipped;
    const advance = (milliseconds) => {
      skipped += milliseconds;
      return clock.advance(0);
    };
    const open = (more = {}) => postgres({ url, clock: { ...clock, now }, ...options(), ...more });
    Object.assign(state, { url, open, advance, seconds: () => now() / 1000, engine: open() });
  });
  afterAll(async () => {
    await state.engine.close();
    await database.drop();
  });
  return state;
}

let names = 0;
export const newName = () => `copy${++names}`;

export async function whenActive(engine, name) {
  const table = on(engine, name);
  await until(async () => (await table.send('DescribeTable')).Table.TableStatus === 'ACTIVE');
  return table;
}

export async function whenAvailable(engine, BackupArn) {
  const described = async () => (await engine.send('DescribeBackup', { BackupArn })).BackupDescription;
  await until(async () => (await described()).BackupDetails.BackupStatus === 'AVAILABLE');
  return described();
}

export async function restore(engine, operation, input) {
  const TargetTableName = newName();
  await engine.send(operation, { TargetTableName, ...input });
  return whenActive(engine, TargetTableName);
}

export function keepHistory(table, RecoveryPeriodInDays = undefined) {
  return table.send('UpdateContinuousBackups', {
    PointInTimeRecoverySpecification: { PointInTimeRecoveryEnabled: true, RecoveryPeriodInDays },
  });
}

export function fill(table, count, itemAt) {
  return times(Math.ceil(count / 25), (batch) => {
    const positions = Array.from({ length: Math.min(25, count - batch * 25) }, (_, offset) => batch * 25 + offset);
    const requests = positions.map((position) => ({ PutRequest: { Item: itemAt(position) } }));
    return table.send('BatchWriteItem', { TableName: undefined, RequestItems: { [table.name]: requests } });
  });
}

/** Keeps background work off the copies that `work` starts, by holding the leases that they will need. */
export async function whilePaused(url, work) {
  await sql(
    url,
    `insert into keyweave.leases
     select 'copy/' || id, gen_random_uuid(), (select pid from pg_stat_activity where backend_type = 'checkpointer'),
       now() + interval '1 hour'
     from keyweave.ids, generate_series(last_value + 1, last_value + 20) id`,
  );
  try {
    return await work();
  } finally {
    await sql(url, "delete from keyweave.leases where name like 'copy/%'");
  }
}

/** Waits until background work has left nothing in these tables of the schema. */
export function untilEmpty(url, ...tables) {
  const anyRow = tables.map((table) => `(select 1 from keyweave.${table} limit 1)`).join(' union all ');
  return until(async () => (await sql(url, anyRow)).length === 0);
}

/** Starts an import or an export, and gives its last description. */
export async function finished(engine, operation, input) {
  const [describe, member, arn, status] =
    operation === 'ImportTable'
      ? ['DescribeImport', 'ImportTableDescription', 'ImportArn', 'ImportStatus']
      : ['DescribeExport', 'ExportDescription', 'ExportArn', 'ExportStatus'];
  let job = (await engine.send(operation, input))[member];
  await until(async () => {
    job = (await engine.send(describe, { [arn]: job[arn] }))[member];
    return job[status] !== 'IN_PROGRESS';
  });
  return job;
}
