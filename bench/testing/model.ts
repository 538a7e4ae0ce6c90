import { defineTable } from 'keyweave';
import * as z from 'zod';

export const app = defineTable('app');

export const Session = app.entity('Session', {
  schema: z.object({ id: z.string(), token: z.string(), userId: z.string(), until: z.date().optional() }),
  key: { pk: 'SESSION#{id}', sk: 'SESSION' },
  indexes: { byUser: { pk: 'USER#{userId}', sk: '{id}' } },
  unique: ['token'],
  ttl: 'until',
});
