import { defineTable } from 'keyweave';
import * as z from 'zod';

export const orders = defineTable('keyweave');

export const Order = orders.entity('Order', {
  schema: z.object({
    customerId: z.string(),
    orderId: z.string(),
    status: z.enum(['open', 'shipped']),
    placedAt: z.string(),
    total: z.number(),
    currency: z.string(),
    quantity: z.number(),
    gift: z.boolean(),
    note: z.string(),
    warehouse: z.string(),
    tags: z.array(z.string()),
    address: z.object({ street: z.string(), city: z.string(), zip: z.string() }),
  }),
  key: { pk: 'CUSTOMER#{customerId}', sk: 'ORDER#{orderId}' },
  indexes: {
    byStatus: { pk: 'STATUS#{status}', sk: '{placedAt}#{orderId}' },
    byWarehouse: { pk: 'WAREHOUSE#{warehouse}', sk: '{placedAt}#{orderId}' },
  },
});
