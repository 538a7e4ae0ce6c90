import { execFile } from 'node:child_process';
import { once } from 'node:events';
import net from 'node:net';
import { inspect, promisify } from 'node:util';
import { postgres } from 'keyweave/postgres';
import pg from 'pg';
import { createTestDatabase, describeOnServer } from '../support/postgres-server.ts';
import { createTable, N, S, sql, times } from './fixtures.ts';

describe('options', () => {
  test.each([
    [{ url: undefined }],
    [{ url: ' ' }],
    [{ dataDir: '' }],
    [{ pool: undefined }],
    [{ pool: new pg.Client() }],
    [{ memory: false }],
    [{ uri: 'postgres://127.0.0.1/db' }],
    [{ url: 'postgres://127.0.0.1/db', memory: true }],
    [{ url: 'mysql://user:hunter2@127.0.0.1/db' }],
    [{ url: 'postgres://user:12/hunter2@127.0.0.1/db' }],
    [{ url: 'postgres://user:12#hunter2@127.0.0.1/db' }],
    ['postgres://user:hunter2@127.0.0.1/db'],
    [null],
  ])('bad options %# are refused, without showing a password', (options) => {
    expect(() => postgres(options)).toThrow(
      expect.objectContaining({ code: 'InvalidConfig', message: expect.not.stringContaining('hunter2') }),
    );
  });

  test('production must say where its data is', () => {
    const environment = jest.replaceProperty(process, 'env', { ...process.env, NODE_ENV: 'production' });
    expect(() => postgres()).toThrow('NODE_ENV=production');
    expect(postgres({ memory: true }).target).toBe('an in-memory database');
    environment.restore();
  });

  test('a server that hangs up is Unavailable, and the password shows nowhere', async () => {
    const listener = net.createServer((socket) => socket.destroy());
    await once(listener.listen(0, '127.0.0.1'), 'listening');
    const engine = postgres({ url: `postgres://user:hunter2@127.0.0.1:${listener.address().port}/db` });
    const error = await engine.send('ListTables', {}).catch((reason) => reason);
    listener.close();
    expect(error.code).toBe('Unavailable');
    expect(inspect([error, engine], { depth: null, showHidden: true })).not.toContain('hunter2');
  });
});

describeOnServer('opening a database', () => {
  let database;
  beforeEach(async () => {
    database = await createTestDatabase();
  });
  afterEach(() => database.drop());

  test('engines that race to create the schema all succeed', async () => {
    const engines = await times(6, () => postgres({ url: database.url }));
    const replies = await Promise.all(engines.map((engine) => engine.send('ListTables', {})));
    await Promise.all(engines.map((engine) => engine.close()));
    expect(replies).toEqual(Array(6).fill({ TableNames: [] }));
  });

  test('a newer format is refused, and a failed opening is tried again', async () => {
    const [first, second] = await times(2, () => postgres({ url: database.url }));
    await first.send('ListTables', {});
    await sql(database.url, 'insert into keyweave.migrations values (999)');
    await expect(second.send('ListTables', {})).rejects.toMatchObject({ code: 'IncompatibleDatabase' });
    await sql(database.url, 'delete from keyweave.migrations where version = 999');
    expect(await second.send('ListTables', {})).toEqual({ TableNames: [] });
    await Promise.all([first.close(), second.close()]);
  });

  test.each([{}, { pipeline: true }, { binary: true }])(
    "a user's pool with %j works, and stays open and unchanged",
    async (config) => {
      const pool = new pg.Pool({
        connectionString: database.url,
        max: 1,
        options: '-c synchronous_commit=off',
        ...config,
      });
      const engine = postgres({ pool });
      const table = await createTable(engine);
      await sql(database.url, "alter table keyweave.items add check (current_setting('synchronous_commit') = 'on')");
      await times(20, () => table.add({ pk: S('a') }));
      expect(await table.get({ pk: S('a') })).toMatchObject({ n: N(20) });
      await engine.close();
      expect((await pool.query('show synchronous_commit')).rows).toEqual([{ synchronous_commit: 'off' }]);
      await pool.end();
    },
  );

  test('a script that never closes its engine still exits', async () => {
    const script = `import('keyweave/postgres').then(({ postgres }) => postgres({ url: process.env.URL }).send('ListTables', {})).then(console.log)`;
    const options = { env: { ...process.env, URL: database.url }, timeout: 25_000 };
    const { stdout } = await promisify(execFile)(process.execPath, ['--import', 'tsx', '-e', script], options);
    expect(stdout).toContain('TableNames');
  });
});
