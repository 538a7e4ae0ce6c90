import { Project, tool } from '../support/project.ts';

const model = (options: string, field = 'qty') => `
import { defineTable, upgrade } from 'keyweave';
import * as z from 'zod';
export const shop = defineTable('shop');
export const Order = shop.entity('Order', {
  schema: z.object({ id: z.string(), ${field}: z.number() }),
  ${options}
});`;
const KEY = "key: { pk: 'O#{id}', sk: 'O' },";
const NEW_KEY = "key: { pk: 'ORDER#{id}', sk: 'O' },";
const INDEX = "indexes: { all: { pk: 'ALL', sk: '{id}' } },";
const UPGRADE = `upgrades: [upgrade({ from: z.object({ qty: z.number() }), set: { quantity: (old) => old.qty }, ${KEY} })],`;

const project = new Project().link();
const keyweave = (...args: string[]) => project.start(tool('keyweave', ...args)).ended;
const ends = (code: number, output: RegExp) => ({ code, output: expect.stringMatching(output) });
let endpoint: string;

beforeAll(async () => {
  const server = project.start(tool('keyweave', 'serve', '--memory', '--port', '0'));
  [endpoint] = await server.waitFor(/http:\/\/127\.0\.0\.1:\d+/);
  project.write({
    'package.json': '{ "type": "module" }',
    'keyweave.config.ts': `
      import { defineConfig } from 'keyweave';
      import { aws } from 'keyweave/aws';
      export default defineConfig({ engine: () => aws({ endpoint: '${endpoint}' }) });`,
    'model.ts': model(KEY + INDEX),
  });
});
afterAll(() => project.remove());

async function putOrder(id: string): Promise<void> {
  const { aws } = await import('keyweave/aws');
  const engine = aws({ endpoint, region: 'us-east-1', credentials: { accessKeyId: 'test', secretAccessKey: 'test' } });
  const Item = { pk: { S: `O#${id}` }, sk: { S: 'O' }, _entity: { S: 'Order' }, id: { S: id }, qty: { N: '1' } };
  await engine.send('PutItem', { TableName: 'shop', Item });
  await engine.close();
}

test('a model goes through generate, diff, push and migrate', async () => {
  await project.run(tool('keyweave', 'generate'));
  expect(await keyweave('diff', '--exit-code')).toEqual(ends(2, /shop: create the table/));
  expect(await keyweave('diff', '--exit-cod')).toEqual(ends(1, /unknown option/));
  await project.run(tool('keyweave', 'push'));
  expect(await keyweave('diff', '--exit-code')).toEqual(ends(0, /match the model/));
  await putOrder('a');
  expect(await keyweave('migrate', '--verify')).toEqual(ends(1, /not up to date in gsi1pk, gsi1sk: \["O#a","O"\]/));

  const lock = project.read('keyweave.lock.json');
  project.write({ 'model.ts': model(NEW_KEY, 'quantity') });
  expect(await keyweave('generate')).toEqual(ends(1, /model\.ts:7: .*primary key changed.*push --reset/s));
  expect(project.read('keyweave.lock.json')).toBe(lock);

  project.write({ 'model.ts': model(NEW_KEY + UPGRADE, 'quantity') });
  expect(await keyweave('generate')).toEqual(ends(0, /\[rewrite\] Order\.key/));
  expect(await keyweave('migrate', '--dry-run')).toEqual(ends(0, /1 to change.*4 write units/s));
  expect(await keyweave('push')).toEqual(ends(1, /the index gsi1.*--accept-data-loss/s));
  expect(await keyweave('push', '--accept-data-loss')).toEqual(ends(0, /delete the index gsi1.*bring 1 item/s));
  expect(await keyweave('migrate', '--verify')).toEqual(ends(0, /0 problems/));

  project.write({ 'model.ts': model(KEY) });
  expect(await keyweave('push', '--reset')).toEqual(ends(1, /with every item in it.*--accept-data-loss/s));
  expect(await keyweave('push', '--reset', '--accept-data-loss')).toEqual(ends(0, /create the table/));
});
