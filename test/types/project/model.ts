import { decimal, defineTable, stored, ulid, uuidv7 } from 'keyweave';
import * as z from 'zod';
import * as mini from 'zod/mini';

export class Money {
  constructor(readonly cents: number) {}
}
enum Level {
  Low,
  High,
}

const money = z.codec(z.int(), z.instanceof(Money), {
  decode: (cents) => new Money(cents),
  encode: (value) => value.cents,
});
const url = z.codec(z.url(), z.instanceof(URL), { decode: (text) => new URL(text), encode: (value) => value.href });
const UserId = z.string().brand<'UserId'>();
const Comment = z.object({
  text: z.string(),
  get replies() {
    return z.array(Comment);
  },
});

export const app = defineTable('app', { tenant: 'orgId' });

/** Someone who can sign in. */
export const User = app.entity('User', {
  schema: z.object({
    orgId: z.string(),
    userId: UserId,
    /** Where receipts go. */
    email: z.email(),
    name: z.string().describe('As shown */ to others.'),
    secret: z.string().optional(),
  }),
  key: { pk: 'ORG#{orgId}', sk: 'USER#{userId}' },
  hidden: ['secret'],
  version: 'version',
  timestamps: true,
});

export const Order = app.entity('Order', {
  schema: z.object({
    orgId: z.string(),
    orderId: uuidv7(),
    userId: UserId,
    status: z.enum(['open', 'paid', 'shipped']).default('open'),
    placedAt: stored(z.date(), 'epochSeconds'),
    total: z.number(),
    tax: decimal().optional(),
    address: z.object({ city: z.string(), zip: z.string().nullable() }),
    tags: z.set(z.string()),
    lines: z.array(z.object({ sku: z.string(), count: z.int() })),
  }),
  key: { pk: 'ORG#{orgId}', sk: 'ORDER#{orderId}' },
  indexes: {
    /** The fulfilment queue. */
    byStatus: { pk: 'ORG#{orgId}#{status}', sk: '{placedAt}#{orderId}' },
    byUser: { pk: 'ORG#{orgId}#USER#{userId}', sk: '{placedAt}', project: ['total'] },
  },
  relations: { user: { entity: 'User', key: { orgId: 'orgId', userId: 'userId' } } },
});

export const Rich = app.entity('Rich', {
  schema: z.object({
    orgId: z.string(),
    id: ulid(),
    payment: z.discriminatedUnion('type', [
      z.object({ type: z.literal('card'), last4: z.string() }),
      z.object({ type: z.literal('bank'), owner: UserId }),
    ]),
    stock: z.record(z.string(), z.object({ count: z.int(), note: z.string().optional() })),
    flags: z.partialRecord(z.enum(['a', 'b']), z.boolean()),
    point: z.tuple([z.string(), z.number()], z.boolean()),
    seen: z.map(z.string(), z.date()).default(new Map()),
    both: z.object({ a: z.string() }).and(z.object({ b: z.number() })),
    loose: z.looseObject({ a: z.string() }),
    counted: z.object({ label: z.string() }).catchall(z.number()),
    json: z.json(),
    mixed: z.literal(['a', 1, null]),
    level: z.enum(Level),
    thread: Comment.nullable(),
    frozen: z.array(z.string()).readonly(),
    friends: z.array(UserId),
    words: z.string().transform((text) => text.split(' ')),
    length: z.string().transform((text) => text.length || undefined),
    link: url,
    price: stored(z.instanceof(Money), money).optional(),
    small: mini.optional(mini.array(mini.date())),
    "it's `${odd}`": z.enum(['*/', "'", '\\']).optional(),
  }),
  key: { pk: 'ORG#{orgId}', sk: 'RICH#{id}' },
});

/** All that an organisation has. */
export const Org = app.collection('Org', [User, Order]);
