import { existsSync, readdirSync } from 'node:fs';
import { DynamoDB } from '@aws-sdk/client-dynamodb';
import { createTestDatabase, describeOnServer } from '../../../test/support/postgres-server.ts';
import { Project, tool } from '../../../test/support/project.ts';

let project;
beforeEach(() => {
  project = new Project();
});
afterEach(() => project.remove());

const succeed = (...args) => project.run(tool('keyweave', ...args));
const attempt = (...args) => project.start(tool('keyweave', ...args)).ended;
const addField = () =>
  project.read('model.ts').replace('name: z.string()', 'name: z.string(), phone: z.string().optional()');
const misspellField = () => project.read('model.ts').replace('ORDER#{orderId}', 'ORDER#{orderid}');

describe('usage', () => {
  test.each([
    [['--help'], 0, /init[\s\S]*generate[\s\S]*push[\s\S]*serve/],
    [['--version'], 0, /^\d+\.\d+\.\d+/],
    [['help', 'serve'], 0, /--port/],
    [['generate', '--help'], 0, /--check/],
    [[], 2, /Usage/],
    [['genrate'], 2, /Did you mean generate/],
    [['generate', '--watch', '--check'], 2, /cannot be used with/],
    [['serve', '--memory', '--data', 'here'], 2, /cannot be used with/],
    [['serve', '--port', '80a'], 2, /0 to 65535/],
    [['serve', '--host', ''], 2, /address is empty/],
    [['generate'], 1, /model\.ts/],
    [['generate', '--config', 'absent.ts'], 1, /absent\.ts/],
  ])('keyweave %j exits with %i', async (args, code, message) => {
    const outcome = await attempt(...args);
    expect(outcome).toEqual({ code, output: expect.stringMatching(message) });
    expect(outcome.output).not.toMatch(/^\s+at /m);
  });
});

describe('init', () => {
  test('says what to install where keyweave is not installed', async () => {
    expect(await succeed('init')).toMatch(/npm install keyweave zod\s+npx keyweave generate\s+npx tsx app\.ts/);
  });

  test('changes nothing when run again', async () => {
    project.link();
    await succeed('init');
    expect(existsSync(project.path('db.gen.ts'))).toBe(true);
    expect(await succeed('init')).not.toContain('Wrote');
  });

  test.each([
    [{ dependencies: { zod: '^4.1.0' } }, { private: true, type: 'module' }],
    [{ name: 'mine', dependencies: { zod: '^4.1.0' } }, {}],
  ])('in a folder with only the package.json %j, adds %j', async (manifest, added) => {
    project.write({ 'package.json': JSON.stringify(manifest) });
    await succeed('init');
    expect(JSON.parse(project.read('package.json'))).toEqual({ ...manifest, ...added });
  });

  test('keeps the files of an existing project', async () => {
    const files = { 'package.json': '{}', 'app.ts': '// mine', 'db.gen.ts': '// mine too' };
    project.link().write({ ...files, '.gitignore': 'build' });
    await succeed('init');
    for (const [name, text] of Object.entries(files)) expect(project.read(name)).toBe(text);
    expect(project.read('.gitignore')).toBe('build\n.keyweave/\n');
    expect(readdirSync(project.folder)).toContain('model.ts');
    expect(readdirSync(project.folder)).not.toContain('tsconfig.json');
  });
});

describe('in a project', () => {
  beforeEach(() => project.link().run(tool('keyweave', 'init')));

  test('generate --check fails on a changed model, and writes nothing', async () => {
    const before = project.read('db.gen.ts');
    expect(await succeed('generate', '--check')).toContain('db.gen.ts is up to date (2 entities)');

    project.write({ 'model.ts': addField() });
    expect(await attempt('generate', '--check')).toEqual({ code: 1, output: expect.stringContaining('Out of date: ') });
    expect(project.read('db.gen.ts')).toBe(before);

    await succeed('generate');
    expect(project.read('db.gen.ts')).toContain('phone');
  });

  test('generate points at the fault in a wrong model, and leaves the output alone', async () => {
    const before = project.read('db.gen.ts');
    project.write({ 'model.ts': misspellField() });
    expect(await attempt('generate')).toEqual({
      code: 1,
      output: expect.stringMatching(/model\.ts:\d+[\s\S]*orderid/),
    });
    expect(project.read('db.gen.ts')).toBe(before);
  });

  test('generate --watch outlives a wrong model', async () => {
    const mended = addField();
    const watcher = project.start(tool('keyweave', 'generate', '--watch'));
    await watcher.waitFor(/up to date/);
    project.write({ 'model.ts': misspellField() });
    await watcher.waitFor(/orderid/);
    project.write({ 'model.ts': mended });
    await watcher.waitFor(/Wrote .*db\.gen\.ts/);
    watcher.child.kill('SIGINT');
    expect((await watcher.ended).code).toBe(0);
    expect(project.read('db.gen.ts')).toContain('phone');
  });

  test('push names its target, and has nothing to do the second time', async () => {
    expect(await succeed('push')).toMatch(/Pushing to .*\.keyweave[\s\S]*shop/);
    expect(await succeed('push')).toContain('Nothing to change');
  });
});

describe('serve', () => {
  const table = {
    TableName: 'notes',
    BillingMode: 'PAY_PER_REQUEST',
    KeySchema: [{ AttributeName: 'id', KeyType: 'HASH' }],
    AttributeDefinitions: [{ AttributeName: 'id', AttributeType: 'S' }],
  };

  async function startServer(args, variables) {
    const server = project.start(tool('keyweave', 'serve', '--port', '0', ...args), variables);
    const [, endpoint] = await server.waitFor(/ at (http:\/\/127\.0\.0\.1:\d+)/);
    const credentials = { accessKeyId: 'test', secretAccessKey: 'test' };
    return { ...server, endpoint, client: new DynamoDB({ endpoint, region: 'us-east-1', credentials }) };
  }

  async function stop(server, signal) {
    server.child.kill(signal);
    const { code, output } = await server.ended;
    server.client.destroy();
    expect(code).toBe(0);
    return output;
  }

  test('keeps data across a restart, and meanwhile shares its folder but not its port', async () => {
    const first = await startServer(['--data', 'store']);
    await first.client.createTable(table);
    await first.client.putItem({ TableName: 'notes', Item: { id: { S: 'a' } } });
    const guest = await startServer(['--data', 'store']);
    expect((await guest.client.scan({ TableName: 'notes' })).Count).toBe(1);
    await stop(guest, 'SIGTERM');
    const samePort = await attempt('serve', '--port', new URL(first.endpoint).port, '--memory');
    expect(samePort).toEqual({ code: 1, output: expect.stringMatching(/in use/) });
    expect(await stop(first, 'SIGTERM')).toContain(project.path('store'));

    const second = await startServer(['--data', 'store']);
    expect((await second.client.scan({ TableName: 'notes' })).Items).toEqual([{ id: { S: 'a' } }]);
    await stop(second, 'SIGINT');
  });

  test.each([
    'postgres://app:hunter2@127.0.0.1:9/app',
    'postgres://app@127.0.0.1:9/app?password=hunter2',
    'host=127.0.0.1 port=9 password=hunter2',
  ])('refuses %s without repeating the password', async (url) => {
    const { code, output } = await attempt('serve', '--database', url);
    expect(code).toBe(1);
    expect(output).toContain('--database');
    expect(output).not.toContain('hunter2');
  });

  test('does not fall back on the embedded database when KEYWEAVE_DATABASE_URL is empty', async () => {
    const { code } = await project.start(tool('keyweave', 'serve', '--port', '0'), { KEYWEAVE_DATABASE_URL: '' }).ended;
    expect(code).toBe(1);
    expect(readdirSync(project.folder)).toEqual([]);
  });

  describeOnServer('on a PostgreSQL server', () => {
    test('takes the URL from the environment, and prints no password', async () => {
      const database = await createTestDatabase();
      const url = new URL(database.url);
      url.password ||= 'hunter2';
      try {
        const server = await startServer([], { KEYWEAVE_DATABASE_URL: url.href });
        await server.client.createTable(table);
        const output = await stop(server, 'SIGTERM');
        expect(output).toContain(url.pathname);
        expect(output).not.toContain(`:${url.password}@`);
      } finally {
        await database.drop();
      }
    });
  });
});
