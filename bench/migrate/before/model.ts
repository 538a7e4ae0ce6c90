import { defineTable } from 'keyweave';
import * as z from 'zod';

export const order = z.object({
  customerId: z.string(),
  orderId: z.string(),
  status: z.enum(['open', 'paid']),
  email: z.email(),
  placedAt: z.date(),
  total: z.number(),
  address: z.object({ street: z.string(), city: z.string() }),
  tags: z.array(z.string()),
  note: z.string(),
});

export const ledger = defineTable('ledger');

export const Order = ledger.entity('Order', { schema: order, key: { pk: 'CUSTOMER#{customerId}', sk: 'O#{orderId}' } });
