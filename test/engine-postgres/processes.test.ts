import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { aws } from 'keyweave/aws';
import { describeOnServer } from '../support/postgres-server.ts';
import { createTable, index, N, on, S, sized, sql, times, until, useDatabase } from './fixtures.ts';

async function startServer(url) {
  const command = ['--import', 'tsx', 'packages/cli/src/bin.ts', 'serve', '--port', '0', '--database', url];
  const child = spawn(process.execPath, command, { stdio: ['ignore', 'pipe', 'ignore'] });
  const exited = once(child, 'exit');
  const [line] = await Promise.race([once(child.stdout, 'data'), exited]);
  const endpoint = /http:\/\/127\.0\.0\.1:\d+/.exec(line)[0];
  const engine = aws({ endpoint, region: 'us-east-1', credentials: { accessKeyId: 'test', secretAccessKey: 'test' } });
  return { engine, kill: () => engine.close().then(() => child.kill('SIGKILL') && exited) };
}

describeOnServer('two server processes on one database', () => {
  const db = useDatabase();
  let servers = [];
  beforeAll(async () => {
    servers = await times(2, () => startServer(db.url));
  });
  afterAll(() => Promise.all(servers.map((server) => server.kill())));

  test('transfers from 32 clients never change the total, and each applies once', async () => {
    const table = await createTable(servers[0].engine);
    const TableName = table.name;
    const keys = await times(10, (n) => ({ pk: S(`${n}`) }));
    await Promise.all(keys.map((key) => table.put({ ...key, n: N(100) })));
    const expected = keys.map(() => 100);
    const balances = async ({ engine }) => {
      const TransactItems = keys.map((Key) => ({ Get: { TableName, Key } }));
      return (await engine.send('TransactGetItems', { TransactItems })).Responses.map(({ Item }) => Number(Item.n.N));
    };
    const change = (account, sign, amount) => ({
      TableName,
      Key: keys[account],
      UpdateExpression: `SET n = n ${sign} :amount`,
      ExpressionAttributeValues: { ':amount': N(amount) },
    });
    const outcomes = new Set();
    async function transfer({ engine }, from, to, amount) {
      const debit = { ...change(from, '-', amount), ConditionExpression: 'n >= :amount' };
      try {
        await engine.send('TransactWriteItems', {
          TransactItems: [{ Update: debit }, { Update: change(to, '+', amount) }],
        });
        expected[from] -= amount;
        expected[to] += amount;
        outcomes.add('committed');
      } catch (error) {
        outcomes.add(error.details?.CancellationReasons?.[0].Code ?? error);
      }
    }

    let transferring = true;
    const seen = [];
    const audits = servers.map(async (server) => {
      while (transferring) seen.push(await balances(server));
    });
    await times(32, async (client) => {
      for (let step = 0; step < 15; step++) {
        const from = (client + 3 * step) % 10;
        await transfer(
          servers[client % 2],
          from,
          (from + 1 + ((client * step) % 9)) % 10,
          1 + ((client * 37 + step * 11) % 120),
        );
      }
    });
    transferring = false;
    await Promise.all(audits);

    expect(outcomes).toEqual(new Set(['committed', 'ConditionalCheckFailed']));
    expect(new Set(seen.map((all) => all.reduce((sum, each) => sum + each)))).toEqual(new Set([1000]));
    expect(new Set(seen.map(String)).size).toBeGreaterThan(2);
    expect(Math.min(...seen.flat())).toBeGreaterThanOrEqual(0);
    expect(await balances(servers[1])).toEqual(expected);
  });

  test('a backfill resumes after its process is killed, and misses no write made meanwhile', async () => {
    const filling = await createTable(db.other);
    await times(3000, (n) => filling.put(sized(100, { pk: S(`${n}`), g: S('old') })));
    await db.other.close();
    // The job waits once a position is recorded, so the kill always comes part of the way through.
    await sql(
      db.url,
      `
      create table gate (); insert into gate default values;
      create function wait_at_gate() returns trigger language plpgsql as $$ begin
        if (select count(*) from keyweave.jobs where kind = 'backfill' and sort <> '') > 0 then
          while exists (select from public.gate) loop perform pg_sleep(0.02); end loop;
        end if;
        return null;
      end $$;
      create trigger gate before update on keyweave.jobs execute function wait_at_gate()`,
    );
    await servers[1].kill();
    await on(servers[0].engine, filling.name).addIndex(index('gsi', ['g', 'pk']), { g: 'S', pk: 'S' });
    await until(
      async () =>
        (
          await sql(
            db.url,
            "select from pg_stat_activity where wait_event = 'PgSleep' and datname = current_database()",
          )
        ).length > 0,
    );
    await servers[0].kill();
    expect(await sql(db.url, "select from keyweave.jobs where kind = 'backfill'")).toHaveLength(1);
    await sql(db.url, 'delete from gate');

    const table = on(db.engine, filling.name);
    await times(8, async (client) => {
      for (let n = client; n < 3400; n += 40) {
        await (n % 3
          ? table.put({ pk: S(`${n}`), g: S('new') })
          : table.send('DeleteItem', { Key: { pk: S(`${n}`) } }));
      }
    });
    await table.indexesActive();
    const lines = async (input) => (await table.all('Scan', input)).map(({ pk, g }) => `${pk.S} ${g.S}`).sort();
    expect(await lines({ IndexName: 'gsi' })).toEqual(await lines());
  });
});
