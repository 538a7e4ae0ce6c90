import { defineTable } from 'keyweave';
import * as z from 'zod';

export const readings = defineTable('readings', { billing: { read: 2, write: 2 } });

export const Reading = readings.entity('Reading', {
  schema: z.object({ sensor: z.int(), celsius: z.number() }),
  key: { pk: 'SENSOR#{sensor}', sk: 'LATEST' },
});
