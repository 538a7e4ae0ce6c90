import { defineTable } from 'keyweave';
import { defineTrigger } from 'keyweave/triggers';
import * as z from 'zod';
import { generateClient } from '../support/client.ts';
import { openStream } from '../support/streams.ts';

export async function openShop(engine, name = 'shop', settings = { stream: true }) {
  const shop = defineTable(name, settings);
  const Order = shop.entity('Order', {
    schema: z.object({ id: z.string(), n: z.number(), until: z.date().optional(), text: z.string().optional() }),
    key: { pk: 'ORDER#{id}', sk: 'ORDER' },
    ttl: 'until',
  });
  const User = shop.entity('User', {
    schema: z.object({ id: z.string(), email: z.string() }),
    key: { pk: 'USER#{id}', sk: 'USER' },
    unique: ['email'],
  });
  const { createDb } = generateClient({ shop, Order, User });
  const db = createDb(engine);
  await db.push();
  const errors = [];
  return {
    db,
    errors,
    createDb,
    /** One order after another, so that the stream has them in this order. */
    async order(...numbers) {
      for (const n of numbers) await db.Order.put({ id: `o${n}`, n });
    },
    /** The stream's records of orders. */
    async records() {
      const stream = await openStream(engine, name);
      const records = (await stream.rest()).filter(({ dynamodb }) => dynamodb.Keys.sk.S === 'ORDER');
      return records.map((record) => ({ ...record, eventSourceARN: stream.StreamArn }));
    },
    trigger: (handlers, { client = db, ...options } = {}) =>
      defineTrigger(client, 'test', handlers, {
        retryDelayMs: 0,
        pollMs: 5,
        onError: (error) => errors.push(error),
        ...options,
      }),
  };
}

export async function listed(iterable) {
  const all = [];
  for await (const each of iterable) all.push(each);
  return all;
}

/** An engine that hands each request to `handle`, with a function that passes it on. */
export function through(engine, handle) {
  return {
    send: async (operation, input, options) =>
      handle(operation, input, (changed = input) => engine.send(operation, changed, options)),
    close: async () => {},
  };
}
