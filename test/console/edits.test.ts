import { startConsole } from '@keyweave/console';
import { call, simpleTable, startShop } from './fixture.ts';

const PRECISE = '12345678901234567890.123456789012345678';
let shop;
let db;
beforeAll(async () => {
  shop = await startShop();
  db = shop.db;
  await db.push();
  await shop.engine.send('CreateTable', simpleTable('plain'));
});
afterAll(() => shop.close());

const ask = (name, input) => call(shop.running, name, input);
const stored = async (TableName, Key) => (await shop.engine.send('GetItem', { TableName, Key })).Item;
const setRaw = (Key, name, value, TableName = 'shop') =>
  shop.engine.send('UpdateItem', {
    TableName,
    Key,
    UpdateExpression: 'SET #name = :value',
    ExpressionAttributeNames: { '#name': name },
    ExpressionAttributeValues: { ':value': value },
  });

async function open(table, key) {
  const item = await ask('openItem', { table, key });
  return { ...item, key, save: (set, remove = []) => ask('editItem', { table, key, seen: item.stored, set, remove }) };
}

async function openOrder(orderId) {
  const order = await db.Order.create({ customerId: 'c', orderId, placedAt: new Date(0), total: 1 });
  return open('shop', db.Order.key(order));
}

async function openCustomer(customerId, fields = {}) {
  const customer = await db.Customer.create({ customerId, email: `${customerId}@example.com`, name: 'A', ...fields });
  return open('shop', db.Customer.key(customer));
}

describe("an entity's item", () => {
  test('is validated by its schema, and its index keys and version follow', async () => {
    const order = await openOrder('keys');
    await expect(order.save({ total: { N: '-1' } })).rejects.toThrow('InvalidInput: Order.total: Too small');
    await expect(order.save({ placedAt: { S: '03/04/2027' } })).rejects.toThrow(/could come first$/);
    await expect(order.save({ orderId: { S: 'other' } })).rejects.toThrow('is part of the primary key');
    await order.save({ status: { S: 'shipped' }, placedAt: { S: '2027-05-02 10:30' } });
    expect(await db.Order.byStatus({ status: 'shipped' }).all()).toMatchObject([
      { orderId: 'keys', placedAt: new Date('2027-05-02T10:30Z'), version: 2 },
    ]);
  });

  test('takes and frees unique values when it is edited and deleted', async () => {
    const [first, second] = [await openCustomer('u1'), await openCustomer('u2')];
    await expect(first.save({ email: second.values.email })).rejects.toThrow('UniqueViolation');
    await ask('deleteItem', { table: 'shop', key: second.key });
    await first.save({ email: second.values.email });
    await db.Customer.create({ customerId: 'u3', email: 'u1@example.com', name: 'C' });
    await expect(db.Customer.create({ customerId: 'u4', email: 'u2@example.com', name: 'D' })).rejects.toThrow('email');
  });

  test.each([
    ['name', 'theirs'],
    ['note', 'theirs'],
    ['email', 'theirs@example.com'],
  ])('never loses a change of %s made meanwhile', async (field, theirs) => {
    const customerId = `rival-${field}`;
    const customer = await openCustomer(customerId, { note: 'first' });
    await db.Customer.update({ customerId }, { set: { [field]: theirs } });
    await expect(customer.save({ [field]: { S: 'mine@example.com' } })).rejects.toThrow('VersionConflict');
    await customer.save({ limits: { M: { credit: { N: '1' }, days: { N: '2' } } } });
    expect(await db.Customer.get({ customerId })).toMatchObject({ [field]: theirs, limits: { credit: 1, days: 2 } });
  });

  test('keeps digits that a JavaScript number lacks, and refuses to round new ones', async () => {
    const { key } = await openOrder('precise');
    await setRaw(key, 'total', { N: PRECISE });
    const order = await open('shop', key);
    expect(order.values.total).toEqual({ N: PRECISE });
    await expect(order.save({ total: { N: `${PRECISE.slice(0, -1)}9` } })).rejects.toThrow('would be rounded');
    await order.save({ placedAt: { S: '2027-01-01' } });
    expect((await stored('shop', key)).total).toEqual({ N: PRECISE });
  });

  test('withholds an object that would be saved rounded', async () => {
    const { key } = await openCustomer('nested');
    await setRaw(key, 'limits', { M: { credit: { N: PRECISE }, days: { N: '1' } } });
    const { values, withheld } = await open('shop', key);
    expect([values.limits, withheld.limits]).toEqual([undefined, expect.stringContaining('would be rounded')]);
  });

  test('withholds an object that would be saved without a part that its schema lacks', async () => {
    const { key } = await openCustomer('unknown');
    await setRaw(key, 'limits', { M: { credit: { N: '1' }, days: { N: '1' }, reason: { S: 'theirs' } } });
    const { values, withheld } = await open('shop', key);
    expect([values.limits, withheld.limits]).toEqual([undefined, expect.stringContaining('has no limits.reason')]);
  });

  test('shows a map as pairs, in the editor and in a pattern, and takes it back', async () => {
    const customer = await openCustomer('mapped', { scores: new Map([['a', new Date(0)]]) });
    const pair = (name, day) => ({ L: [{ S: name }, { S: `1970-01-0${day}T00:00:00.000Z` }] });
    const request = { name: 'Customer.query', key: { customerId: { S: 'mapped' } }, filters: [], limit: 1 };
    expect(customer.values.scores).toEqual({ L: [pair('a', 1)] });
    expect((await ask('runPattern', request)).rows[0].item.scores).toEqual(customer.values.scores);
    await expect(customer.save({ scores: { L: [pair('a', 1), pair('a', 2)] } })).rejects.toThrow('a key of its own');
    await customer.save({ scores: { L: [pair('b', 2)] } });
    expect((await db.Customer.get({ customerId: 'mapped' })).scores).toEqual(new Map([['b', new Date(86_400_000)]]));
  });

  test('can have a damaged field mended, and loses an optional one that is set to null', async () => {
    const { key } = await openCustomer('damaged', { note: 'secret' });
    await setRaw(key, 'name', { N: '7' });
    const customer = await open('shop', key);
    expect([customer.values.note, Object.keys(customer.withheld)]).toEqual([{ S: 'secret' }, ['name']]);
    await customer.save({ name: { S: 'Mended' }, note: { NULL: true } });
    expect(await db.Customer.get({ customerId: 'damaged' })).toEqual({
      customerId: 'damaged',
      email: 'damaged@example.com',
      name: 'Mended',
    });
  });

  test('whose fields name another item never changes that one', async () => {
    const [other, { key }] = [await openOrder('other'), await openOrder('astray')];
    await setRaw(key, 'orderId', { S: 'other' });
    await expect((await open('shop', key)).save({ total: { N: '2' } })).rejects.toThrow('CorruptItem');
    await ask('deleteItem', { table: 'shop', key });
    expect([await stored('shop', key), await stored('shop', other.key)]).toEqual([undefined, other.stored]);
  });

  test('that has expired says so, and is not called missing', async () => {
    await shop.engine.send('UpdateTimeToLive', {
      TableName: 'shop',
      TimeToLiveSpecification: { Enabled: false, AttributeName: '_ttl' },
    });
    const key = db.Visit.key(await db.Visit.create({ visitId: 'v', endsAt: new Date(Date.now() - 60_000) }));
    await expect((await open('shop', key)).save({ endsAt: { S: '2100-01-01' } })).rejects.toThrow('has expired');
  });

  test('cannot be written past its model', async () => {
    const order = await openOrder('bypass');
    const copy = { ...order.stored, sk: { S: 'ORDER#copy' } };
    await expect(ask('createItem', { table: 'shop', values: copy })).rejects.toThrow('would be an item of Order');
    const layout = { pk: { S: '$keyweave' }, sk: { S: '$keyweave' } };
    await expect(ask('deleteItem', { table: 'shop', key: layout })).rejects.toThrow("Keyweave's own items");
    const modelless = await startConsole({ engine: shop.engine, port: 0 });
    const edit = { table: 'shop', key: order.key, seen: order.stored, set: { status: { S: 'shipped' } }, remove: [] };
    await expect(call(modelless, 'editItem', edit).finally(modelless.close)).rejects.toThrow('a Keyweave model');
  });
});

describe('an item with no entity', () => {
  const wide = (N) => Object.fromEntries(Array.from({ length: 400 }, (_, number) => [`a${number}`, { N }]));

  test('takes a change of any number of attributes', async () => {
    const key = await ask('createItem', { table: 'plain', values: { id: { S: 'wide' } } });
    for (const values of [wide('1'), wide('2')]) {
      await (await open('plain', key)).save(values);
      expect(await stored('plain', key)).toEqual({ ...key, ...values });
    }
    await (await open('plain', key)).save({}, Object.keys(wide('2')));
    expect(await stored('plain', key)).toEqual(key);
  });

  test('keeps none of a wide change whose last part is refused', async () => {
    const key = await ask('createItem', { table: 'plain', values: { id: { S: 'undone' }, ...wide('1') } });
    const item = await open('plain', key);
    await expect(item.save({ ...wide('2'), huge: { S: 'x'.repeat(410_000) } })).rejects.toThrow('size');
    await setRaw(key, 'a399', { N: '3' }, 'plain');
    await expect(item.save(wide('2'))).rejects.toThrow('VersionConflict');
    expect(await stored('plain', key)).toEqual({ ...item.stored, a399: { N: '3' } });
  });

  test('is never replaced by a new one, overwritten by an old copy, or brought back in part', async () => {
    const key = await ask('createItem', {
      table: 'plain',
      values: { id: { S: 'a' }, n: { N: PRECISE }, gone: { S: '' } },
    });
    await expect(ask('createItem', { table: 'plain', values: key })).rejects.toThrow('AlreadyExists');
    const item = await open('plain', key);
    await setRaw(key, 'added', { S: 'theirs' }, 'plain');
    await expect(item.save({ added: { S: 'mine' } })).rejects.toThrow('VersionConflict');
    await item.save({ 'a.b c': { BOOL: true } }, ['gone']);
    expect(await stored('plain', key)).toEqual({
      ...key,
      n: { N: PRECISE },
      added: { S: 'theirs' },
      'a.b c': { BOOL: true },
    });
    await ask('deleteItem', { table: 'plain', key });
    await expect(item.save({ fresh: { S: 'x' } })).rejects.toThrow('VersionConflict');
    expect(await stored('plain', key)).toBeUndefined();
  });
});

test('pages hold each match once, through an index and a filter', async () => {
  const ids = Array.from({ length: 40 }, (_, number) => `page-${number}`);
  await db.Order.putMany(ids.map((orderId, total) => ({ customerId: 'p', orderId, total, placedAt: new Date(5) })));
  const filters = [
    { name: 'total', operator: 'between', values: [{ N: '10' }, { N: '29' }] },
    { name: 'customerId', operator: 'eq', values: [{ S: 'p' }] },
  ];
  const pages = [];
  for (let start; pages.length === 0 || start; start = pages.at(-1).next)
    pages.push(await ask('readPage', { table: 'shop', index: 'gsi1', filters, limit: 7, start }));
  expect(pages.map(({ rows }) => rows.length)).toEqual([7, 7, 6]);
  expect(pages.flatMap(({ rows }) => rows.map(({ item }) => item.orderId.S))).toEqual(ids.slice(10, 30));
});

test('a filter reaches into maps and lists, and finds a name with a dot in it', async () => {
  await shop.engine.send('CreateTable', simpleTable('paths'));
  const items = {
    nested: { a: { M: { b: { N: '1' }, list: { L: [{ N: '1' }] } } } },
    dotted: { 'a.b': { N: '1' }, 'odd[': { N: '1' } },
    other: { a: { M: { b: { N: '2' } } } },
    bare: {},
  };
  for (const [S, rest] of Object.entries(items))
    await ask('createItem', { table: 'paths', values: { id: { S }, ...rest } });
  const found = async (name, operator, values = [{ N: '1' }]) => {
    const { rows } = await ask('readPage', { table: 'paths', filters: [{ name, operator, values }], limit: 9 });
    return rows.map(({ key }) => key.id.S).sort();
  };
  expect(await found('a.b', 'eq')).toEqual(['dotted', 'nested']);
  expect(await found('a.b', 'ne')).toEqual(['bare', 'other']);
  expect(await found('a.b', 'missing', [])).toEqual(['bare']);
  expect(await found('a.list[0]', 'eq')).toEqual(['nested']);
  expect(await found('odd[', 'eq')).toEqual(['dotted']);
});

test("a pattern's snippet gives the rows that the console showed, whatever the text in it", async () => {
  const customerId = 'it\'s "a" \\\' `x`\n';
  await db.Customer.create({ customerId, email: 'odd@example.com', name: 'Odd' });
  await db.Order.create({ customerId, orderId: 'odd', placedAt: new Date(0), total: 3 });
  const request = { name: 'Account', key: { customerId: { S: customerId } }, filters: [], limit: 5 };
  const { rows, code, capacity, requests } = await ask('runPattern', request);
  const items = await new Function('db', `return (async () => { ${code} return items; })()`)(db);
  expect([items.Customer.length, items.Order.length]).toEqual([1, 1]);
  expect(rows.map(({ entity, key }) => [entity, key])).toEqual([
    ['Customer', db.Customer.key(items.Customer[0])],
    ['Order', db.Order.key(items.Order[0])],
  ]);
  expect([capacity.read, requests.map(({ operation }) => operation)]).toEqual([0.5, ['Query']]);
});
