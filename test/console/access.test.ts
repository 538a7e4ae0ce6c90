import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { request } from 'node:http';
import { gzipSync } from 'node:zlib';
import { startConsole } from '@keyweave/console';
import { withCache } from 'keyweave';
import { aws } from 'keyweave/aws';
import { serve } from 'keyweave/postgres';
import { Project, ROOT, tool } from '../support/project.ts';
import { call, loadModel, simpleTable, startShop } from './fixture.ts';

let shop;
let url: URL;
beforeAll(async () => {
  shop = await startShop();
  url = new URL(shop.running.url);
});
afterAll(() => shop.close());

const bearer = (link: string) => ({ authorization: `Bearer ${new URL(link).hash.split('=')[1]}` });

async function statusOf(path: string, headers: object): Promise<number> {
  const [response] = await once(request(url.origin + path, { method: 'POST', headers }).end('{}'), 'response');
  return response.resume().statusCode;
}

test("answers only its own pages, with this launch's token", async () => {
  const token = bearer(url.href);
  expect(url.hostname).toBe('127.0.0.1');
  expect(await statusOf('/api/overview', { ...token, origin: url.origin })).toBe(200);
  expect(await statusOf('/api/overview', { ...token, host: `localhost:${url.port}` })).toBe(200);
  for (const path of ['/api/overview', '/api/import', '/api/export', '/api/redeem']) {
    expect(await statusOf(path, {})).toBe(401);
    expect(await statusOf(path, { authorization: `${token.authorization}x` })).toBe(401);
  }
  for (const header of [{ origin: 'http://127.0.0.1:1' }, { origin: 'null' }, { host: `site.test:${url.port}` }])
    expect(await statusOf('/api/overview', { ...token, ...header })).toBe(403);
});

test('the link that is handed to a browser works once, and only to get the token', async () => {
  const ticket = bearer(shop.running.singleUseUrl());
  const statuses = [];
  for (const path of ['/api/overview', '/api/redeem', '/api/redeem']) statuses.push(await statusOf(path, ticket));
  expect(statuses).toEqual([401, 200, 401]);
});

test('refuses a request past its size limit', async () => {
  await expect(call(shop.running, 'send', { padding: 'x'.repeat(17 * 2 ** 20) })).rejects.toThrow('16 MB at most');
});

test('the first load is under 300 KB gzipped, and may use nothing from elsewhere', async () => {
  const page = await fetch(`${url.origin}/tables/any/items`);
  expect(page.headers.get('content-security-policy')).toContain("default-src 'self'");
  const files = new Map([['/', await page.text()]]);
  for (const text of files.values()) {
    // What the page links to, and what those import before they can run.
    for (const [, name] of text.matchAll(/(?:"\/assets|(?:from|import)\s?"\.)\/([\w.-]+)"/g))
      if (!files.has(name)) files.set(name, await (await fetch(`${url.origin}/assets/${name}`)).text());
  }
  expect([...files.keys()]).toEqual(expect.arrayContaining(['main.js', 'main.css']));
  expect([...files.values()].reduce((sum, text) => sum + gzipSync(text).length, 0)).toBeLessThan(300_000);
});

test('through aws(), wrapped or not, it changes nothing without `write`', async () => {
  await shop.db.push();
  const server = await serve(shop.engine, { port: 0 });
  const credentials = { accessKeyId: 'dummy', secretAccessKey: 'dummy' };
  const engine = aws({ endpoint: server.url, region: 'us-east-1', credentials });
  const guarded = await startConsole({ engine: withCache(engine, { ttlMs: 1 }), loadModel, port: 0 });
  const allowed = await startConsole({ engine, loadModel, port: 0, write: true });
  const values = { customerId: { S: 'c' }, email: { S: 'c@example.com' }, name: { S: 'C' } };
  const statement = (Statement) => ({ operation: 'ExecuteStatement', input: { Statement } });
  const writes = [
    ['createItem', { table: 'shop', entity: 'Customer', values }],
    ['send', { operation: 'CreateTable', input: simpleTable('made') }],
    ['send', statement(`INSERT INTO shop VALUE {'pk': 'a', 'sk': 'b'}`)],
  ];
  try {
    expect(guarded.overview).toMatchObject({ readOnly: true, ownEngine: false });
    for (const [name, input] of writes) await expect(call(guarded, name, input)).rejects.toThrow('--write');
    expect((await call(guarded, 'readPage', { table: 'shop', limit: 5 })).rows).toEqual([]);
    for (const [name, input] of writes) await call(allowed, name, input);
    expect((await call(guarded, 'send', statement(`SELECT * FROM shop WHERE pk = 'a'`))).Items).toHaveLength(1);
  } finally {
    await Promise.all([guarded.close(), allowed.close(), engine.close()]);
    await server.close();
  }
});

test("the command serves the built pages, with the project's model and engine", async () => {
  const server = await serve(shop.engine, { port: 0 });
  const example = (name: string) => [name, readFileSync(`${ROOT}/examples/shop/${name}`, 'utf8')];
  const project = new Project().link().write({
    ...Object.fromEntries(['model.ts', 'db.gen.ts', 'keyweave.lock.json'].map(example)),
    'other.config.ts': `import { aws } from 'keyweave/aws';
      export default { engine: () => aws({ endpoint: '${server.url}' }) };`,
  });
  try {
    const command = project.start(tool('keyweave', 'console', '--no-open', '--port=0', '--config=other.config.ts'));
    const [, link] = await command.waitFor(/read-only without --write, is at\n(\S+)\n/);
    const { model } = await call({ url: link }, 'overview', {});
    expect(model[0].patterns.map(({ name }) => name)).toContain('Order.byStatus');
    expect(await (await fetch(link)).text()).toContain('/assets/main.js');
    command.child.kill('SIGINT');
    expect((await command.ended).code).toBe(0);
  } finally {
    await project.remove();
    await server.close();
  }
});
