import { compile } from '@keyweave/codegen/compile';
import { outline } from '@keyweave/codegen/explain/outline';
import { startConsole } from '@keyweave/console';
import { defineTable } from 'keyweave';
import { postgres } from 'keyweave/postgres';
import * as z from 'zod';
import { generateClient } from '../support/client.ts';
import { createTestDatabase } from '../support/postgres-server.ts';

const shop = defineTable('shop');
const Customer = shop.entity('Customer', {
  schema: z.object({
    customerId: z.string(),
    email: z.email(),
    name: z.string(),
    note: z.string().optional(),
    limits: z.object({ credit: z.number(), days: z.number() }).optional(),
    scores: z.map(z.string(), z.date()).optional(),
  }),
  key: { pk: 'CUSTOMER#{customerId}', sk: 'PROFILE' },
  unique: ['email'],
  encrypted: ['note'],
});
const Order = shop.entity('Order', {
  schema: z.object({
    customerId: z.string(),
    orderId: z.string(),
    status: z.enum(['open', 'shipped']).default('open'),
    placedAt: z.date(),
    total: z.number().min(0),
  }),
  key: { pk: 'CUSTOMER#{customerId}', sk: 'ORDER#{orderId}' },
  indexes: { byStatus: { pk: 'STATUS#{status}', sk: '{placedAt}#{orderId}' } },
  version: 'version',
});
const Page = shop.entity('Page', {
  schema: z.object({
    path: z.string(),
    body: z.string(),
    closedAt: z.date().nullable(),
    icon: z.instanceof(Uint8Array).optional(),
  }),
  key: { pk: 'PAGE#{path}', sk: 'PAGE' },
});
const Visit = shop.entity('Visit', {
  schema: z.object({ visitId: z.string(), endsAt: z.date() }),
  key: { pk: 'VISIT#{visitId}', sk: 'VISIT' },
  ttl: 'endsAt',
});
const model = { Page, Visit, shop, Account: shop.collection('Account', [Customer, Order]) };
const SECRETS = { cursorSecret: 'c'.repeat(32), encryptionKeys: 'e'.repeat(32) };

export function createShop(engine) {
  return generateClient(model).createDb(engine, SECRETS);
}

export async function loadModel(engine) {
  return { db: createShop(engine), outline: outline(compile(model, undefined, './model').tables) };
}

/** A console with the shop's model, on an empty database. */
export async function startShop(engineOptions = {}) {
  const database = process.env.KEYWEAVE_TEST_DATABASE_URL ? await createTestDatabase() : undefined;
  const engine = postgres({ ...(database ? { url: database.url } : { memory: true }), ...engineOptions });
  const running = await startConsole({ engine, loadModel, port: 0 });
  return {
    engine,
    running,
    db: createShop(engine),
    async close() {
      await running.close();
      await engine.close();
      await database?.drop();
    },
  };
}

/** Makes a call as the pages do. A failure rejects with its code and message. */
export async function call({ url }, name, input) {
  const { origin, hash } = new URL(url);
  const headers = { authorization: `Bearer ${hash.replace('#token=', '')}` };
  const response = await fetch(`${origin}/api/${name}`, { method: 'POST', headers, body: JSON.stringify(input) });
  const { output, failure } = await response.json();
  if (failure) throw new Error(`${failure.code}: ${failure.message}`);
  return output;
}

export function simpleTable(TableName) {
  return {
    TableName,
    KeySchema: [{ AttributeName: 'id', KeyType: 'HASH' }],
    AttributeDefinitions: [{ AttributeName: 'id', AttributeType: 'S' }],
    BillingMode: 'PAY_PER_REQUEST',
  };
}
