import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { startConsole } from '@keyweave/console';
import { itemSize, MAX_ITEM_BYTES } from '@keyweave/core/values/size';
import { aws } from 'keyweave/aws';
import { serve } from 'keyweave/postgres';
import { simpleTable } from './fixture.ts';
import { describeInBrowser, Visitor } from './visitor.ts';

describeInBrowser('in daily use, in the dark theme', () => {
  const user = new Visitor({ masterKeys: randomBytes(32).toString('base64') });
  const send = (operation, input) => user.shop.engine.send(operation, input);
  const get = async (TableName, id) => (await send('GetItem', { TableName, Key: { id: { S: id } } })).Item;
  const described = async (TableName) => (await send('DescribeTable', { TableName })).Table;

  async function tableWith(TableName, items, tab = 'items') {
    await send('CreateTable', simpleTable(TableName));
    for (const Item of items) await send('PutItem', { TableName, Item });
    await user.visit(`/tables/${TableName}/${tab}`);
  }

  beforeAll(() => user.field('Dark').check());

  test('stored text stays text, in the page and in its address', async () => {
    const id = '<b>50%41 & #?</b>';
    await tableWith('text', [{ id: { S: id }, '<i>name</i>': { S: '<u>value</u>' } }]);
    await user.sees('<u>value</u>');
    expect(await user.page.locator('main :is(b, i, u)').count()).toBe(0);
    await user.follow(id);
    await user.press('Delete');
    await user.audit();
    await user.page.keyboard.press('Enter');
    await user.page.getByRole('dialog').waitFor({ state: 'detached' });
    await user.follow('Duplicate');
    await user.sees('Duplicate item');
    await user.fill({ 'Value of id': 'copy' });
    await user.press('Create item');
    await user.press('Delete');
    expect((await get('text', 'copy'))['<i>name</i>']).toEqual({ S: '<u>value</u>' });
    await user.press('Delete item');
    await user.sees('1 item of 1 read');
    expect(await get('text', id)).toBeDefined();
  });

  test('a change made meanwhile is shown, and what was typed is kept', async () => {
    await tableWith('rivals', [{ id: { S: 'a' }, note: { S: 'first' }, tags: { SS: ['x'] } }]);
    await user.follow('a');
    await user.fill({ 'Value of note': 'mine' });
    await user.field('JSON').click();
    await user.sees('Plain JSON cannot hold');
    expect(await user.field('Form').isChecked()).toBe(true);
    await send('PutItem', { TableName: 'rivals', Item: { id: { S: 'a' }, note: { S: 'theirs' }, more: { N: '1' } } });
    await user.press('Save changes');
    await user.page.getByRole('row', { name: 'note first theirs' }).waitFor();
    await user.audit();
    await user.press('Save my changes over these');
    await user.isTold('Item saved');
    expect(await get('rivals', 'a')).toEqual({ id: { S: 'a' }, note: { S: 'mine' }, more: { N: '1' } });
  });

  test("an entity's form keeps line breaks and nulls, and asks before it drops what was typed", async () => {
    const { db } = user.shop;
    await db.push();
    await user.visit('/tables/shop/items/new?entity="Page"');
    await user.fill({ path: 'a' });
    await user.write('body', 'one\ntwo');
    const asked = user.page.waitForEvent('dialog').then((dialog) => dialog.dismiss());
    await Promise.all([asked, user.follow('Indexes')]);
    await user.field('path').press('Enter');
    await user.sees('Save changes');
    expect(await db.Page.get({ path: 'a' })).toEqual({ path: 'a', body: 'one\ntwo', closedAt: null });

    await db.Page.put({ path: 'a', body: 'one\r\ntwo', closedAt: new Date(0) });
    await user.page.reload();
    await user.fill({
      closedAt: '',
      icon: 'AQ==',
      body: (await user.field('body').inputValue()).replace('two', 'three'),
    });
    await user.field('body').press('ControlOrMeta+Enter');
    await user.isTold('Item saved');
    expect(await db.Page.get({ path: 'a' })).toEqual({
      path: 'a',
      body: 'one\r\nthree',
      closedAt: null,
      icon: new Uint8Array([1]),
    });
    await user.page.locator('[type=submit]:focus').waitFor();
  });

  test('Run reads afresh, also when nothing in the form was changed', async () => {
    await tableWith('fresh', []);
    for (const count of [0, 1]) {
      await user.sees(`of ${count} read`);
      await send('PutItem', { TableName: 'fresh', Item: { id: { S: `k${count}` } } });
      await user.press('Run');
    }
    await user.sees('of 2 read');
  });

  test('an item of 400 KB can be edited, as JSON and in the form', async () => {
    const item = {
      id: { S: 'big' },
      rows: { L: Array.from({ length: 4000 }, (_, n) => ({ S: `row ${n} `.padEnd(99, '.') })) },
    };
    item.text = { S: 'x'.repeat(MAX_ITEM_BYTES - itemSize(item) - 'text'.length - 2) };
    await tableWith('large', [item]);
    await user.follow('big');
    await user.field('Value of text').press('ControlOrMeta+End');
    await user.page.keyboard.type('y');
    await user.field('JSON').check();
    await user.field('Item as JSON').press('ControlOrMeta+Home');
    for (const key of [
      'ArrowDown',
      'ArrowDown',
      'ArrowDown',
      'End',
      'ArrowLeft',
      'ArrowLeft',
      'z',
      'ControlOrMeta+Enter',
    ])
      await user.page.keyboard.press(key);
    await user.isTold('Item saved');
    const saved = await get('large', 'big');
    expect([itemSize(saved), saved.text.S.at(-1), saved.rows.L[0].S.at(-1)]).toEqual([MAX_ITEM_BYTES, 'y', 'z']);
  });

  test('the tail shows what PartiQL changed, before and after', async () => {
    await tableWith('live', [{ id: { S: 'a' }, n: { N: '1' } }]);
    await user.follow('PartiQL', 'aside');
    await user.write('Statement', `UPDATE live SET n = 2 WHERE id = 'a'`);
    await user.press('Run');
    await user.press('Run statement');
    await user.sees('The statement was applied');
    await user.write('Statement', 'SELECT id, n FROM live');
    await user.page.keyboard.press('ControlOrMeta+Enter');
    await user.page.getByRole('row', { name: 'a 2' }).waitFor();
    await user.audit();
    await user.write('Statement', 'SELECT n FROM live');
    await user.press('Run');
    await user.page.getByRole('row', { name: '2', exact: true }).waitFor();
    await user.page.goBack();
    await user.sees('SELECT id, n FROM live');

    await user.visit('/tables/live/stream');
    await user.press('Turn on stream');
    await user.sees('Waiting for changes');
    await send('PutItem', { TableName: 'live', Item: { id: { S: 'a' }, n: { N: '3' } } });
    await user.page.getByRole('row', { name: 'n 2 3' }).waitFor();
    await user.audit();
    await user.follow('Items');
  });

  test('a file goes in with its bad rows reported, pages, and comes out', async () => {
    await tableWith('files', [{ id: { S: 'taken' }, tags: { SS: ['a'] } }], 'transfer');
    const rows = ['id;word', 'taken;no', ...Array.from({ length: 29 }, (_, n) => `k${n};é`)];
    await user
      .field('File')
      .setInputFiles({ name: 'rows.csv', mimeType: 'text/csv', buffer: Buffer.from(rows.join('\n')) });
    await user.press('Import');
    await user.page.getByRole('row', { name: /^2 an item with this key exists. Change “If a key is taken”/ }).waitFor();
    await user.audit();

    const format = user.page.getByRole('region', { name: 'Export' }).getByLabel('Format');
    await format.selectOption('json');
    await user.press('Export');
    await user.sees(/plain JSON cannot hold a set.*under “Rows”/);
    await format.selectOption('dynamodb-json');
    const [download] = await Promise.all([user.page.waitForEvent('download'), user.press('Export')]);
    const lines = (await readFile(await download.path(), 'utf8')).trimEnd().split('\n');
    expect(lines.map((line) => JSON.parse(line).Item)).toEqual((await send('Scan', { TableName: 'files' })).Items);

    await user.follow('Items');
    await user.sees('Page 1 · 25 items');
    await user.press('Next');
    await user.sees('Page 2 · 5 items');
    const bookmark = user.page.url();
    await user.page.locator('tbody a').first().click();
    await user.follow('Back to items');
    await user.sees('Page 2 · 5 items');
    await user.visit(bookmark);
    await user.sees('Page 2 · 5 items');
    await user.press('Previous');
    await user.sees('Page 1 · 25 items');
  });

  test('settings change, a moment is restored, and a table is deleted only by its name', async () => {
    await tableWith('kept', [{ id: { S: 'a' } }], 'billing');
    await user.field('Provisioned').check();
    await user.fill({ 'Read capacity units': '7' });
    await user.press('Save billing');
    await user.sees('Auto scale reads');
    await user.follow('Capacity');
    await user.press('Track keys');
    await user.sees('No key has been used yet');
    await get('kept', 'a');
    await user.visit('/tables/kept/capacity');
    await user.page.getByRole('row', { name: 'a 0.5 0 0' }).waitFor();
    await user.audit();

    await user.follow('Backups');
    await user.press('Turn on recovery');
    await user.press('Restore to a point in time');
    await user.press('Restore table');
    await user.page.getByRole('heading', { name: 'kept-restored' }).waitFor();
    await user.sees(/^Active$/);
    expect(await get('kept-restored', 'a')).toBeDefined();

    await user.visit('/tables/kept/settings');
    await user.press('Turn on time to live');
    await user.fill({ Attribute: 'expires' });
    await user.press('Start deleting expired items');
    await user.sees('Turn off time to live');
    await user.choose({ Class: 'Standard, infrequent access' });
    await user.press('Save class');
    await user.isTold('Class saved');
    await user.field('Encrypt at restThe engine needs a master key.').check();
    await user.press('Save encryption');
    await user.sees(/^arn:aws:kms/);
    await user.audit();
    expect(await described('kept')).toMatchObject({
      ProvisionedThroughput: { ReadCapacityUnits: 7 },
      TableClassSummary: { TableClass: 'STANDARD_INFREQUENT_ACCESS' },
    });

    await user.visit('/tables/kept-restored/settings');
    await user.press('Delete table');
    await user.fill({ 'Type kept-restored to confirm': 'kept' });
    expect(await user.page.getByRole('button', { name: 'Delete for good' }).isDisabled()).toBe(true);
    await user.fill({ 'Type kept-restored to confirm': 'kept-restored' });
    await user.press('Delete for good');
    await user.isTold('Table deleted');
    await user.page.getByRole('row', { name: /^kept Active/ }).waitFor();
    await user.audit();
  });

  test('through aws() it offers no change, and says what it cannot report', async () => {
    await send('CreateTable', simpleTable('remote'));
    const server = await serve(user.shop.engine, { port: 0 });
    const credentials = { accessKeyId: 'dummy', secretAccessKey: 'dummy' };
    const engine = aws({ endpoint: server.url, region: 'us-east-1', credentials });
    const running = await startConsole({ engine, port: 0 });
    const page = await user.page.context().browser().newPage();
    try {
      await page.goto(new URL('/tables/remote/capacity', running.url).href);
      await page.getByText('Open the link that').waitFor();
      await page.goto(page.url() + new URL(running.url).hash);
      await page.getByText('on AWS they are in CloudWatch').waitFor();
      await page.getByRole('link', { name: 'Settings' }).click();
      expect(await page.getByRole('button', { name: 'Delete table' }).isDisabled()).toBe(true);
    } finally {
      await Promise.all([page.close(), running.close(), engine.close()]);
      await server.close();
    }
  });

  test('the calculator works from the keyboard alone', async () => {
    await user.visit('/calculator');
    await user.sees('Workload');
    for (const key of ['Tab', 'Enter', 'Tab']) await user.page.keyboard.press(key);
    await user.page.keyboard.type('5000');
    await user.sees('It uses 100 read and 50 write units a second');
    await user.audit();
  });
});
