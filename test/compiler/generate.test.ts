import { mkdtempSync, readFileSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { compileProject, generate, watch } from '@keyweave/codegen/index';
import { EntityCache } from '@keyweave/codegen/model/entity-cache';
import { loadQuickTransform } from '@keyweave/codegen/project/quick-transform';

const root = resolve(__dirname, '../..');
const folder = realpathSync(mkdtempSync(join(tmpdir(), 'keyweave-generate-')));
const [model, out, lockFile] = ['model.ts', 'db.gen.ts', 'keyweave.lock.json'].map((name) => join(folder, name));
const project = { configFile: undefined, model, out, lockFile, importExtension: '.js', tablePrefix: '' };
const outputs = () => [out, lockFile].map((file) => readFileSync(file, 'utf8'));

const FIELDS = `import * as z from 'zod';
export const fields = {
  id: z.string(),
  note: z.string().optional(),
};`;
const MODEL = `import * as z from 'zod';
import { defineTable } from ${JSON.stringify(join(root, 'packages/core/src/model/define-table.ts'))};
import { fields } from './fields.ts';
export const shop = defineTable('shop');
shop.entity('Customer', { schema: z.object(fields), key: { pk: 'C#{id}', sk: 'PROFILE' } });
shop.entity('Order', {
  schema: z.object({ ...fields, orderId: z.string() }),
  key: { pk: 'C#{id}', sk: 'ORDER#{orderId}' },
  indexes: {
    byNote: { pk: 'NOTE#{note}' },
  },
});`;

function write(from = '', to = '') {
  writeFileSync(model, MODEL.replace(from, to));
  writeFileSync(join(folder, 'fields.ts'), FIELDS.replace(from, to));
}

let before;
beforeAll(async () => {
  symlinkSync(join(root, 'node_modules'), join(folder, 'node_modules'), 'junction');
  write();
  await generate(project);
  before = outputs();
});
afterAll(() => rmSync(folder, { recursive: true }));

const many = Array.from({ length: 21 }, (_, n) => `by${n}: { pk: 'N${n}#{id}' }`).join(', ');

test.each([
  ['an unknown field', '{note}', '{nope}', /model\.ts:10: .*no field "nope"\.\n {2}Add it to the schema/],
  ['colliding keys', 'ORDER#{orderId}', '{orderId}', /model\.ts:8: .*same key.*'PROFILE'.*\n {2}Start their sort keys/],
  ['an optional key field', '{orderId}', '{note}', /model\.ts:8: .*note is in the primary key.*\n {2}Make it required/],
  ['too many indexes', "byNote: { pk: 'NOTE#{note}' }", many, /model\.ts:10: .*only 20\.\n {2}Drop a pattern/],
  [
    'an unstorable type',
    'z.string().optional()',
    'z.symbol()',
    /fields\.ts:4: .*z\.symbol cannot be stored\.\n {2}Leave it out/,
  ],
  ['a misspelt option', 'indexes:', 'index:', /model\.ts:9: .*no option "index"\.\n {2}Use one of/],
  ['a model that throws', 'z.object(fields)', 'z.objet(fields)', /model\.ts:5: the model could not be loaded/],
])('%s is reported with file, line, cause and remedy, and nothing is written', async (_, from, to, message) => {
  write(from, to);
  await expect(generate(project)).rejects.toMatchObject({
    code: 'InvalidModel',
    message: expect.stringMatching(message),
  });
  expect(outputs()).toEqual(before);
});

test('check names what is out of date, and writes nothing', async () => {
  write();
  expect((await generate(project, { check: true })).changed).toEqual([]);
  write('NOTE#', 'N#');
  expect((await generate(project, { check: true })).changed).toEqual([lockFile, out]);
  expect(outputs()).toEqual(before);
});

test('the shortcuts of watch follow each kind of edit, and give what a single run does', async () => {
  const shortcuts = { transform: await loadQuickTransform(), entities: new EntityCache() };
  const note = 'note: z.string().optional(),';
  const fields = [
    'year: z.number().default(1),',
    'year: z.number().default(2),',
    'year: z.number().default(() => Math.random()),',
    '/** One. */\nyear: z.int(),',
    '/** Two. */\nyear: z.int(),',
    "kind: z.enum(['a', 'b']),",
    "kind: z.enum(['a', 'c']),",
  ];
  const edits = [...fields.map((field) => [note, `${note}\n${field}`]), ["('shop')", "('shop', { marker: 'type' })"]];
  const compiled = [];
  for (const [from, to] of [...edits, ['NOTE#', 'N#'], ['NOTE#', 'M#']]) {
    write(from, to);
    const quick = await compileProject(project, undefined, { shortcuts });
    const { source, lock, changes } = await compileProject(project);
    expect(quick).toMatchObject({ source, lock, changes });
    compiled.push(quick);
  }
  expect(new Set(compiled.map(({ source }) => source)).size).toBe(compiled.length);
  const [one, other] = compiled.slice(-2).map(({ tables }) => tables[0].entities[0]);
  expect(one).toBe(other);
});

test('watch follows a file that the model imports, through a fault', async () => {
  write();
  let notify;
  const until = (isWanted) =>
    new Promise((done) => {
      notify = (outcome) => isWanted(outcome) && done(outcome);
    });
  const edit = (to) => writeFileSync(join(folder, 'fields.ts'), FIELDS.replace('id:', to));
  const watcher = watch(project, (outcome) => notify(outcome));
  try {
    await until((outcome) => outcome.entities === 2);
    edit('added: z.symbol(), id:');
    await until((outcome) => /symbol/.test(outcome.message));
    edit('added: z.date().optional(), id:');
    await until((outcome) => outcome.changed?.includes(out));
    expect(outputs()[0]).toContain('added?: Date');
  } finally {
    watcher.close();
  }
});
