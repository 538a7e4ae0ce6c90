import { defineTable } from 'keyweave';
import * as z from 'zod';

export const events = defineTable('events', { stream: true });

export const Event = events.entity('Event', {
  schema: z.object({ id: z.number(), note: z.string() }),
  key: { pk: 'EVENT#{id}', sk: 'EVENT' },
});
