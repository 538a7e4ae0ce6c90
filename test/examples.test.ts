import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { postgres } from 'keyweave/postgres';
import { createTestDatabase, describeOnServer } from './support/postgres-server.ts';
import { Project, ROOT, tool } from './support/project.ts';

const mainOf = (name) => join(ROOT, 'examples', name, 'main.ts');
const EXAMPLES = readdirSync(join(ROOT, 'examples')).filter((name) => existsSync(mainOf(name)));

/** What an example must print, in this order. The others check their own results. */
const OUTPUT = {
  shop: [
    /A customer by email\n0\.5 read units, 0 write units, 1 request\(s\); indexes: gsi1[\s\S]*First customer/,
    /dearest first[\s\S]*142\.23[\s\S]*9\.99[\s\S]*Open orders over 100[\s\S]*142\.23[\s\S]*310/,
    /Ship order 1[\s\S]*'shipped'.*147\.23/,
  ],
  returns: [/Before push: IndexNotReady/, /Returns in May 2019:\n(.*\n){3}.*20170609-17146.*\n.*20160630-28176.*\n└/],
  saas: [
    /A slug that is taken: 409 UniqueViolation/,
    /Three race for one seat: 200, 402, 402\. 3 members, 0 seats free/,
    /Page 1: Draw the logo \(designer@example\.com\), Pick the colours .*\nPage 2: Write the plan \(unassigned\)\n/,
    /412 VersionConflict[\s\S]*Still to do: Pick the colours\n/,
    /Another tenant's cursor: 400 InvalidCursor/,
    /A session after 31 days: 401/,
  ],
};

/** The embedded database goes into the working directory's project, so each run has one of its own. */
async function inProject(work) {
  const project = new Project().write({ 'package.json': '{}' });
  try {
    await work(project);
  } finally {
    await project.remove();
  }
}

async function run(project, name, variables) {
  const output = await project.run(tool('tsx', mainOf(name)), { KEYWEAVE_ITEMS: '2000', ...variables });
  expect(output).toMatch(new RegExp((OUTPUT[name] ?? [/\S/]).map(({ source }) => source).join('[\\s\\S]*')));
}

test('examples/README.md lists every example', () => {
  const index = readFileSync(join(ROOT, 'examples/README.md'), 'utf8');
  expect(EXAMPLES).toEqual(expect.arrayContaining(Object.keys(OUTPUT)));
  expect(EXAMPLES.filter((name) => !index.includes(`](${name}/main.ts)`))).toEqual([]);
});

test.concurrent.each(EXAMPLES.filter((name) => !(name in OUTPUT)))('%s runs', (name) =>
  inProject((project) => run(project, name, { KEYWEAVE_ENGINE: 'memory' })),
);

test.concurrent.each(Object.keys(OUTPUT))('%s runs on the embedded engine by default', (name) =>
  inProject(async (project) => {
    await run(project, name, { KEYWEAVE_ENGINE: undefined });
    expect(existsSync(project.path('.keyweave/keyweave.json'))).toBe(true);
  }),
);

describeOnServer('KEYWEAVE_ENGINE', () => {
  /** Runs the examples with the variables that `connect` gives, and finds their tables in the server's database. */
  const runThrough = (connect) =>
    inProject(async (project) => {
      const database = await createTestDatabase();
      const engine = postgres({ url: database.url });
      try {
        const variables = await connect(project, database.url);
        for (const name of Object.keys(OUTPUT)) await run(project, name, variables);
        expect((await engine.send('ListTables', {})).TableNames).toEqual(['returns', 'shop', 'tracker']);
        expect(existsSync(project.path('.keyweave'))).toBe(false);
      } finally {
        await engine.close();
        await database.drop();
      }
    });

  test('switches to a PostgreSQL server', () => runThrough((_project, url) => ({ KEYWEAVE_ENGINE: url })));

  test('switches to aws(), here pointed at keyweave serve', () =>
    runThrough(async (project, url) => {
      const server = project.start(tool('keyweave', 'serve', '--port', '0'), { KEYWEAVE_DATABASE_URL: url });
      const [endpoint] = await server.waitFor(/http:\/\/127\.0\.0\.1:\d+(?=\D)/);
      return { KEYWEAVE_ENGINE: 'aws', AWS_ENDPOINT_URL: endpoint };
    }));
});
