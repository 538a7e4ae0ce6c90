import { defineTable } from 'keyweave';
import * as z from 'zod';

export const ledger = defineTable('ledger', { stream: true });

export const Payment = ledger.entity('Payment', {
  schema: z.object({ accountId: z.string(), paymentId: z.string(), cents: z.int() }),
  key: { pk: 'ACCOUNT#{accountId}', sk: 'PAYMENT#{paymentId}' },
});

export const Total = ledger.entity('Total', {
  schema: z.object({ accountId: z.string(), cents: z.int() }),
  key: { pk: 'ACCOUNT#{accountId}', sk: 'TOTAL' },
});

/** Says that a change has been added to its total. */
export const Counted = ledger.entity('Counted', {
  schema: z.object({ changeId: z.string(), keepUntil: z.date() }),
  key: { pk: 'COUNTED#{changeId}', sk: 'COUNTED' },
  ttl: 'keepUntil',
});
