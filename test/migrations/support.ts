import type { Lock } from '@keyweave/codegen/plan/lock';
import { defineTable, type Engine, upgrade } from 'keyweave';
import * as z from 'zod';
import { generateClient } from '../support/client.ts';
import type { Target } from '../support/engines.ts';

export const BASE = { customerId: z.string(), orderId: z.string(), status: z.enum(['open', 'paid']) };
export const OLD_KEY = { pk: 'CUSTOMER#{customerId}', sk: 'O#{orderId}' };
export const NEW_KEY = { pk: 'BUYER#{customerId}', sk: 'ORDER#{orderId}' };
export const BY_STATUS = { byStatus: { pk: 'STATUS#{status}', sk: '{orderId}' } };
export const RENAME = { from: z.object({ qty: z.number() }), set: { quantity: (old: { qty: number }) => old.qty } };

export interface Version {
  fields?: Record<string, z.ZodType>;
  settings?: object;
  [option: string]: unknown;
}

export const RENAMED: Version = { fields: { quantity: z.number() }, upgrades: [upgrade(RENAME)] };
export const MOVED: Version = { ...RENAMED, key: NEW_KEY, upgrades: [upgrade({ ...RENAME, key: OLD_KEY })] };

/** One version of a model of orders. By default it is the first. */
export function orders(name: string, { fields = { qty: z.number() }, settings = {}, ...options }: Version = {}) {
  const table = defineTable(name, settings);
  const Order = table.entity('Order', { schema: z.object({ ...BASE, ...fields }), key: OLD_KEY, ...options } as never);
  return { table, Order };
}

export function keyOf(number: number) {
  return { customerId: `c${number % 3}`, orderId: `o${number}` };
}

export function range(length: number): number[] {
  return Array.from({ length }, (_, number) => number);
}

/** A table, and the releases that are deployed on it one after another. */
export class Releases {
  readonly name: string;
  #lock: Lock | undefined;

  constructor(readonly target: Target) {
    this.name = target.tableName('orders');
  }

  /** Gives a function that starts a process of the next release. */
  build(version?: Version, options?: object) {
    const { lock, createDb } = generateClient(orders(this.name, version), this.#lock);
    this.#lock = lock;
    return (engine: Engine = this.target.engine) => createDb(engine, options);
  }

  next(version?: Version, options?: object) {
    return this.build(version, options)();
  }

  /** The first release, pushed, with this many orders. */
  async first(count: number, version?: Version, more: (number: number) => object = () => ({})) {
    const db = this.next(version);
    await db.push();
    await db.Order.putMany(range(count).map((n) => ({ ...keyOf(n), status: 'open', qty: n, ...more(n) })));
    return db;
  }

  /** Orders as they are stored. */
  async stored() {
    const { Items = [] } = await this.target.engine.send('Scan', { TableName: this.name, ConsistentRead: true });
    return Items.filter(({ orderId }) => orderId);
  }
}

/** An engine that calls `before` ahead of each request. */
// biome-ignore lint/suspicious/noExplicitAny: any operation's input
export function intercepted(engine: Engine, before: (operation: string, input: any) => unknown): Engine {
  return {
    async send(operation, input, options) {
      await before(operation, input);
      return engine.send(operation, input, options);
    },
    close: async () => undefined,
  };
}

/** An engine on which `race` runs to its end just ahead of the first such request. */
export function racedBy(engine: Engine, operation: string, race: () => Promise<unknown>): Engine {
  let racing: Promise<unknown> | undefined;
  return intercepted(engine, (name) => {
    if (name !== operation) return undefined;
    racing ??= race();
    return racing;
  });
}

// biome-ignore lint/suspicious/noExplicitAny: a generated client
export async function problemsOf(db: any) {
  return (await db.migrate({ verify: true })).tables[0].problems;
}

export const failure = (code: string, message = /./) => ({ code, message: expect.stringMatching(message) });
