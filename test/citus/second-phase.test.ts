import { createTable, index, N, on, S, sql, times, until, useDatabase } from '../engine-postgres/fixtures.ts';
import { citusNodes, describeOnCitus, runOnWorkers } from '../support/citus.ts';

const STREAM = { StreamSpecification: { StreamEnabled: true, StreamViewType: 'NEW_IMAGE' } };

describeOnCitus('when a worker misses the second phase of a commit', () => {
  const db = useDatabase();
  let missing: { host: string; port: number };
  let slow: { host: string; port: number };
  /** A key on each of the two. */
  const keys = {};
  const ask = async (worker, command) => (await runOnWorkers(db.url, [worker], command))[0];

  beforeAll(async () => {
    [, missing, slow] = await citusNodes(db.url);
    const table = await createTable(db.engine);
    await times(40, (n) => table.put({ pk: S(`${n}`) }));
    const samples = await sql(
      db.url,
      `select shardid, nodename as host, nodeport as port, result
      from run_command_on_placements('keyweave.items', 'select min(item) from %s') where result <> ''`,
    );
    const sampleOn = (worker) => samples.find(({ host, port }) => host === worker.host && port === worker.port);
    keys.missing = JSON.parse(sampleOn(missing).result);
    keys.slow = JSON.parse(sampleOn(slow).result);
    // A deferred trigger runs in PREPARE TRANSACTION, so the gate holds a commit between its phases.
    await ask(
      slow,
      `set citus.enable_ddl_propagation = off; set citus.enable_manual_changes_to_shards = on;
      create table gate ();
      create function wait_at_gate() returns trigger language plpgsql as $$ begin
        while exists (select from public.gate) loop perform pg_sleep(0.02); end loop;
        return null;
      end $$;
      create constraint trigger gate after insert on keyweave.items_${sampleOn(slow).shardid} initially deferred
        for each row execute function wait_at_gate()`.replace(/\s+/g, ' '),
    );
  });

  const PREPARED = 'select count(*) from pg_prepared_xacts where database = current_database()';

  /** Commits a new item on each worker, of which `missing` does not hear. */
  async function commitByHalf(members = {}) {
    const table = await createTable(db.engine, { pk: 'S' }, members);
    await table.get(keys.slow);
    await ask(slow, 'insert into gate default values');
    const TransactItems = [keys.missing, keys.slow].map((key) => ({
      Put: { TableName: table.name, Item: { ...key, n: N(1), g: S('g') } },
    }));
    const outcome = db.engine.send('TransactWriteItems', { TransactItems }).catch((error) => error);
    // Sent in the same turn, this shares the batch.
    const read = db.engine
      .send('TransactGetItems', { TransactItems: [{ Get: { TableName: table.name, Key: keys.slow } }] })
      .catch((error) => error);
    await until(async () => (await ask(missing, PREPARED)) === '1');
    const ended = await ask(
      missing,
      `select count(pg_terminate_backend(pid, 10000)) from pg_stat_activity
      where datname = current_database() and starts_with(query, 'PREPARE TRANSACTION')`,
    );
    expect(ended).toBe('1');
    await ask(slow, 'delete from gate');
    expect(await outcome).toMatchObject({ code: 'OutcomeUnknown' });
    expect(await read).toMatchObject({ code: 'Unavailable' });
    expect(await ask(missing, PREPARED)).toBe('1');
    return on(db.other, table.name);
  }

  /** Lets Citus recover the commit, but only once the request has either ended or begun to wait for that. */
  async function thenRecover(request) {
    let ended = false;
    const reply = request.finally(() => {
      ended = true;
    });
    reply.catch(() => {});
    const waiting =
      "select count(*) from pg_stat_activity where datname = current_database() and wait_event in ('advisory', 'transactionid', 'PgSleep')";
    await until(
      async () => ended || (await ask(missing, waiting)) !== '0' || (await sql(db.url, waiting))[0].count !== '0',
    );
    await sql(db.url, 'select recover_prepared_transactions()');
    return reply;
  }

  test('the next update of the item builds on it', async () => {
    const table = await commitByHalf();
    await thenRecover(table.add(keys.missing));
    expect((await table.get(keys.missing)).n).toEqual(N(2));
  });

  test('a transactional read sees all of it', async () => {
    const { name: TableName } = await commitByHalf();
    const TransactItems = [keys.missing, keys.slow].map((Key) => ({ Get: { TableName, Key } }));
    const { Responses } = await thenRecover(db.other.send('TransactGetItems', { TransactItems }));
    expect(Responses.map(({ Item }) => Item?.n)).toEqual([N(1), N(1)]);
  });

  test('a new index gets all of it', async () => {
    const table = await commitByHalf();
    await thenRecover(table.addIndex(index('gsi', ['g']), { g: 'S' }).then(table.indexesActive));
    expect(await table.all('Scan', { IndexName: 'gsi' })).toHaveLength(2);
  });

  test('a backup has all of it', async () => {
    const table = await commitByHalf();
    const backUp = async () => {
      const { BackupArn } = (await table.send('CreateBackup', { BackupName: 'half' })).BackupDetails;
      const status = async () =>
        (await db.other.send('DescribeBackup', { BackupArn })).BackupDescription.BackupDetails.BackupStatus;
      await until(async () => (await status()) === 'AVAILABLE');
      return (await db.other.send('ScanBackup', { BackupArn })).Items;
    };
    expect(await thenRecover(backUp())).toHaveLength(2);
  });

  test('a stream gives no record before its item can be read', async () => {
    const table = await commitByHalf(STREAM);
    const follow = async () => {
      const StreamArn = (await table.send('DescribeTable')).Table.LatestStreamArn;
      const [{ ShardId }] = (await db.other.send('DescribeStream', { StreamArn })).StreamDescription.Shards;
      const { ShardIterator } = await db.other.send('GetShardIterator', {
        StreamArn,
        ShardId,
        ShardIteratorType: 'TRIM_HORIZON',
      });
      const { Records } = await db.other.send('GetRecords', { ShardIterator });
      return [Records.length, (await table.get(keys.missing))?.n];
    };
    expect(await thenRecover(follow())).toEqual([2, N(1)]);
  });
});
