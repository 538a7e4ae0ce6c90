import { compile } from '@keyweave/codegen/compile';
import { iamPolicy } from '@keyweave/codegen/infra/iam';
import { tableSpecs } from '@keyweave/codegen/infra/table-spec';
import { defineTable, withHook } from 'keyweave';
import { testEngine } from 'keyweave/testing';
import { defineTrigger } from 'keyweave/triggers';
import * as z from 'zod';
import { generateClient } from '../support/client.ts';
import { SETTINGS, shop, specsOf } from './models.ts';

const PARTS = { Get: 'GetItem', Put: 'PutItem', Update: 'UpdateItem', Delete: 'DeleteItem' };
const model = { table: shop('shop', { stream: true, backups: true, tags: { team: 'shop' } }) };
const specs = tableSpecs(compile(model, undefined, './model').tables);

/** What IAM checks for a request, as `action resource`. */
function permissionsOf({ operation, input, tables }) {
  if (input.TransactItems)
    return input.TransactItems.flatMap(Object.entries).map(
      ([kind, { TableName }]) => `${PARTS[kind] ?? 'ConditionCheckItem'} ${TableName}`,
    );
  if (input.StreamArn ?? input.ShardIterator) return [`${operation} shop/stream/*`];
  if (input.ResourceArn) return [`${operation} ${input.ResourceArn.split(':table/')[1]}`];
  return tables.map((table) => `${operation} ${table}${input.IndexName ? `/index/${input.IndexName}` : ''}`);
}

function granted(roles, given = specs) {
  const pairs = iamPolicy(given, { roles }).Statement.flatMap(({ Action, Resource }) =>
    Action.flatMap((action) => Resource.map((arn) => `${action.split(':')[1]} ${arn.split(':table/')[1]}`)),
  );
  return new Set(pairs);
}

const engine = testEngine();

/** A new client, and the permissions that it has needed so far. */
function watched(given = model) {
  const needed = new Set();
  const hook = (request, send) => {
    for (const permission of permissionsOf(request)) needed.add(permission);
    return send();
  };
  return { needed, db: generateClient(given).createDb(withHook(engine, hook)) };
}

const order = { customerId: 'c', orderId: 'o', country: 'NO', city: 'Oslo', total: 1, end: new Date('2100-01-01') };

async function read(db) {
  await db.ShopOrder.get(order);
  await db.ShopOrder.getMany([order, { ...order, orderId: 'p' }]);
  await db.ShopOrder.query({ customerId: 'c' }).all();
  await db.ShopOrder.scan().all();
  await db.ShopOrder.byCity({ city: 'Oslo' }).all();
  await db.ShopOrder.byTotal({ customerId: 'c' }).all();
  await db.ShopOrder.byPlace({ country: 'NO', city: 'Oslo' }).all();
}

const lacking = (needed, roles) => [...needed].filter((permission) => !granted(roles).has(permission));

test('each role is granted what a real run sends, and an app or a reader nothing more', async () => {
  const before = shop('shop');
  await watched({ before }).db.push();
  const deploy = watched();
  await deploy.db.push();
  await deploy.db.diff();
  await deploy.db.migrate();
  expect(deploy.needed).toContain('UpdateTable shop');
  expect(lacking(deploy.needed, ['push'])).toEqual([]);

  const app = watched();
  await app.db.ShopCustomer.create({ customerId: 'c', email: 'a@example.com' });
  await app.db.ShopOrder.putMany([order, { ...order, orderId: 'p' }]);
  await app.db.ShopOrder.update(order, { add: { total: 1 } });
  await app.db.transact((tx) => {
    tx.ShopCustomer.check({ customerId: 'c' }, { if: { email: 'a@example.com' } });
    tx.ShopOrder.delete({ ...order, orderId: 'p' });
  });
  await read(app.db);
  expect(app.needed).toEqual(granted(['app']));

  const reader = watched();
  await read(reader.db);
  expect(reader.needed).toEqual(granted(['read']));

  const consumer = watched();
  await defineTrigger(consumer.db, 'audit', { ShopOrder() {} }).drain();
  expect(consumer.needed).toContain('GetRecords shop/stream/*');
  expect(lacking(consumer.needed, ['triggers'])).toEqual([]);
});

test('a model gets no action that it has no use for', () => {
  const table = defineTable('users');
  table.entity('User', { schema: z.object({ id: z.string() }), key: { pk: '{id}', sk: 'USER' }, unique: ['id'] });
  const actions = [...granted(['app', 'push'], tableSpecs(compile({ table }, undefined, './model').tables))];
  expect(
    actions.filter((each) => /BatchWrite|Tag|UpdateTimeToLive|Backups|Replica|DeleteTable|\/index/.test(each)),
  ).toEqual([]);
});

test('it names the account, each region and the key', () => {
  const where = { region: 'us-east-1', account: '111122223333' };
  const [table, , key] = iamPolicy(specsOf({ kept: SETTINGS['global.kept'] }, 'dev.'), where).Statement;
  const inEach = (service, path) =>
    ['us-east-1', 'eu-west-1'].map((each) => `arn:aws:${service}:${each}:111122223333:${path}`);
  expect(table.Resource).toEqual(inEach('dynamodb', 'table/dev.kept'));
  expect(key).toMatchObject({
    Action: ['kms:Decrypt'],
    Resource: inEach('kms', 'key/mrk-1234abcd12ab34cd56ef1234567890ab'),
  });
  expect(iamPolicy(specsOf({ fixed: SETTINGS.fixed })).Statement[2].Condition).toMatchObject({
    'ForAnyValue:StringEquals': { 'kms:ResourceAliases': 'alias/tables' },
  });
  expect(() => iamPolicy(specsOf({ plain: {} }, '*'))).toThrow('wildcard');
  expect(() => iamPolicy(specs, { account: '1' })).toThrow('12 digits');
});
