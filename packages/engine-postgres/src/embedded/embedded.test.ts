import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import pg from 'pg';
import { defaultDataDir, type EmbeddedDatabase, openEmbedded } from './index.ts';

const root = mkdtempSync(join(tmpdir(), 'keyweave-embedded-'));
const template = join(root, 'template');
const fsyncLog = join(root, 'fsyncs');
const brokenDisk = join(root, 'broken-disk');
const watchFsync = join(root, 'watch-fsync.cjs');

const connect = async (database) => {
  const client = new pg.Client({
    stream: database.stream,
    user: 'postgres',
    database: 'postgres',
    ssl: false,
    pipeline: true,
  });
  await client.connect();
  return client;
};
const using = async (dataDir, work) => {
  const database = await openEmbedded({ dataDir });
  const client = await connect(database);
  try {
    return await work(client);
  } finally {
    await client.end();
    await database.close();
  }
};
const countRows = async (client) => (await client.query('SELECT count(*)::int FROM t')).rows[0].count;
const copyOfTemplate = (name) => {
  cpSync(template, join(root, name), { recursive: true });
  return join(root, name);
};

/** Runs `body` in another process, with `client` connected, and each real fsync adding a byte to `fsyncLog`. */
const runScript = (dataDir, body) => {
  const script = `
    const { openEmbedded } = require(${JSON.stringify(join(__dirname, 'index.ts'))});
    const fs = require('node:fs');
    (async () => {
      const database = await openEmbedded({ dataDir: ${JSON.stringify(dataDir)} });
      const connect = async () => {
        const client = new (require('pg').Client)({ stream: database.stream, user: 'postgres', database: 'postgres', ssl: false });
        await client.on('error', () => {}).connect();
        client.unref();
        return client;
      };
      const client = await connect();
      ${body}
    })();`;
  const child = spawn(process.execPath, ['--require', 'tsx/cjs', '-e', script], {
    stdio: ['ignore', 'pipe', 'inherit'],
    env: { ...process.env, NODE_OPTIONS: `--require ${JSON.stringify(watchFsync)}` },
  });
  const lines = [];
  createInterface(child.stdout).on('line', (line) => lines.push(line));
  return { child, lines, ended: once(child, 'close') };
};

beforeAll(async () => {
  writeFileSync(
    watchFsync,
    `const fs = require('node:fs');
    const { fsyncSync } = fs;
    fs.fsyncSync = (descriptor) => {
      if (fs.existsSync(${JSON.stringify(brokenDisk)})) throw new Error('EIO: i/o error, fsync');
      fsyncSync(descriptor);
      fs.appendFileSync(${JSON.stringify(fsyncLog)}, '.');
    };
    require('node:module').syncBuiltinESMExports();`,
  );
  // Every test runs on a database whose first creation was killed half way.
  const { child, ended } = runScript(template, '');
  while (!existsSync(join(template, 'postgres', 'base')) && child.exitCode === null) await sleep(2);
  child.kill('SIGKILL');
  await ended;
  expect(readdirSync(template)).toContain('unfinished');
  await using(template, (client) => client.query('CREATE TABLE t (id int PRIMARY KEY, body bytea)'));
});
afterAll(() => rmSync(root, { recursive: true }));

describe('the connection', () => {
  let database: EmbeddedDatabase;
  beforeAll(async () => {
    database = await openEmbedded({ memory: true });
  });
  afterAll(() => database.close());

  test('answers each statement of a pipeline, whichever of them fail', async () => {
    const client = await connect(database);
    const divide = (divisor) => client.query({ name: 'divide', text: 'SELECT 6 / $1::int AS n', values: [divisor] });
    await fc.assert(
      fc.asyncProperty(fc.array(fc.constantFrom(0, 1, 2, 3)), async (divisors) => {
        const answers = await Promise.all(
          divisors.map((n) =>
            divide(n).then(
              ({ rows }) => rows[0].n,
              ({ code }) => code,
            ),
          ),
        );
        expect(answers).toEqual(divisors.map((n) => (n === 0 ? '22012' : 6 / n)));
      }),
      { seed: 1, numRuns: 50 },
    );
    const [, , commit] = await Promise.allSettled([client.query('BEGIN'), divide(0), client.query('COMMIT')]);
    expect(commit.value.command).toBe('ROLLBACK');
    await client.end();
  });

  test('carries a large binary parameter', async () => {
    const client = await connect(database);
    const bytes = Buffer.alloc(5_000_000, Buffer.from([0, 255, 7]));
    expect((await client.query('SELECT $1::bytea AS b', [bytes])).rows[0].b.equals(bytes)).toBe(true);
    await client.end();
  });

  test('starts clean after one that broke inside a transaction', async () => {
    const statement = { text: "SELECT to_regclass('lost') AS found" };
    const broken = await connect(database);
    broken.on('error', () => {});
    await Promise.all([broken.query(statement), broken.query('BEGIN'), broken.query('CREATE TABLE lost ()')]);
    broken.connection.stream.destroy();
    const client = await connect(database);
    expect((await client.query(statement)).rows).toEqual([{ found: null }]);
    await client.end();
  });
});

describe('the directory', () => {
  test('is ignored by git, and marked with the version that PostgreSQL reports', async () => {
    expect(readFileSync(join(template, '.gitignore'), 'utf8')).toBe('*\n');
    const marker = JSON.parse(readFileSync(join(template, 'keyweave.json'), 'utf8'));
    expect(marker).toEqual({
      format: 1,
      postgres: Number(readFileSync(join(template, 'postgres', 'PG_VERSION'), 'utf8')),
    });
  });

  test('is shared with a second opener', async () => {
    await using(template, async (client) => {
      await using(template, (second) => second.query('INSERT INTO t VALUES (1)'));
      expect((await client.query('DELETE FROM t')).rowCount).toBe(1);
    });
  });

  test('is refused, untouched, if it holds other files', async () => {
    const dataDir = join(root, 'documents');
    mkdirSync(dataDir);
    writeFileSync(join(dataDir, 'thesis.txt'), '');
    await expect(openEmbedded({ dataDir })).rejects.toMatchObject({ code: 'InvalidConfig' });
    expect(readdirSync(dataDir)).toEqual(['thesis.txt']);
  });

  test('is refused if its format is another, or unknown', async () => {
    const dataDir = copyOfTemplate('other-format');
    for (const marker of ['{"format":2,"postgres":19}', '{"format":1,"postgres":20}', '']) {
      writeFileSync(join(dataDir, 'keyweave.json'), marker);
      await expect(openEmbedded({ dataDir })).rejects.toMatchObject({ code: 'IncompatibleDatabase' });
    }
  });

  test("defaults to the project's root", () => {
    mkdirSync(join(root, 'project', 'src'), { recursive: true });
    writeFileSync(join(root, 'project', 'package.json'), '{}');
    const cwd = jest.spyOn(process, 'cwd').mockReturnValue(join(root, 'project', 'src'));
    expect(defaultDataDir()).toBe(join(root, 'project', '.keyweave'));
    cwd.mockRestore();
  });
});

describe('durability', () => {
  test('each commit is flushed before it is answered, and a script that never closes still ends', async () => {
    const { lines, ended } = runScript(
      copyOfTemplate('flushed'),
      `let flushed = 0;
      for (let id = 0; id < 50; id++) {
        const before = fs.statSync(${JSON.stringify(fsyncLog)}).size;
        await client.query('INSERT INTO t VALUES ($1)', [id]);
        if (fs.statSync(${JSON.stringify(fsyncLog)}).size > before) flushed++;
      }
      client.query('SELECT count(*) FROM generate_series(1, 500000)').then(() => console.log(String(flushed)));`,
    );
    expect(await ended).toEqual([0, null]);
    expect(lines).toEqual(['50']);
  });

  test('kill -9 loses no commit, and frees the lock at once', async () => {
    const dataDir = copyOfTemplate('killed');
    const { child, lines, ended } = runScript(
      dataDir,
      `for (let id = 0; ; id++) console.log((await client.query('INSERT INTO t VALUES ($1)', [id])).command);`,
    );
    try {
      while (lines.length < 100 && child.exitCode === null) await sleep(10);
    } finally {
      child.kill('SIGKILL');
    }
    await ended;
    expect(await using(dataDir, countRows)).toBeGreaterThanOrEqual(lines.length);
  });

  test('a commit that cannot be flushed fails, and the next connection recovers', async () => {
    const { lines, ended } = runScript(
      copyOfTemplate('failing'),
      `await client.query('INSERT INTO t VALUES (1)');
      fs.writeFileSync(${JSON.stringify(brokenDisk)}, '');
      console.log(await client.query('INSERT INTO t VALUES (2)').catch((error) => error.message));
      fs.rmSync(${JSON.stringify(brokenDisk)});
      console.log((await (await connect()).query('SELECT min(id)::text FROM t')).rows[0].min);`,
    );
    await ended;
    expect(lines).toEqual([expect.stringContaining('EIO'), '1']);
  });

  test('the log and the tables stay level under overwrites', async () => {
    const dataDir = copyOfTemplate('overwritten');
    const megabyte = 2 ** 20;
    const tableSize = await using(dataDir, async (client) => {
      await client.query('ALTER TABLE t ALTER body SET STORAGE EXTERNAL; INSERT INTO t VALUES (1)');
      for (let round = 0; round < 150; round++)
        await client.query('UPDATE t SET body = $1', [Buffer.alloc(megabyte, round)]);
      const log = join(dataDir, 'postgres', 'pg_wal');
      expect(readdirSync(log).reduce((sum, name) => sum + statSync(join(log, name)).size, 0)).toBeLessThan(
        100 * megabyte,
      );
      return Number((await client.query("SELECT pg_total_relation_size('t') AS size")).rows[0].size);
    });
    expect(tableSize).toBeLessThan(40 * megabyte);
  });
});
