import { defineTable } from 'keyweave';
import * as z from 'zod';

export const shop = defineTable('shop');

export const Customer = shop.entity('Customer', {
  schema: z.object({ customerId: z.string(), email: z.email(), name: z.string() }),
  key: { pk: 'CUSTOMER#{customerId}', sk: 'PROFILE' },
  indexes: { byEmail: { pk: 'EMAIL#{email}' } },
});

export const Order = shop.entity('Order', {
  schema: z.object({
    customerId: z.string(),
    orderId: z.string(),
    status: z.enum(['open', 'shipped']).default('open'),
    placedAt: z.date(),
    total: z.number(),
    returnBy: z.date().optional(),
  }),
  key: { pk: 'CUSTOMER#{customerId}', sk: 'ORDER#{orderId}' },
  indexes: {
    byStatus: { pk: 'STATUS#{status}', sk: '{placedAt}#{orderId}' },
    byTotal: { local: true, sk: '{total}' },
    unshipped: { pk: 'UNSHIPPED#{customerId}', sk: '{placedAt}', when: { status: 'open' } },
  },
});

export const Line = shop.entity('Line', {
  schema: z.object({
    customerId: z.string(),
    orderId: z.string(),
    position: z.int().min(1),
    sku: z.string(),
    quantity: z.int().min(1),
  }),
  key: { pk: 'CUSTOMER#{customerId}', sk: 'ORDER#{orderId}#LINE#{position}' },
  indexes: { bySku: { pk: 'SKU#{sku}', sk: '{orderId}#{position}' } },
});

export const Account = shop.collection('Account', [Customer, Order]);
export const OrderWithLines = shop.collection('OrderWithLines', [Order, Line]);
