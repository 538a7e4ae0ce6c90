import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { assemble } from '../docs/examples.ts';
import { readPage } from '../docs/pages.ts';
import { Project, ROOT, tool } from '../support/project.ts';

jest.setTimeout(600_000);

const NPM_FLAGS = ['--prefer-offline', '--no-audit', '--no-fund'];

// A user's jest as it comes: CommonJS, no config, no flags. The client is compiled first, as ts-jest or Babel would.
const USER_TEST = `
const { postgres } = require('keyweave/postgres');
const { testDb } = require('keyweave/testing');
const { createDb } = require('./out/db.gen.js');

test('stores an order', async () => {
  const db = createDb(postgres({ memory: true }));
  await db.push();
  const order = { customerId: 'c1', orderId: 'o1', placedAt: new Date(0), total: 1.5 };
  await db.Order.create(order);
  expect(await db.Order.byStatus({ status: 'open' }).all()).toEqual([{ ...order, status: 'open' }]);
  await expect(db.Order.create(order)).rejects.toMatchObject({ code: 'AlreadyExists' });
  await db.close();
}, 60000);

test.each([1, 2])('test database %d starts empty, and is left open', async () => {
  const db = await testDb(createDb);
  await db.Order.create({ customerId: 'c1', orderId: 'o1', placedAt: new Date(0), total: 1 });
}, 60000);
`;

const ENTRY_POINTS = `
export * as core from 'keyweave';
export * as aws from 'keyweave/aws';
export * as postgres from 'keyweave/postgres';
export * as runtime from 'keyweave/runtime';
`;

const PRINT_DEPENDENCIES = `
require('keyweave');
require('keyweave/runtime');
console.log(Object.keys(require.cache).join('\\n'));
`;

async function pack(project) {
  // \`npm test\` has just built dist/, and other tests are running it: it must not be built again under them.
  const name = await project.run(['npm', 'pack', '--ignore-scripts', '--silent', ROOT]);
  return project.path(name.trim());
}

describe.each([
  ['npm pack', pack],
  ['a git URL', async () => `git+${pathToFileURL(ROOT).href.replace(/\/$/, '')}`],
])('installed from %s', (_source, locate) => {
  let project;
  let initialType;
  const keyweave = (...args) => project.run([project.path('node_modules/.bin/keyweave'), ...args]);

  function setModuleType(type) {
    project.write({ 'package.json': JSON.stringify({ ...JSON.parse(project.read('package.json')), type }) });
  }

  async function compile() {
    const types = ['--types', 'node', '--typeRoots', join(ROOT, 'node_modules/@types')];
    // With skipLibCheck off, a declaration that needs a package which the user lacks is an error.
    await project.run(tool('tsc', '--noEmit', 'false', '--skipLibCheck', 'false', '--outDir', 'out', ...types));
  }

  beforeAll(async () => {
    project = new Project();
    await project.run(['npm', 'install', ...NPM_FLAGS, '--prefix', '.', await locate(project)]);
    await keyweave('init');
    initialType = JSON.parse(project.read('package.json')).type;
    project.write({ 'entry-points.ts': ENTRY_POINTS });
  });
  afterAll(() => project.remove());

  test.each(['module', 'commonjs'])('generates, type-checks and runs the starter app in a %s project', async (type) => {
    setModuleType(type);
    expect(await keyweave('generate')).toContain('(2 entities)');
    await keyweave('generate', '--check');
    await compile();
    await project.run(['node', 'out/entry-points.js']);
    expect(await project.run(['node', 'out/app.js'])).toMatch(/Open orders:[\s\S]*42\.5[\s\S]*First customer/);
    expect(await project.run(tool('tsx', 'app.ts'))).toContain('First customer');
  });

  test('works inside a stock jest', async () => {
    setModuleType('commonjs');
    await compile();
    project.write({ 'shop.test.js': USER_TEST });
    expect(await project.run(tool('jest'))).toMatch(/Tests:\s+3 passed, 3 total/);
  });

  test('loads only zod, decimals and ids for a model and its client', async () => {
    const loaded = await project.run(['node', '--input-type=commonjs', '--eval', PRINT_DEPENDENCIES]);
    const names = new Set([...loaded.matchAll(/node_modules\/([^/]+)/g)].map(([, name]) => name));
    expect([...names].filter((name) => !['zod', 'big.js', 'ulid', 'uuid'].includes(name))).toEqual(['keyweave']);
  });

  test('ships hover docs', () => {
    expect(project.read('node_modules/keyweave/dist/types/core/src/errors.d.cts')).toContain('What Keyweave throws');
  });

  test("takes the README's model and app in place of the starter's, over the starter's data", async () => {
    setModuleType(initialType);
    await project.run(tool('tsx', 'app.ts'));
    project.write(assemble(readPage('README.md')));
    await keyweave('generate');
    expect(await project.run(tool('tsx', 'app.ts'))).toContain('147.23');
  });
});
