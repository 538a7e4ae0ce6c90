import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { Table } from 'dynamodb-onetable';
import { defineTable, oneTable } from 'keyweave';
import { serve } from 'keyweave/postgres';
import { testEngine } from 'keyweave/testing';
import * as z from 'zod';
import { generateClient } from '../support/client.ts';

const joined = new Date('2027-01-02T03:04:05.678Z');
const id = { account: 'A', id: 'u1' };
const user = {
  ...id,
  email: 'a@example.com',
  handle: 'ann',
  joined,
  photo: Buffer.from([0, 255]),
  plan: { ends: joined },
};
const other = { ...user, id: 'u2', email: 'b@example.com', handle: 'bo' };
const template = (text) => text.replaceAll('{', '${');

let server;
afterEach(() => server.close());

async function share(isoDates = false) {
  const engine = testEngine();
  const table = defineTable('shared', { indexes: { gs1: { pk: 'gs1pk', sk: 'gs1sk' } } });
  const raw = isoDates || { pad: { joined: 14 } };
  table.entity(
    'User',
    oneTable('User', {
      schema: z.object({
        ...Object.fromEntries(['account', 'id', 'email', 'handle'].map((name) => [name, z.string()])),
        joined: z.date(),
        photo: z.instanceof(Buffer).optional(),
        plan: z.object({ ends: z.date().optional() }),
      }),
      key: { pk: 'Account#{account}', sk: 'User#{id}' },
      indexes: { byJoined: { index: 'gs1', pk: 'User#', sk: '{joined}#{id}', raw } },
      unique: ['email', ['account', 'handle']],
      timestamps: true,
      isoDates,
    }),
  );
  const { createDb } = generateClient({ table });
  const db = createDb(engine);
  await db.push();
  server = await serve(engine, { host: '127.0.0.1', port: 0 });
  const credentials = { accessKeyId: 'test', secretAccessKey: 'test' };
  const fields = {
    pk: { type: String, value: template('Account#{account}') },
    sk: { type: String, value: template('User#{id}') },
    gs1pk: { type: String, value: 'User#' },
    gs1sk: { type: String, value: template(isoDates ? '{joined}#{id}' : '{joined:14}#{id}') },
    account: { type: String },
    id: { type: String },
    email: { type: String, unique: true },
    handle: { type: String, unique: true, scope: template('{account}') },
    joined: { type: Date },
    photo: { type: Buffer },
    plan: { type: Object, schema: { ends: { type: Date } } },
  };
  const User = new Table({
    name: 'shared',
    client: new DynamoDBClient({ endpoint: server.url, region: 'us-east-1', credentials }),
    partial: true,
    schema: {
      format: 'onetable:1.1.0',
      version: '1',
      indexes: { primary: { hash: 'pk', sort: 'sk' }, gs1: { hash: 'gs1pk', sort: 'gs1sk' } },
      models: { User: fields },
      params: { isoDates, timestamps: true },
    },
  }).getModel('User');
  const stored = async () => (await engine.send('Scan', { TableName: 'shared' })).Items.filter((item) => !item._layout);
  const forgetLayout = () =>
    engine.send('DeleteItem', { TableName: 'shared', Key: { pk: { S: '$keyweave' }, sk: { S: '$keyweave' } } });
  return { db, User, stored, forgetLayout };
}

test.each([false, true])(
  'with isoDates %s, each library stores the same items, and reads the other’s',
  async (isoDates) => {
    const { db, User, stored } = await share(isoDates);
    const forms = async () =>
      (await stored()).map(({ created, updated, _owner, ...item }) =>
        item._type.S === 'User' ? { ...item, times: [created, updated].map(Object.keys) } : item,
      );
    await User.create({ ...user, plan: { ...user.plan } });
    const written = await forms();
    const { created, updated } = await User.get(id);
    expect(await db.User.byJoined().gte({ joined }).all()).toEqual([{ ...user, created, updated }]);
    await db.User.delete(id);
    expect(await stored()).toEqual([]);

    const ours = await db.User.create(user);
    expect(await forms()).toEqual(written);
    expect(await User.get(id)).toMatchObject(ours);
    await User.remove(id);
    expect(await stored()).toEqual([]);
  },
);

test('a unique value that either library holds is refused to the other, until it is given up', async () => {
  const { db, User } = await share();
  const violation = { code: 'UniqueViolation' };
  await User.create({ ...user, plan: { ends: joined } });
  await expect(db.User.create({ ...other, email: user.email })).rejects.toMatchObject(violation);
  await expect(db.User.create({ ...other, handle: user.handle })).rejects.toMatchObject(violation);
  await db.User.create({ ...other, account: 'B', handle: user.handle });
  await expect(User.create({ ...other, id: 'u3', plan: { ends: joined } })).rejects.toMatchObject({
    code: 'UniqueError',
  });

  await db.User.update(id, { set: { email: 'c@example.com' } });
  await User.update({ account: 'B', id: 'u2', email: user.email });
  expect((await db.User.update(id, { set: { email: other.email } })).email).toBe(other.email);
});

test('a first push accepts the markers that OneTable already keeps', async () => {
  const { db, User, stored, forgetLayout } = await share();
  await User.create({ ...user, plan: { ends: joined } });
  await forgetLayout();
  await db.push();
  expect(await stored()).toHaveLength(3);
  await expect(db.User.create({ ...other, email: user.email })).rejects.toMatchObject({ code: 'UniqueViolation' });
  await User.remove(id);
  expect(await stored()).toEqual([]);
});
