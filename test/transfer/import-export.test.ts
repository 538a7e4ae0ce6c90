import { readFileSync } from 'node:fs';
import { gunzipSync, gzipSync } from 'node:zlib';
import { readNumber } from '@keyweave/core/transfer/fields/spelling';
import { defineTable } from 'keyweave';
import { testEngine } from 'keyweave/testing';
import { exportItems, importItems } from 'keyweave/transfer';
import * as z from 'zod';
import { createTable, N, S, useDatabase } from '../engine-postgres/fixtures.ts';
import { generateClient } from '../support/client.ts';
import { describeOnServer } from '../support/postgres-server.ts';
import { Project, tool } from '../support/project.ts';
import { contents, useFolder } from './fixtures.ts';

const shop = defineTable('shop');
const Product = shop.entity('Product', {
  schema: z.object({
    sku: z.string(),
    name: z.string(),
    price: z.number().nonnegative(),
    state: z.enum(['open', 'closed']).default('open'),
    stocked: z.boolean().optional(),
    since: z.date().optional(),
    serial: z.bigint().optional(),
    tags: z.set(z.string()).optional(),
    size: z.object({ w: z.number(), note: z.string().nullable() }).optional(),
  }),
  key: { pk: 'PRODUCT#{sku}', sk: 'PRODUCT' },
  indexes: { byState: { pk: 'STATE#{state}', sk: '{price}' } },
  unique: ['name'],
  version: 'version',
  timestamps: true,
});
const { createDb } = generateClient({ shop, Product });
const PRODUCTS = [
  { sku: '007', name: '=1+1', price: 0.1, stocked: false, since: new Date('2024-02-01T09:30:00.123Z') },
  { sku: 'b,"c"', name: "'quoted\r\nline; é😀", price: 1234.5, serial: 2n ** 70n, tags: new Set(['x', '']) },
  { sku: '-1', name: '', price: 1e21, state: 'closed', size: { w: -2, note: null } },
];
const entity = 'Product';
const path = useFolder();

let engine;
let clients = 0;
beforeAll(() => {
  engine = testEngine();
});
afterAll(() => engine.close());

async function openShop(products = []) {
  const tablePrefix = `t${++clients}-`;
  const db = createDb(engine, { tablePrefix });
  await db.push();
  for (const product of products) await db.Product.create(product);
  return { db, name: `${tablePrefix}shop`, stored: () => contents(engine, `${tablePrefix}shop`, { own: false }) };
}

test.each([
  ...['ddb.json', 'ion', 'json', 'jsonl', 'csv', 'csv.gz'].map((ending) => [ending, entity]),
  ...['ddb.json.gz', 'ion.gz', 'csv'].map((ending) => [ending, undefined]),
])('an export to .%s, as %s, imports to the same items, keys and unique values', async (ending, entity) => {
  const [from, to] = [await openShop(PRODUCTS), await openShop()];
  const file = path(`${from.name}.${ending}`);
  expect(await exportItems(from.db, file, { entity })).toMatchObject({ exported: 3 });
  if (ending.endsWith('.gz')) expect(gunzipSync(readFileSync(file)).toString()).toContain('007');
  expect(await importItems(to.db, file, { entity })).toMatchObject({ imported: 3, badRows: [] });
  expect(await to.stored()).toEqual(await from.stored());
  await expect(to.db.Product.create({ ...PRODUCTS[0], sku: 'new' })).rejects.toMatchObject({ code: 'UniqueViolation' });
});

test('each bad row is reported by line and cause, and the others go in', async () => {
  const { db } = await openShop();
  const rows = [
    'sku,name,price,since',
    'a,"two\nlines",1,',
    'b,B,cheap,',
    '',
    'c,C,-1,',
    'd,D,1,01/02/2024',
    ',E,1,',
    'f,F,1,,extra',
    'a,G,1,',
    'h,H,"1,234",',
    'i,I,2,',
  ];
  const result = await importItems(db, path('bad.csv', rows.join('\n')), { entity });
  expect(result).toMatchObject({ imported: 2, failed: 7 });
  expect(result.badRows.map(({ line, cause }) => `${line} ${cause}`)).toEqual(
    [
      /^4 price: expected a number/,
      /^6 .*price/,
      /^7 since: .*--date-order/,
      /^8 .*sku/,
      /^9 cell 5 has no heading/,
      /^10 .*key exists/,
      /^11 price: .*--decimal/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
  expect((await db.Product.byState({ state: 'open' }).all()).map(({ sku }) => sku)).toEqual(['a', 'i']);
});

test('an item is replaced only when asked, and a dry run writes nothing', async () => {
  const { db, stored } = await openShop([{ sku: 'a', name: 'old', price: 1 }]);
  const before = await stored();
  const file = path('again.jsonl', '{"sku":"a","name":"new","price":2}\n');
  expect(await importItems(db, file, { entity })).toMatchObject({ imported: 0, failed: 1 });
  expect(await importItems(db, file, { entity, existing: 'skip' })).toMatchObject({ skipped: 1, failed: 0 });
  await importItems(db, file, { entity, existing: 'overwrite', dryRun: true });
  expect(await stored()).toEqual(before);
  await importItems(db, file, { entity, existing: 'overwrite' });
  expect(await db.Product.get({ sku: 'a' })).toMatchObject({ name: 'new', version: 2 });
  await db.Product.create({ sku: 'b', name: 'old', price: 1 });
  await expect(exportItems(db, file, { entity })).rejects.toMatchObject({ code: 'AlreadyExists' });
});

test.each([
  ['a byte order mark and CRLF', '\ufeffsku,name,price,stocked,since\r\n007,Café,1234.5,TRUE,2024-05-31\r\n', {}],
  [
    'a title, semicolons and commas',
    'Prices;;\n;;\nSKU;Name;Price;Stocked;Since\n007;Café;1.234,5;yes;31.05.2024\n;;\n',
    {},
  ],
  ['a sep= line', 'sep=|\nsku|name|price|stocked|since\n007|Café|1234.5|1|May 31, 2024', {}],
  ['padding', 'sku , name , price , stocked , since\n007 , Café , 1234.5 , true , 5/31/2024', {}],
  [
    'Windows-1252',
    Buffer.from('sku,name,price,stocked,since\n007,Café,"1,234.50",y,2024/05/31', 'latin1'),
    { encoding: 'windows-1252' },
  ],
  [
    'UTF-16 and tabs',
    Buffer.from('\ufeffsku\tname\tprice\tstocked\tsince\r\n007\tCafé\t1234.5\tTRUE\t31-May-2024', 'utf16le'),
    { encoding: 'utf-16le' },
  ],
  [
    'gzip that its name does not tell of',
    gzipSync('sku,name,price,stocked,since\n007,Café,1234.5,true,2024-05-31'),
    {},
  ],
])('a CSV file with %s reads as a clean one', async (_, content, options) => {
  const { db } = await openShop();
  expect(await importItems(db, path('saved.csv', content), { entity, ...options })).toMatchObject({
    imported: 1,
    badRows: [],
  });
  expect(await db.Product.get({ sku: '007' })).toMatchObject({
    name: 'Café',
    price: 1234.5,
    stocked: true,
    since: new Date('2024-05-31'),
  });
});

test.each([
  ['latin.csv', Buffer.from('sku,name,price\na,Café,1', 'latin1'), {}, '--encoding'],
  ['any.csv', 'sku,name,price', { encoding: 'klingon' }, '--encoding'],
  ['cut.csv.gz', gzipSync('sku,name,price\na,A,1\n').subarray(0, 25), {}, 'gzip data is damaged'],
  ['cut.json', '[{"sku":"a","name":"A","price":1},\n{"sku":', {}, /line 2: the file ends.*after writing 1 row\b/],
  ['book.csv', Buffer.from('504b0304', 'hex'), {}, 'Save it as CSV'],
  ['data.txt', '', {}, '--format'],
  ['any.csv', 'sku,name,price', { existing: 'replace' }, 'existing'],
])('%s is refused with its cause', async (name, content, options, message) => {
  const imported = importItems((await openShop()).db, path(name, content), { entity, ...options });
  await expect(imported).rejects.toMatchObject({ code: 'InvalidInput', message: expect.stringMatching(message) });
});

test('a number is read as it is spelt, unless that could mean two things', () => {
  const plain = {
    '0,750': '0.75',
    '1234,5': '1234.5',
    '1 234,567': '1234.567',
    '1,234,567': '1234567',
    '1.234.567': '1234567',
    '1.234': '1.234',
  };
  for (const [written, number] of Object.entries(plain)) expect(readNumber(written, {})).toBe(number);
  for (const written of ['1,234', '-1.234']) expect(() => readNumber(written, {}, true)).toThrow('--decimal');
  for (const written of ['1,2,3', '1.2.3', ',']) expect(() => readNumber(written, {})).toThrow('expected a number');
  expect(['point', 'comma'].map((decimal) => readNumber('1,234', { decimal }))).toEqual(['1234', '1.234']);
});

test('a table without a model takes request files and CSV, and one with a model refuses to be filled without it', async () => {
  const { name } = await createTable(engine, { pk: 'N' });
  const request = { Catalog: [{ PutRequest: { Item: { pk: N(1), tags: { SS: ['a'] } } } }] };
  await importItems(engine, path('request.json', JSON.stringify(request, null, 2)), { table: name });
  await importItems(engine, path('plain.csv', 'pk,zip,n (N)\n2,01234,5\n'), { table: name });
  expect(Object.values(await contents(engine, name)).sort((a, b) => a.pk.N - b.pk.N)).toEqual([
    { pk: N(1), tags: { SS: ['a'] } },
    { pk: N(2), zip: S('01234'), n: N(5) },
  ]);
  await expect(importItems(engine, path('request.json'), { table: (await openShop()).name })).rejects.toThrow(
    'laid out by a Keyweave model',
  );
});

test('an encrypted table is exported only when asked to be readable', async () => {
  const { name: table, put } = await createTable(engine, undefined, { SSESpecification: { Enabled: true } });
  await put({ pk: S('a') });
  await expect(exportItems(engine, path('secret.json'), { table })).rejects.toThrow('--unencrypted');
  expect(await exportItems(engine, path('secret.json'), { table, unencrypted: true })).toMatchObject({ exported: 1 });
});

describeOnServer('the commands', () => {
  const [first, second] = [useDatabase(), useDatabase()];
  test('import, export, back up and restore in a project', async () => {
    const project = new Project().link();
    let { url } = first;
    const keyweave = (...args) =>
      project.start(tool('keyweave', ...args), {
        KEYWEAVE_DATABASE_URL: url,
        KEYWEAVE_BACKUP_KEY: 'a-secret-of-sixteen-or-more',
      }).ended;
    const printed = (code, pattern) => ({ code, output: expect.stringMatching(pattern) });
    try {
      project.write({
        'package.json': '{ "type": "module" }',
        'model.ts': `import { defineTable } from 'keyweave';
        import * as z from 'zod';
        export const notes = defineTable('notes');
        export const Note = notes.entity('Note', { schema: z.object({ id: z.int(), text: z.string() }), key: { pk: 'NOTE#{id}', sk: 'NOTE' } });`,
        'notes.csv': 'id,text\n1,@SUM(A1)\nx,second\n',
      });
      for (const command of ['generate', 'push']) expect(await keyweave(command)).toMatchObject({ code: 0 });
      expect(await keyweave('import', 'notes.csv', '--entity', 'Note')).toEqual(
        printed(1, /line 3: id: expected a number[\s\S]*Imported 1 row/),
      );
      expect(await keyweave('backup', 'notes.backup')).toEqual(printed(0, /items of "notes", encrypted/));
      url = second.url;
      expect(await keyweave('restore', 'notes.backup', '--check')).toEqual(printed(0, /is intact/));
      expect(await keyweave('restore', 'notes.backup')).toEqual(printed(0, /Restored "notes"/));
      expect(await keyweave('export', '-', '--format', 'csv', '--entity', 'Note')).toEqual(
        printed(0, /id,text\r\n1,'@SUM\(A1\)\r\n/),
      );
    } finally {
      await project.remove();
    }
  });
});
