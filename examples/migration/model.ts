import { defineTable, upgrade } from 'keyweave';
import * as z from 'zod';

export const ledger = defineTable('ledger');

export const Order = ledger.entity('Order', {
  schema: z.object({
    customerId: z.string(),
    orderId: z.string(),
    status: z.enum(['open', 'paid']),
    quantity: z.number(),
  }),
  key: { pk: 'CUSTOMER#{customerId}', sk: 'ORDER#{orderId}' },
  indexes: { byStatus: { pk: 'STATUS#{status}', sk: '{orderId}' } },
  upgrades: [
    upgrade({
      from: z.object({ qty: z.number() }),
      set: { quantity: (old) => old.qty },
      key: { pk: 'CUSTOMER#{customerId}', sk: 'O#{orderId}' },
    }),
  ],
});
