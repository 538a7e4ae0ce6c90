import { defineTable } from 'keyweave';
import * as z from 'zod';

export const ledger = defineTable('ledger');

export const Order = ledger.entity('Order', {
  schema: z.object({ customerId: z.string(), orderId: z.string(), status: z.enum(['open', 'paid']), qty: z.number() }),
  key: { pk: 'CUSTOMER#{customerId}', sk: 'O#{orderId}' },
});
