import { gzipSync } from 'node:zlib';
import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { canonicalNumber } from '../../values/number.ts';
import { formatOf, readRows, writeRows } from './index.ts';

async function* chunks(content, size = 7) {
  const bytes = Buffer.from(content);
  for (let start = 0; start < bytes.length; start += size) yield bytes.subarray(start, start + size);
}

async function read(content, format, options = {}) {
  const rows = [];
  for await (const row of readRows(chunks(content, options.size), { format, ...options })) rows.push(row);
  return rows;
}

const brief = async (...args) => (await read(...args)).map((row) => [row.line, row.problem ?? row.item]);

async function write(items, format) {
  async function* pages() {
    yield items;
  }
  let text = '';
  for await (const piece of writeRows(pages(), format)) text += piece;
  return text;
}

const awkward = [
  '',
  "'",
  "'=1",
  '=1+1',
  ' =1',
  '-',
  '@x',
  '\t',
  'a\r\nb',
  '"',
  ' a ',
  'a;b',
  '\\',
  '\0',
  '\u2028',
  '😀',
];
const text = fc.oneof(fc.constantFrom(...awkward), fc.string({ unit: 'binary', maxLength: 6 }), fc.string());
const names = ['__proto__', 'Item', 'x (N)', 'null', 'true', 'nan', '$10', '$ion_1_0', 'isLosslessNumber', 'S'];
const name = fc.oneof(fc.constantFrom(...names), text).filter((each) => each !== '' && each !== 'pk');
const number = fc
  .tuple(fc.bigInt(-(10n ** 37n), 10n ** 37n), fc.integer({ min: -60, max: 20 }))
  .map(([digits, exponent]) => canonicalNumber(`${digits}e${exponent}`));
const binary = fc.uint8Array().map((bytes) => Buffer.from(bytes).toString('base64'));
const map = (value) => fc.array(fc.tuple(name, value), { maxLength: 4 }).map(Object.fromEntries);

function items(plain) {
  const tagged = (tag, content) => content.map((each) => ({ [tag]: each }));
  const set = (tag, member) => tagged(tag, fc.uniqueArray(member, { minLength: 1, maxLength: 3 }));
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      tagged('S', text),
      tagged('N', number),
      tagged('BOOL', fc.boolean()),
      fc.constant({ NULL: true }),
      tagged('L', fc.array(tie('value'), { maxLength: 3 })),
      tagged('M', map(tie('value'))),
      ...(plain ? [] : [tagged('B', binary), set('SS', text), set('NS', number), set('BS', binary)]),
    ),
  }));
  return fc.array(
    map(value).map((item) => ({ pk: { S: 'k' }, ...item })),
    { maxLength: 3 },
  );
}

test.each(['dynamodb-json', 'ion', 'csv', 'json', 'jsonl'])('%s gives back exactly what was written', (format) =>
  fc.assert(
    fc.asyncProperty(items(format.startsWith('json')), fc.boolean(), async (written, zipped) => {
      const content = await write(written, format);
      const rows = await read(zipped ? gzipSync(content) : content, format, { size: 61 });
      expect(rows.map((row) => row.problem ?? row.item)).toEqual(written);
    }),
    { seed: 6, numRuns: Number(process.env.KEYWEAVE_TEST_RUNS ?? 120) },
  ),
);

test('no CSV cell or heading starts a formula, and a negative number stays a number', async () => {
  const item = { '=name': { S: '=1+1' }, b: { S: '-2' }, c: { S: ' @x' }, d: { N: '-2' }, e: { B: '+w==' } };
  expect(parse(await write([item], 'csv'), { bom: true })).toEqual([
    ["'=name", 'b', 'c', 'd (N)', 'e (B)'],
    ["'=1+1", "'-2", "' @x", '-2', "'+w=="],
  ]);
});

test('plain JSON refuses what it could not give back', async () => {
  await expect(write([{ a: { SS: ['x'] } }], 'jsonl')).rejects.toThrow('cannot hold a set');
});

test('a bad line spoils only itself, and its message quotes nothing', async () => {
  expect(await brief('{"a":1}\n\n{"a":secret}\n[1]\n{"a":1e999}\n{"a":{"X":1}}\r\n{"a":2}', 'jsonl')).toEqual([
    [1, { a: { N: '1' } }],
    [3, 'this is not valid JSON, at character 6'],
    [4, 'expected a JSON object'],
    [5, expect.stringContaining('Number overflow')],
    [6, expect.stringContaining('a: expected DynamoDB JSON')],
    [7, { a: { N: '2' } }],
  ]);
  expect(await brief('{Item:{a:1.50}}\n{Item:{a:secret(}}\n{\n  a: 2e0\n}\n{\n  a: 3\n}', 'ion')).toEqual([
    [1, { a: { N: '1.5' } }],
    [2, expect.not.stringContaining('secret')],
    [3, 'DynamoDB has no type for an Ion float'],
    [6, { a: { N: '3' } }],
  ]);
});

test('rows are found in requests, Scan output and Workbench models', async () => {
  const item = { pk: { S: 'a' }, list: { L: [{ M: { x: { N: '1' } } }] } };
  const found = async (document) =>
    (await read(JSON.stringify(document, null, 1), 'json')).map((row) => row.problem ?? [row.table, row.item]);
  const requests = { T: [{ PutRequest: { Item: item } }, { DeleteRequest: { Key: item } }] };
  for (const document of [requests, { RequestItems: requests }])
    expect(await found(document)).toEqual([['T', item], expect.stringContaining('deletes nothing')]);
  expect(await found({ Items: [item], Count: 1, ScannedCount: 1 })).toEqual([[undefined, item]]);
  expect(await found({ Items: [], Count: 0, ScannedCount: 0 })).toEqual([]);
  const DataModel = [
    { TableName: 'A', TableData: [item] },
    { TableName: 'B', TableFacets: [{ FacetName: 'f', TableData: [item] }] },
  ];
  expect(await found({ ModelName: 'm', DataModel })).toEqual([
    ['A', item],
    ['B', item],
  ]);
  expect(await found({ id: 'a', lines: [{ n: 1 }] })).toEqual([
    [undefined, { id: { S: 'a' }, lines: { L: [{ M: { n: { N: '1' } } }] } }],
  ]);
  expect((await read('[\n {"a":1},\n {\n"a":2}\n]', 'json')).map((row) => row.line)).toEqual([2, 3]);
});

test('a CSV header is found under a title, with its delimiter', async () => {
  const content = '\ufeffOrders, May\r\n\r\nOrder ID;note\r\n1;"a\r\nb"\r\n;\r\n2;5" disk\r\n3;x;y\r\n';
  expect(await brief(content, 'csv', { expected: ['orderId'] })).toEqual([
    [4, { 'Order ID': { S: '1' }, note: { S: 'a\r\nb' } }],
    [7, { 'Order ID': { S: '2' }, note: { S: '5" disk' } }],
    [8, expect.stringContaining('cell 3 has no heading')],
  ]);
  expect(await brief("'=1|2\n", 'csv', { verbatim: true, delimiter: '|', header: ['a', 'b (N)'] })).toEqual([
    [1, { a: { S: "'=1" }, 'b (N)': { S: '2' } }],
  ]);
});

test.each([
  ['json', '[{"a":1},\n{"a"', 'line 2: the file ends in the middle'],
  ['json', '[{"a":1},\n{a:1}]', 'line 2: this is not valid JSON'],
  ['json', '['.repeat(1000), 'nests too deeply'],
  ['csv', 'a,b\n1,2\n"3,4\n5,6\n', 'line 3: a quote here is not closed'],
  ['csv', 'a,a\n', 'two columns are named "a"'],
  ['csv', Buffer.from('a\ncafé\n', 'latin1'), 'not utf-8 text'],
  ['csv', 'PK\x03\x04', 'Save it as CSV'],
  ['jsonl', gzipSync('{"a":1}\n').subarray(0, -3), 'gzip data is damaged'],
  ['jsonl', 'x'.repeat(9 << 20), 'line 1: this row is longer'],
])('a file that cannot be read on says why: %s %#', async (format, content, message) => {
  await expect(read(content, format, { size: 65536 })).rejects.toThrow(message);
});

test('a name suggests a format', () => {
  const paths = ['a.CSV', 'a.json.gz', 'a.ddb.json', 'a.ddb.jsonl.gz', 'a.ndjson', 'a.txt'];
  expect(paths.map(formatOf)).toEqual(['csv', 'json', 'dynamodb-json', 'dynamodb-json', 'jsonl', undefined]);
});
