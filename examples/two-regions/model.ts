import { defineTable } from 'keyweave';
import * as z from 'zod';

export const orders = defineTable('orders');

export const Order = orders.entity('Order', {
  schema: z.object({ customerId: z.string(), placedAt: z.date(), takenIn: z.string(), total: z.number() }),
  key: { pk: 'CUSTOMER#{customerId}', sk: 'ORDER#{placedAt}' },
});
