import { existsSync } from 'node:fs';
import { Project, tool } from '../support/project.ts';
import { keys, table } from './workbench-files.ts';

const AWS = '/usr/bin/aws';
const TIMEOUT_MS = 300_000;
const TableData = [
  { PK: { S: 'USER#1' }, SK: { S: 'PROFILE' }, 'full name': { S: 'Ann' }, tags: { SS: ['a'] } },
  { PK: { S: 'USER#1' }, SK: { S: 'ORDER#7' }, total: { N: '5' }, status: { S: 'open' } },
];
const GlobalSecondaryIndexes = [{ IndexName: 'byStatus', KeyAttributes: keys('status', 'total:N') }];
const file = `\uFEFF${JSON.stringify({ DataModel: [table('shop', { TableData, GlobalSecondaryIndexes })] })}`;

const project = new Project().link();
const keyweave = (...args) => project.run(tool('keyweave', ...args));
const failure = (...args) => project.start(tool('keyweave', ...args)).ended;
afterAll(() => project.remove());

test(
  'pull starts a project from a Workbench file, and overwrites nothing',
  async () => {
    project.write({ 'shop.json': file, 'broken.json': file.slice(0, 50) });
    expect(await failure('pull', '--from', 'broken.json')).toEqual({
      code: 1,
      output: expect.stringContaining('not valid JSON'),
    });
    expect(existsSync(project.path('package.json'))).toBe(false);

    expect(await keyweave('pull', '--from', 'shop.json')).toMatch(/Order +1 +USER#\{userId\} +ORDER#\{orderId\}/);
    project.write({
      'app.ts': `import type { Db } from './db.gen.js';
        export const total = async (db: Db): Promise<number | undefined> => (await db.Order.byStatus({ status: 'open' }).first())?.total;`,
    });
    await project.run(tool('tsc'));

    const model = project.read('model.ts');
    expect(await failure('pull', '--from', 'shop.json')).toEqual({
      code: 1,
      output: expect.stringContaining('model.ts exists'),
    });
    expect(project.read('model.ts')).toBe(model);
  },
  TIMEOUT_MS,
);

(existsSync(AWS) || process.env.CI ? test : test.skip)(
  'the AWS CLI makes the table from `infra create-table`, and pull reads the same model back from it',
  async () => {
    const server = project.start(tool('keyweave', 'serve', '--memory', '--port', '0'));
    project.write({ 'table.json': await keyweave('infra', 'create-table') });
    const [endpoint] = await server.waitFor(/http:\/\/127\.0\.0\.1:\d+/);
    await project.run([
      AWS,
      'dynamodb',
      'create-table',
      '--cli-input-json',
      'file://table.json',
      '--endpoint-url',
      endpoint,
    ]);
    project.write({
      'keyweave.config.ts': `import { aws } from 'keyweave/aws'; export default { engine: () => aws({ endpoint: '${endpoint}' }) };`,
    });
    expect(await keyweave('push')).not.toMatch(/create the table|add the index/);
    expect(await keyweave('import', 'shop.json')).toContain('Imported 2 rows');
    await keyweave('migrate', '--verify');
    await project.run(tool('keyweave', 'pull', '--aws', '--out', 'again.ts'), { AWS_ENDPOINT_URL: endpoint });
    const words = (name) =>
      project
        .read(name)
        .replace(/[^\w#]+/g, ' ')
        .split(' ')
        .sort();
    expect(words('again.ts')).toEqual(words('model.ts'));
  },
  TIMEOUT_MS,
);
