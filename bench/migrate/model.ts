import { defineTable } from 'keyweave';
import { order } from './before/model.ts';

export const ledger = defineTable('ledger');

export const Order = ledger.entity('Order', {
  schema: order,
  key: { pk: 'CUSTOMER#{customerId}', sk: 'O#{orderId}' },
  indexes: { byStatus: { pk: 'STATUS#{status}', sk: '{orderId}' } },
});
