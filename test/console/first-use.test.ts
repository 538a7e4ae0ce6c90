import { testClock } from 'keyweave/testing';
import { describeInBrowser, Visitor } from './visitor.ts';

// Each test goes on from where the one before stopped.
describeInBrowser('a first-time user', () => {
  const clock = testClock((Math.floor(Date.now() / 60_000) - 10) * 60_000);
  const user = new Visitor({ clock });
  const send = (operation, input) => user.shop.engine.send(operation, input);
  const songs = { TableName: 'songs' };

  test('creates a table with provisioned capacity and auto scaling', async () => {
    await user.follow('Tables', 'aside');
    await user.follow('Create table');
    await user.fill({ 'Table name': 'a', 'Partition key': 'artist', 'Sort key': 'title' });
    await user.field('Provisioned').check();
    await user.field('Auto scale writes').check();
    await user.fill({ 'Write capacity units': '2', 'Write minimum': '2', 'Write maximum': '4' });
    await user.press('Create table');
    await user.sees(/ValidationException.*at least 3|ValidationException.*equal to 3/);
    await user.audit();
    await user.fill({ 'Table name': 'songs' });
    await user.press('Create table');
    await user.sees('No items');
    expect((await send('DescribeTable', songs)).Table.ProvisionedThroughput).toMatchObject({ WriteCapacityUnits: 2 });
    expect((await send('DescribeAutoScaling', songs)).Policies).toEqual([
      { Write: { MinCapacity: 2, MaxCapacity: 4, TargetValue: 70 } },
    ]);
  });

  test('adds items by form and by JSON', async () => {
    await user.follow('New item');
    await user.press('Add attribute');
    await user.fill({ 'Value of artist': 'Band', 'Value of title': 'One', 'Name of attribute 3': 'year' });
    await user.choose({ 'Type of year': 'Number' });
    await user.fill({ 'Value of year': '1999' });
    await user.audit();
    await user.press('Create item');
    await user.sees('Save changes');

    await user.follow('New item');
    await user.field('JSON').check();
    await user.write(
      'Item as JSON',
      '{"artist": "Choir", "title": "Two", "year": 2004, "plays": 12345678901234567890.5}',
    );
    await user.audit();
    await user.press('Create item');
    await user.sees('Save changes');
    expect((await send('Scan', songs)).Items.sort((a, b) => a.year.N - b.year.N)).toEqual([
      { artist: { S: 'Band' }, title: { S: 'One' }, year: { N: '1999' } },
      { artist: { S: 'Choir' }, title: { S: 'Two' }, year: { N: '2004' }, plays: { N: '12345678901234567890.5' } },
    ]);
  });

  test('adds a global index, queries it, and comes back by a bookmark', async () => {
    await user.follow('Indexes');
    await user.press('Add global index');
    await user.fill({ 'Index name': 'by-year', 'Partition key': 'year' });
    await user.choose({ 'Partition key type': 'Number' });
    await user.audit();
    await user.press('Create index');
    await user.page.getByRole('row', { name: /by-year Global Active/ }).waitFor();

    await user.follow('Items');
    await user.field('Query').check();
    await user.choose({ Index: 'by-year' });
    await user.fill({ year: '2004' });
    await user.field('year').press('Enter');
    await user.sees('1 item of 1 read');
    await user.page.reload();
    await user.page.getByRole('row', { name: '2004 Choir Two 12345678901234567890.5' }).waitFor();
    expect([await user.field('year').inputValue(), user.page.url().includes('#')]).toEqual(['2004', false]);
    await user.audit();
  });

  test("creates the model's table and an entity, and runs an access pattern", async () => {
    await user.follow('Model', 'aside');
    await user.press('Create it from the model');
    await user.sees('No items');
    await user.visit('/tables/shop/items/new');
    await user.choose({ Entity: 'Order' });
    await user.fill({ customerId: 'c1', orderId: 'o1', placedAt: '2027-05-02', total: '-1' });
    await user.press('Create item');
    await user.sees('Order.total: Too small');
    await user.fill({ total: '142.23' });
    await user.press('Create item');
    await user.sees('Save changes');
    await user.audit();

    await user.follow('Model', 'aside');
    await user.page.getByRole('rowheader', { name: 'CUSTOMER#c1' }).waitFor();
    await user.field('gsi1').check();
    await user.page.getByRole('rowheader', { name: 'STATUS#open' }).waitFor();
    await user.audit();
    await user.page.getByRole('link', { name: /byStatus/ }).click();
    await user.choose({ 'placedAt comparison': 'is at least' });
    await user.fill({ placedAt: '2027-05-01' });
    await user.press('Run');
    await user.page.getByRole('row', { name: /Order c1 o1 open .* 142.23/ }).waitFor();
    await user.sees('1 item · 0.5 read units');
    await user.sees('"IndexName": "gsi1"');
    await user.sees(".gte({ placedAt: new Date('2027-05-01T00:00:00.000Z') })");
    await user.audit();
  });

  test('sees a throttle on the chart, and auto scaling answer it', async () => {
    const Item = { artist: { S: 'Band' }, title: { S: 'Long' }, sound: { S: 'x'.repeat(100_000) } };
    let throttled = 0;
    for (let minute = 0; minute < 4; minute++) {
      for (let put = 0; put < 8; put++) await send('PutItem', { ...songs, Item }).catch(() => throttled++);
      await clock.advance(60_000);
    }
    expect(throttled).toBeGreaterThan(1);
    await user.visit('/tables/songs/capacity');
    await user.sees(`0 reads and ${throttled} writes throttled`);
    const chart = await user.page
      .getByRole('img', { name: /^Throttles/ })
      .locator('canvas')
      .elementHandle();
    await user.page.waitForFunction((canvas) => {
      const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
      return data.some((red, at) => at % 4 === 0 && red > 150 && data[at + 1] < 70 && data[at + 3] > 150);
    }, chart);
    await user.page.getByRole('row', { name: new RegExp(`^0–100% .* ${throttled} 3 `) }).waitFor();
    await user.audit();
    await user.follow('Billing and scaling');
    await user.sees('Writes: 2 → 4');
    await user.audit();
  });

  test('backs up and restores', async () => {
    await user.follow('Backups');
    await user.press('Back up now');
    await user.fill({ 'Backup name': 'first' });
    await user.press('Create backup');
    await user.page.getByRole('row', { name: /first songs Available/ }).waitFor();
    await user.audit();
    await user.press('Restore');
    await user.press('Restore table');
    await user.page.getByRole('heading', { name: 'songs-restored' }).waitFor();
    await user.sees(/^Active$/);
    await user.audit();
    await user.follow('Items');
    await user.sees('3 items of 3 read');
  });
});
